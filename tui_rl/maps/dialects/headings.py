"""The headings that people give to the columns of a table of transitions."""

import re
from typing import NamedTuple

from tui_rl.maps.processes.lines import splitter
from tui_rl.maps.processes.rows import Field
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
    # numpy.savetxt makes a comment of them.
    text = re.sub(r"^[ \t]*+#", lambda mark: " " * len(mark[0]), line.text, count=1)
    for separator in SEPARATORS:
        spelt = text if separator else re.sub(r"(?i)\b(next) (state)\b", r"\1_\2", text)
        words = [word.strip() for word in splitter(separator)(spelt)[0]]
        meanings = [_meaning(word) for word in words]
        known = set(meanings) - {None}
        has_number = any(re.fullmatch(r"[-+.]?\d[-+.\d/e%]*+", word) for word in words)
        # A row of cells may hold S, A and T too.
        is_worded = any(len(word) > 1 and _meaning(word) is not None for word in words)
        if len(known) >= 3 and Field.STATE in known and is_worded and not has_number:
            return Headings(line, separator, words, meanings)
    return None


def _meaning(heading: str) -> int | None:
    """`P(s'|s,a)` is `p`, and `Next State` is `nextstate`."""
    word = re.sub(r"\(.*\)$|[\s_.{}-]", "", heading[:_LONGEST].lower())
    return _MEANINGS.get(re.sub("[\N{PRIME}\N{RIGHT SINGLE QUOTATION MARK}]", "'", word))
