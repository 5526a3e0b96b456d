"""The course files that begin `numStates`, in which every line begins with its keyword."""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from tui_rl.maps.dialects.document import Document
from tui_rl.maps.dialects.prose import refuse_settings, skipped
from tui_rl.maps.model import Map, Reading, Transitions
from tui_rl.maps.processes.checking import noting, process_map
from tui_rl.maps.processes.limits import excess
from tui_rl.maps.processes.lines import Lines, split_at_spaces
from tui_rl.maps.processes.names import whole_names
from tui_rl.maps.processes.reading import stated_order
from tui_rl.maps.processes.rows import Batch, Order, gather
from tui_rl.maps.source import Source, quoted
from tui_rl.settings import parsers
from tui_rl.support.errors import suggestion
from tui_rl.support.text import counted, some

_KINDS = ("episodic", "continuing")
_KEYWORDS = ("numstates", "numactions", "start", "end", "transition", "mdptype", "discount")
_OPENING = re.compile(r"^[ \t]*+num(?:States|Actions)\b", re.I | re.M)
_OTHER_LINE = re.compile(r"\n(?!transition )[^\S\n]*+(?!(?i:transition)(?!\S))([^\s#][^#\n]*)")
_ROW = "transition STATE ACTION NEXT REWARD CHANCE"
# Of each `Field`. The reward comes before the chance.
_COLUMNS = (1, 2, 3, 5, 4)
_SEARCHED = 2000


class Line(NamedTuple):
    source: Source
    offset: int
    keyword: str
    values: list[str]

    def parsed(self, parse: parsers.Parser, several: bool = False) -> list[Any]:
        if len(self.values) != 1 and not several:
            raise self.source.error(f"{self.keyword} takes one value", self.offset)
        parsed = []
        for value in self.values:
            try:
                parsed.append(parse(value))
            except ValueError as error:
                cause = f"{self.keyword} is {quoted(value)}, but {error}"
                raise self.source.error(cause, self.offset) from None
        return parsed


def matches(file: Document) -> re.Match[str] | None:
    return None if file.has_transitions else _OPENING.search(file.body.text, 0, _SEARCHED)


def read(file: Document) -> Map:
    source = file.source
    opening = _OPENING.search(file.body.text, 0, _SEARCHED)
    above = file.body.cut(0, opening.start() if opening else 0)
    refuse_settings(source, above, any_key=True)
    file = file._replace(body=file.body.cut(len(above.text)))
    said = _keyword_lines(file)
    if "numstates" not in said or "numactions" not in said:
        raise source.error("such a file begins with the lines numStates N and numActions N")
    [states], [actions] = (said[key].parsed(parsers.whole(1)) for key in _KEYWORDS[:2])
    if cause := excess(states, actions):
        raise source.error(cause, said["numstates"].offset)
    if any(stated_order(file.header)):
        raise source.error("a numStates file numbers its own states and actions")

    def values(key: str, parse: parsers.Parser, several: bool = False) -> list[Any]:
        return said[key].parsed(parse, several) if key in said else []

    ends = set(values("end", parsers.whole(-1, states - 1), several=True)) - {-1}
    starts = values("start", parsers.whole(0, states - 1), several=True)
    values("mdptype", parsers.one_of(_KINDS))
    settings = dict(zip(["gamma"], values("discount", parsers.real(0, 1)), strict=False))

    rows, lines = _rows(file, Order(whole_names(states), whole_names(actions)), ends)
    playable = rows.playable
    notes = [*file.notes, *skipped(source, above)]
    if unlisted := [str(each) for each in (~playable).nonzero()[0] if each not in ends]:
        notes.append(f"a state with no transition ends the episode too: {some(unlisted)}")
    # The courses' own generator writes a start, which their solvers ignore, without looking.
    if ended := [str(each) for each in starts if not playable[each]]:
        notes.append(f"skipped a start that ends the episode: {some(ended)}")
    rows = rows._replace(starts=tuple(each for each in dict.fromkeys(starts) if playable[each]))
    map = process_map(source.name, rows, lines, Reading("numStates"))
    return replace(noting(map, *notes), settings=settings)


def _keyword_lines(file: Document) -> dict[str, Line]:
    """All but the transitions."""
    said: dict[str, Line] = {}
    for found in _OTHER_LINE.finditer(f"\n{file.body.text}"):
        offset = file.body.offset + found.start(1) - 1
        words = found[1].split()
        keyword, *values = ["mdptype", *words] if words[0].lower() in _KINDS else words
        if (key := keyword.lower()) not in _KEYWORDS:
            hint = suggestion(key, _KEYWORDS) or f" A transition is written {_ROW}."
            raise file.source.error(f"no line begins with {quoted(keyword)}.{hint}", offset)
        if key in said:
            raise file.source.error(f"{keyword} is given twice", offset)
        said[key] = Line(file.source, offset, keyword, values)
    return said


def _rows(file: Document, order: Order, ends: set[int]) -> tuple[Transitions, Lines]:
    """Without the transitions from `ends`, which never happen."""
    lines = Lines(file.source, file.body, columns=_COLUMNS)
    ended = {str(state) for state in ends}

    def split(text: str) -> list[list[str]]:
        return [
            row if row and row[0].lower() == "transition" and ended.isdisjoint(row[1:2]) else []
            for row in split_at_spaces(text)
        ]

    def batches() -> Iterator[Batch]:
        for batch in lines.batches(split):
            if set(map(len, batch)) != {6}:
                row = next(row for row, fields in enumerate(batch) if len(fields) != 6)
                cause = f"this has {counted(len(batch[row]) - 1, 'number')}, but must be {_ROW}"
                raise lines.error(cause, lines.count - len(batch) + row, 0)
            columns = list(zip(*batch, strict=True))
            yield [columns[column] for column in _COLUMNS]

    if not (rows := gather(batches(), lines, order)):
        raise file.source.error(f"there are no transitions. Each is written {_ROW}.")
    return rows, lines
