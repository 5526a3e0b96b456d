"""The headings that people give to the columns of a table of transitions."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from tui_rl.maps.processes.lines import splitter
from tui_rl.maps.processes.rows import Field, number_of
from tui_rl.maps.source import Row

SEPARATORS = ("\t", ";", ",", "|", "")
# Gymnasium's flag on a move that ends the episode. It has no place in `Field`.
DONE = len(Field)
_SYNONYMS = {
    Field.STATE: "state s from fromstate statefrom idstatefrom source current currentstate s0 st",
    Field.ACTION: "action a act idaction move at",
    Field.NEXT: "next nextstate statenext s' state' sprime snext nexts ns s2 st+1 to tostate "
    "stateto idstateto successor newstate target destination",
    Field.CHANCE: "chance probability prob proba p pr t transitionprobability transitionprob",
    Field.REWARD: "reward r rew payoff meanreward rewardmean expectedreward rt+1",
    Field.DEVIATION: "deviation standarddeviation std stdev stddev sd sigma rewardstd rewardsd",
    DONE: "done terminal terminated isterminal ends",
}
_MEANINGS = {word: int(field) for field, words in _SYNONYMS.items() for word in words.split()}
_FILLED = re.compile(r"^[ \t,;]*+[^\s,;].*", re.M)
_SEARCHED = 20_000
_MOST_ABOVE = 20
_LONGEST = 60


class Headings(NamedTuple):
    """`meanings` has each column's `Field`, DONE or None."""

    line: Row
    separator: str
    words: list[str]
    meanings: list[int | None]


def first_lines(part: Row) -> list[Row]:
    """Those that are not blank."""
    found = _FILLED.finditer(part.text, 0, _SEARCHED)
    lines = zip(range(_MOST_ABOVE), found, strict=False)
    return [Row(part.offset + line.start(), line[0]) for _, line in lines]


def headings_in(line: Row) -> Headings | None:
    """A line is one of headings if it names the state and two other columns, and has no number."""
    for headings in _as_headings(line):
        known = set(headings.meanings) - {None}
        if len(known) >= 3 and Field.STATE in known and _worded(headings):
            return headings
    return None


def unknown_headings(lines: list[Row], most_above: int) -> Headings | None:
    """Words of the user's own, above rows that look like those of a decision process."""
    for at, line in enumerate(lines[: most_above + 1]):
        for headings in _as_headings(line):
            width, split = len(headings.words), splitter(headings.separator)
            rows = [row for each in lines[at + 1 :] if (row := split(each.text)[0])]
            if width < 4 or not all(headings.words[1:]) or set(map(len, rows)) != {width}:
                continue
            numbers = [number_of(field.replace(",", ".")) for row in rows for field in row]
            has_chance = any(0 < number < 1 for number in numbers)
            has_names = all(len(word) > 1 for word in headings.words[1:])
            # Words with spaces between them may be the title of a maze.
            signs = _worded(headings) + has_chance + (bool(headings.separator) and has_names)
            if signs >= 2 and not all(map(math.isnan, numbers)):
                return headings
    return None


def _as_headings(line: Row) -> Iterator[Headings]:
    """With each separator that leaves no field a number."""
    # numpy.savetxt makes a comment of them.
    text = re.sub(r"^[ \t]*+#", lambda mark: " " * len(mark[0]), line.text, count=1)
    for separator in SEPARATORS:
        spelt = text if separator else re.sub(r"(?i)\b(next) (state)\b", r"\1_\2", text)
        words = [word.strip() for word in splitter(separator)(spelt)[0]]
        if not any(re.fullmatch(r"[-+.]?\d[-+.\d/e%]*+", word) for word in words):
            yield Headings(line, separator, words, list(map(meaning_of, words)))


def _worded(headings: Headings) -> int:
    """How many are known and longer than a letter. A row of cells may hold S, A and T too."""
    columns = zip(headings.words, headings.meanings, strict=True)
    return sum(len(word) > 1 and meaning is not None for word, meaning in columns)


def meaning_of(heading: str) -> int | None:
    """`P(s'|s,a)` is `p`, `Next State` is `nextstate`, and Markdown's `**state**` is `state`."""
    plain = re.sub(r"^([*`$]++)(.+)\1$", r"\2", heading[:_LONGEST].lower())
    word = re.sub(r"\(.*\)$|[\s_.{}\\-]", "", plain)
    return _MEANINGS.get(re.sub("[\N{PRIME}\N{RIGHT SINGLE QUOTATION MARK}]", "'", word))
