"""A file as a header and a body, without what editors, terminals and web pages have added."""

import re
from collections import Counter
from typing import Any, NamedTuple

lazy from rich.console import Console
lazy from rich.text import Text

from tui_rl.maps.dialects.prose import refuse_settings, skipped
from tui_rl.maps.dialects.spelling import plain_symbol
from tui_rl.maps.features import custom_symbols
from tui_rl.maps.header import Header
from tui_rl.maps.source import Row, Source, quoted
from tui_rl.maps.symbols import Legend, narrowed
from tui_rl.settings.choices import Choices
from tui_rl.settings.layouts import GUESS
from tui_rl.support.errors import InputError, Place
from tui_rl.support.text import printable

_DIVIDER = re.compile(r"^[ \t]*+\[ *+(map|transitions) *+\][ \t]*+(?:#.*)?$", re.I | re.M)
# A code fence, or the quotes of a Python string that holds the picture.
_FENCE = re.compile(r"""^[ \t]*+(?:(```|~~~)[\w-]*+|(?:\w++ *+= *+)?r?("{3}|'{3})\\?) *+\n""", re.M)
_SEARCHED = 2**21
# A byte order mark, and the zero-width characters that come with text from a web page.
_INVISIBLES = "\ufeff\u200b\u200e\u200f\u2060"
# Colours, clearing, the cursor's home and visibility, and the character set. None shifts a cell.
_CODES = re.compile(r"((?:\x1b\[[0-9;:]*+[mKJ]|\x1b\[H|\x1b\[\?25[hl]|\x1b\(B)++)")
_BLOCK = "█"


class AmbiguityError(InputError):
    """A question that a legend settles. `answers` are whole legends, the likeliest first."""

    def __init__(self, cause: str, place: Place, answers: list[Legend], shown: int = 3) -> None:
        super().__init__(cause, place)
        self.answers = answers
        self.shown = shown


class Document(NamedTuple):
    """`given` has the roles from `[cells]` and the user's legend. A bare file has no `[map]`."""

    source: Source
    header: Header
    body: Row
    given: Legend
    is_bare: bool
    notes: list[str]
    layout: str = GUESS

    @property
    def has_transitions(self) -> bool:
        return self.header.section == "transitions"

    @property
    def exact_body(self) -> Row:
        """With full-width characters as they were written, since in a name they matter."""
        first = self.body.offset
        return Row(first, self.source.text[first : first + len(self.body.text)])


def parse_document(text: str, name: str, choices: Choices) -> Document:
    for char in _INVISIBLES:
        text = text.replace(char, "")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    source, remarks = _without_colours(Source(printable(name), text))
    if "\0" in source.text:
        raise source.error("this is not UTF-8 text. If it is a map, save it as UTF-8.")
    if not source.text or source.text.isspace():
        raise source.error("the file is empty")
    top, section, body, notes = _parts(source)
    header = Header(source, top or Row(0, ""), section)
    if section == "map" and (not body.text or body.text.isspace()):
        raise source.error("there is no picture here", body.offset)
    legend = choices.get("legend", header.settings.get("legend", ()))
    if legend and header.has_roads:
        raise source.error("a map of roads has no legend: its symbols name junctions")
    given = dict.fromkeys(custom_symbols(header), "cell") | _by_symbol(legend)
    layout = choices.get("layout", header.settings.get("layout", GUESS))
    return Document(source, header, body, given, top is None, remarks + notes, layout)


def _parts(source: Source) -> tuple[Row | None, str, Row, list[str]]:
    """Any header, the section that follows it, its body, and notes on what is outside a fence."""
    whole, notes = Row(0, source.text), []
    divider = _DIVIDER.search(whole.text, 0, _SEARCHED)
    fence = _FENCE.search(whole.text, 0, divider.start() if divider else _SEARCHED)
    # Above [map], triple quotes are TOML's. Tildes with nothing to close them are cells.
    if fence and not (divider and fence[2]):
        mark = fence[1] or fence[2]
        end = whole.text.find(mark, fence.end())
        if mark != "~~~" or (end >= 0 and fence.start() == 0):
            end = end if end >= 0 else len(whole.text)
            for outside in (whole.cut(0, fence.start()), whole.cut(end + len(mark))):
                refuse_settings(source, outside)
                notes += skipped(source, outside)
            whole = whole.cut(fence.end(), end)
            divider = _DIVIDER.search(whole.text, 0, _SEARCHED)
    body = whole.cut(divider.end() if divider else 0)
    top = whole.cut(0, divider.start()) if divider else None
    section = divider[1].lower() if divider else "map"
    later = _DIVIDER.search(body.text, 0, _SEARCHED) if divider and "[" in body.text else None
    if later and (section, later[1].lower()) == ("map", "transitions"):
        raise source.error("[transitions] must come before [map]", body.offset + later.start())
    return top, section, Row(body.offset, narrowed(body.text)), notes


def _by_symbol(legend: tuple[tuple[str, str], ...]) -> dict[str, str]:
    roles: dict[str, str] = {}
    for role, written in legend:
        symbol = plain_symbol(narrowed(written))
        if roles.setdefault(symbol, role) != role:
            raise InputError(f"the legend makes {quoted(symbol)} both {roles[symbol]} and {role}")
    return roles


def _without_colours(source: Source) -> tuple[Source, list[str]]:
    """`source` as plain text, and a note if that changed it."""
    if "\x1b" not in source.text:
        return source, []
    pieces = _CODES.split(source.text)
    plain = source._replace(text="".join(pieces[::2]))
    if _colour_makes_cells(pieces):
        raise source.error(
            "only colour tells some of these cells apart, and colours are not read. "
            "Draw each kind of cell with its own symbol, such as # for a wall."
        )
    return plain, ["skipped the colour codes"] if len(pieces) > 1 else []


def _colour_makes_cells(pieces: list[str]) -> bool:
    """Whether blocks come in several colours, or the picture is mostly painted spaces."""
    console = Console()
    spaces: Counter[Any] = Counter()
    block_colours, visible = set(), 0
    for (codes, text), times in Counter(zip(["", *pieces[1::2]], pieces[::2], strict=True)).items():
        visible += times * len("".join(text.split()))
        if " " in text or _BLOCK in text:
            style = Text.from_ansi(f"{codes} ").get_style_at_offset(console, 0)
            colours = style.color, style.bgcolor
            fore, back = (None if each and each.is_default else each for each in colours)
            spaces[(fore, "reverse") if style.reverse else back] += times * text.count(" ")
            block_colours |= {fore} if _BLOCK in text else set()
    painted = spaces.total() - spaces[None]
    return len(block_colours) > 1 or (len(+spaces) > 1 and painted > visible)
