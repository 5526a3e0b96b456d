"""The ways in which a doubtful file could be read, each as a map to look at and to choose."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tui_rl.maps import doubts
from tui_rl.maps.dialects import advice
from tui_rl.maps.dialects.document import AmbiguityError, parse_document
from tui_rl.maps.dialects.layouts import read_layout
from tui_rl.maps.dialects.legends import given_role, legend_text
from tui_rl.maps.dialects.reward_matrix import MatrixError
from tui_rl.maps.loading import text_again
from tui_rl.maps.model import Map
from tui_rl.maps.native import MisplacedError, with_header
from tui_rl.maps.reading import NO_CHOICES, read_map, read_with
from tui_rl.maps.symbols import Legend
from tui_rl.settings.choices import Choices
from tui_rl.support.errors import InputError
from tui_rl.support.text import printable

MOST_CANDIDATES = 6
_ARTICLES = {"floor": "", "start": "the ", "goal": "the "}


class Candidate(NamedTuple):
    """`legend` is the value for --legend, and empty for a matrix or the reading in force."""

    legend: str
    meaning: str
    map: Map


def possible_readings(source: Map | str | Path, choices: Choices = NO_CHOICES) -> list[Candidate]:
    """The likeliest first, or none where there is no doubt.

    `choices` are the flags for a path. A map has its own.
    """
    if isinstance(source, Map):
        return _of_map(source, keeps_refused=True)
    try:
        path = Path(source).expanduser()
        return _of_file(path, choices) if path.is_file() else []
    except InputError, OSError, RuntimeError:
        return []


def _of_file(path: Path, choices: Choices) -> list[Candidate]:
    origin = Map(printable(path.stem), np.zeros((0, 0), np.uint16), (), path=path.resolve())
    text = text_again(origin)
    read = partial(read_with, text, origin.name, choices)
    document = parse_document(text, origin.name, choices)
    found: Iterable[advice.Reread]
    try:
        drawn = read_layout(document)
        map = with_header(drawn, document.header, choices, text)
    except AmbiguityError as error:
        found = advice.answers(error, read, len(text), MOST_CANDIDATES)
    except MatrixError:
        matrix = read_map(text, origin.name, {**choices, "layout": "reward-matrix"})
        return [Candidate("", "a reward matrix", _from(origin, matrix))]
    except MisplacedError:
        found = advice.usable_readings(advice.floor_legends(drawn.reading), read)
    else:
        return _of_map(_from(origin, map), keeps_refused=False)
    return _candidates(origin, _distinct(found, []), document.given)


def _of_map(map: Map, keeps_refused: bool) -> list[Candidate]:
    """With `keeps_refused`, a guess is among them even if only the others reach the goal."""
    if map.table or map.junctions:
        return []
    guessed, is_walkable = doubts.guesses(map), advice.is_walkable(map)
    mend = doubts.connecting_readings if map.is_complete else doubts.completing_readings
    found = [] if is_walkable else _distinct(mend(map), [map])
    roles = {symbol: role for role, symbol in map.reading.legend}
    if not guessed or (found and not keeps_refused):
        return _candidates(map, found, roles)
    if not (read := doubts.reader_of(map)):
        return []
    legends = advice.rival_legends(map.reading)

    def is_plausible(rival: advice.Reread) -> bool:
        """Not if it loses an end, or is read only once further symbols have changed too."""
        changes = _changes(rival, roles).items()
        is_as_asked = any(changes <= legend.items() for legend in legends)
        return is_as_asked and rival[1].is_complete >= map.is_complete

    rivals = filter(is_plausible, advice.usable_readings(legends, read))
    found = _distinct(chain(found, rivals), [map])
    disputed = {symbol for each in found for symbol in _changes(each, roles)}
    at_issue = {symbol: role for symbol, role in roles.items() if symbol in disputed}
    return [Candidate("", _in_words(at_issue or guessed), map), *_candidates(map, found, roles)]


def _distinct(found: Iterable[advice.Reread], known: list[Map]) -> list[advice.Reread]:
    """As many as there is room for beside the `known` maps, which none of them repeats."""

    def picture(map: Map) -> tuple[object, ...]:
        return map.grid.shape, map.grid.tobytes(), map.starts

    seen, kept = {picture(map) for map in known}, []
    for legend, map in found:
        if picture(map) not in seen:
            seen.add(picture(map))
            kept.append((legend, map))
        if len(seen) == MOST_CANDIDATES:
            break
    return kept


def _candidates(origin: Map, found: list[advice.Reread], before: Legend) -> list[Candidate]:
    return [
        Candidate(
            legend_text(legend), _in_words(_changes((legend, map), before)), _from(origin, map)
        )
        for legend, map in found
    ]


def _from(origin: Map, map: Map) -> Map:
    return replace(map, name=origin.name, path=origin.path, text=origin.text)


def _changes(reread: advice.Reread, before: Legend) -> Legend:
    """The symbols in the picture to which the legend gives a new role."""
    legend, map = reread
    return {
        symbol: role
        for role, symbol in map.reading.legend
        if given_role(legend, symbol) and before.get(symbol) != role
    }


def _in_words(legend: Legend) -> str:
    def clause(role: str, symbols: list[str]) -> str:
        if role == "reward":
            return "numbers are rewards"
        if len(symbols) == 1:
            return f"{symbols[0]} is {_ARTICLES.get(role, 'a ')}{role}"
        return f"{', '.join(symbols[:-1])} and {symbols[-1]} are {role}{'s' * (role != 'floor')}"

    return ", ".join(clause(*each) for each in doubts.names_by_role(legend).items())
