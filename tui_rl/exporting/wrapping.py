"""Breaks sentences into lines, for the terminal and for a figure's captions."""

import textwrap

NO_BREAK = "\N{NO-BREAK SPACE}"


def lines_of(text: str, width: int) -> list[str]:
    """A setting such as α = 1 stays on one line."""
    joined = text.replace(" = ", f"{NO_BREAK}={NO_BREAK}")
    lines = textwrap.wrap(joined, width, break_on_hyphens=False)
    return [line.replace(NO_BREAK, " ") for line in lines]


def evenly_wrapped(text: str, width: int) -> str:
    """In as few lines as `width` allows, with no last word left by itself."""
    count = len(lines_of(text, width))
    while width > len(text) / max(count, 1) + 1 and len(lines_of(text, width - 1)) == count > 1:
        width -= 1
    return "\n".join(lines_of(text, width))
