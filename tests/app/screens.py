"""Compares the whole screen, colours included, with one that is stored in `snapshots/`.

A stored screen has three parts: its text; each line's styles as runs, where `k12` is twelve
characters in style `k`; and the styles. TUI_RL_UPDATE_SNAPSHOTS=1 writes them anew.
"""

import asyncio
import difflib
import os
import re
import string
import time
import zlib
from functools import cache
from itertools import groupby
from pathlib import Path

import pytest

FOLDER = Path(__file__).parent / "snapshots"
LETTERS = string.ascii_letters + "αβγδεζηθικλμνξπρστφχψω"
ATTRIBUTES = ("bold", "dim", "italic", "underline", "strike", "blink", "reverse")
# Some redraws are put off, so a screen that differs is given this long to come right.
PATIENCE = 15
# With nothing to compare it with, a screen must stay the same for longer than they are put off.
QUIET_SECONDS = 0.7


async def expect(user, name, masks=None):
    """`masks` maps a pattern to what stands in its place, padded to the same width."""
    __tracebackhide__ = True
    path = FOLDER / f"{name}.txt"
    await user.settle()
    if os.environ.get("TUI_RL_UPDATE_SNAPSHOTS") == "1":
        FOLDER.mkdir(exist_ok=True)
        path.write_text(await _once_quiet(user, masks), encoding="utf-8", newline="\n")
    if not path.exists():
        pytest.fail(f"{path.name} is missing. TUI_RL_UPDATE_SNAPSHOTS=1 writes it.")
    stored, deadline = path.read_text(encoding="utf-8"), time.monotonic() + PATIENCE
    while (shown := capture(user, masks)) != stored:
        if time.monotonic() > deadline:
            lines = difflib.unified_diff(
                stored.splitlines(), shown.splitlines(), path.name, "the screen", lineterm=""
            )
            advice = "The screen has changed. If it should, set TUI_RL_UPDATE_SNAPSHOTS=1."
            pytest.fail("\n".join([advice, *lines]))
        await asyncio.sleep(0.05)


def capture(user, masks=None):
    strips = user.app.screen._compositor.render_strips()
    texts = [_masked(strip.text, masks or {}).rstrip() for strip in strips]
    styles = [list(_styles(strip)) for strip in strips]
    letters = _letters({style for line in styles for style in line})
    runs = [
        " ".join(f"{letters[style]}{len(list(run))}" for style, run in groupby(line))
        for line in styles
    ]
    parts = (
        [f"{y:2} {text}".rstrip() for y, text in enumerate(texts)],
        [f"{y:2} {line}" for y, line in enumerate(runs)],
        sorted(f" {letter} {style}" for style, letter in letters.items()),
    )
    return "\n\n".join(map("\n".join, parts)) + "\n"


async def _once_quiet(user, masks):
    shown, since = None, time.monotonic()
    while True:
        if (now := capture(user, masks)) != shown:
            shown, since = now, time.monotonic()
        elif time.monotonic() - since > QUIET_SECONDS:
            return shown
        await asyncio.sleep(0.05)


def _masked(text, masks):
    for pattern, mask in masks.items():
        text = re.sub(pattern, lambda found, mask=mask: mask.ljust(len(found[0])), text)
    return text


def _styles(strip):
    """One for each character. What cannot be seen of a space's style does not count."""
    current = paper = None
    for segment in strip:
        style, blank = _names(segment.style)
        for character in segment.text:
            if character != " ":
                current = style
            elif blank != paper:
                current = blank
            paper = blank
            yield current


@cache
def _names(style):
    """For a character in this style, and for a space."""
    pen, paper = (
        colour.name.lower() if colour else "default"
        for colour in ((style.color, style.bgcolor) if style else (None, None))
    )
    attributes = [name for name in ATTRIBUTES if style and getattr(style, name)]
    name = " ".join([*attributes, pen, "on", paper])
    return name, name if {"underline", "strike", "reverse"} & set(attributes) else f"on {paper}"


def _letters(styles):
    """By a checksum, so that one new style does not rename all the others in a diff."""
    letters, free = {}, set(LETTERS)
    for style in sorted(styles):
        first = zlib.crc32(style.encode()) % len(string.ascii_letters)
        letters[style] = next(each for each in LETTERS[first:] + LETTERS if each in free)
        free.remove(letters[style])
    return letters
