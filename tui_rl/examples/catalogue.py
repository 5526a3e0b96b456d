"""Reads the examples' files."""

import shlex
import tomllib
from importlib import resources
from typing import Any, NamedTuple

from tui_rl.support.errors import InputError, suggestion

TEXTBOOK = "Sutton and Barto"
# In the order in which a course meets them.
GROUPS = {
    TEXTBOOK: (
        *("figure-3.2", "figure-3.5", "figure-4.1", "figure-4.2", "figure-4.3"),
        *("figure-5.1", "figure-5.2", "example-6.2", "example-6.5", "example-6.6"),
        *("figure-6.3", "figure-6.5", "figure-7.2", "figure-8.2", "figure-8.4", "figure-8.5"),
    ),
    "Tutorials": (
        *("first-maze", "second-maze", "value-spreads", "step-size", "discount", "exploration"),
        *("sarsa-or-q-learning", "shortest-or-best", "slippery-floor", "moving-obstacles"),
        "two-agents",
    ),
}
_GROUP_OF = {name: group for group, names in GROUPS.items() for name in names}
# These say what a command prints or keeps, and not what it works out.
OUTPUT_OPTIONS = ("show", "trace", "no_save", "plot")


class Part(NamedTuple):
    """An ordinary `command`, and how its result stands in the figure.

    Its panel stands beside the one before it, or `below` that, or is `overlaid` on it. `limits`
    are those of a comparison's vertical axis.
    """

    caption: str
    command: str
    overlaid: bool = False
    below: bool = False
    limits: tuple[float, float] | None = None

    @property
    def arguments(self) -> list[str]:
        return shlex.split(self.command)[1:]

    @property
    def verb(self) -> str:
        return self.arguments[0]

    @property
    def map(self) -> str:
        return self.arguments[1]

    @property
    def options(self) -> dict[str, Any]:
        """By their names in Python. A switch is True, and any other value is as it was typed."""
        options: dict[str, Any] = {}
        for word in self.arguments[2:]:
            if word.startswith("--"):
                options[word[2:].replace("-", "_")] = True
            else:
                options[next(reversed(options))] = word
        return options

    @property
    def keywords(self) -> dict[str, Any]:
        """For the Python function that is named `verb`."""
        return {name: value for name, value in self.options.items() if name not in OUTPUT_OPTIONS}


class Example(NamedTuple):
    """`lesson` says what to see, and `differences` where ours is not the book's.

    `x_title` and `y_title` name a grid's columns and rows, or a chain's states and actions, in the
    figure. `reading` does that in the terminal.
    """

    name: str
    group: str
    title: str
    lesson: str
    parts: tuple[Part, ...]
    differences: str = ""
    reading: str = ""
    x_title: str = ""
    y_title: str = ""

    @property
    def heading(self) -> str:
        return f"{self.name}: {self.title}"

    def report(self) -> dict[str, Any]:
        words = ("name", "group", "title", "lesson", "differences")
        commands = [part.command for part in self.parts]
        return {key: getattr(self, key) for key in words} | {"commands": commands}


def example_names() -> list[str]:
    return list(_GROUP_OF)


def list_examples() -> list[Example]:
    return [load_example(name) for name in _GROUP_OF]


def load_example(name: str) -> Example:
    if name not in _GROUP_OF:
        raise InputError(f"there is no example {name}.{_hint(str(name))}")
    file = resources.files(__package__) / f"{name}.toml"
    data = tomllib.loads(file.read_text("utf-8"))
    parts = tuple(Part(**each) for each in data.pop("parts"))
    return Example(name, _GROUP_OF[name], parts=parts, **data)


def _hint(name: str) -> str:
    """A near number is another figure, so only the same number is offered."""
    if number := name.lower().strip("abcdefghijklmnopqrstuvwxyz-_. "):
        same = [each for each in _GROUP_OF if each.endswith(f"-{number}")]
        hint = f" Did you mean {' or '.join(same)}?" * bool(same)
    else:
        hint = suggestion(name, _GROUP_OF)
    return hint or " `tui-rl examples` lists them."
