"""Lines of fields that name their states: a table with a heading, or `state action [chance]`."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from typing import Any

import numpy as np

from tui_rl.exporting.actions import VALUE_PREFIX, action_finder, state_finder
from tui_rl.exporting.names import UNKNOWN, WHOLE_NUMBER
from tui_rl.exporting.reading.delimited import COMMENT, Line, parse_number
from tui_rl.exporting.reading.entries import CHANCE_NAMES, KIND_NAMES, Entries, Pairs, expectation
from tui_rl.support.errors import InputError, Place
from tui_rl.worlds.world import World

STATE_HEADINGS = ("state", "states", "s", "name", "index", "")
HEADINGS = {*STATE_HEADINGS, *CHANCE_NAMES, *KIND_NAMES["policy"], *KIND_NAMES["values"], "q"}
BLANKS = ("", "-", "–", ".", "x", "n/a", "#n/a", "na", "none", "null")
# What people write between a state and its action, and after them.
SPACING = re.compile(r"\s+(?:->|→|=|:)\s+|\s+#\s.*|\s+")
# A state such as 13,2,ace may take a field for each part of its name.
MOST_PARTS = 3


def read_lines(texts: Iterable[str], world: World) -> Entries:
    numbered = [(at, text) for at, text in enumerate(texts, 1) if text.strip(" ,;\t\r\n")]
    kept = [(at, text) for at, text in numbered if not COMMENT.match(text)]
    if not kept:
        raise InputError(f"the table is empty; {expectation(world)}")
    delimiter = _delimiter([text for _, text in kept[-3:]], world)
    lines = list(_split(kept, delimiter))
    if above := [(at, text.lstrip("# ")) for at, text in numbered if at < kept[0][0]]:
        # numpy.savetxt writes its header as a comment.
        (comment,) = _split(above[-1:], delimiter)
        if _action_columns(comment.fields, world):
            lines.insert(0, comment)
    return read_fields(lines, world, delimiter)


def are_rules(texts: Sequence[str], world: World) -> bool:
    """Whether the first lines of a grid's file are `state action [chance]`."""
    actions, rows = action_finder(world), [text.split() for text in texts]
    rows = [row for row in rows if row and not COMMENT.match(row[0])]
    rows = rows[bool(rows) and rows[0][0].lower() == "state" :]
    places = set(world.map.junctions.values())
    return bool(rows) and all(
        len(row) in (2, 3)
        and (re.fullmatch(r"[\d,*?()\[\]-]+:?", row[0]) or row[0] in places)
        and actions.find(row[1]) != UNKNOWN
        and not (len(row) == 3 and row[2][0] not in "-.0123456789")
        for row in rows
    )


def _is_state(text: str, world: World) -> bool:
    states = state_finder(world)
    return states.find(text) != UNKNOWN or states.is_pattern(text)


def _delimiter(last: list[str], world: World) -> str:
    delimiter = next((mark for mark in "\t;," if all(mark in text for text in last)), " ")
    spaced, marked = (next(_split([(0, last[-1])], mark)).fields for mark in (" ", delimiter))
    is_in_a_name = len(spaced) > 1 and _is_state(spaced[0], world) and spaced[0][-1] != delimiter
    return " " if is_in_a_name and not _is_state(marked[0], world) else delimiter


def _split(texts: list[tuple[int, str]], delimiter: str) -> Iterator[Line]:
    for number, text in texts:
        text = SPACING.sub(" ", text).strip() if delimiter == " " else text.rstrip("\r\n")
        try:
            if '"' in text:
                fields = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
            else:
                fields = text.split(delimiter)
        except csv.Error as error:
            raise InputError(f"this is not CSV: {error}", Place("", number)) from None
        yield Line(number, list(map(str.strip, fields)))


def _action_columns(heading: list[str], world: World) -> dict[int, str]:
    """Those that name every action, or number them all."""
    actions, count = action_finder(world), len(world.actions)
    prefixed = {
        at: text[len(VALUE_PREFIX) :]
        for at, text in enumerate(heading)
        if text.lower().startswith(VALUE_PREFIX)
    }
    for columns in (prefixed, dict(enumerate(heading))):
        named = {at: text for at, text in columns.items() if actions.find(text) != UNKNOWN}
        if sorted(map(actions.find, named.values())) == list(range(count)):
            return named
    numbers = [str(number) for number in range(count)]
    first = len(heading) - count
    return dict(enumerate(numbers, first)) if first >= 0 and heading[first:] == numbers else {}


def read_fields(lines: list[Line], world: World, delimiter: str = ",") -> Entries:
    return _Lines(lines, world, delimiter).read()


class _Lines:
    def __init__(self, lines: list[Line], world: World, delimiter: str) -> None:
        self.lines, self.world, self.delimiter = lines, world, delimiter
        self.states, self.actions = state_finder(world), action_finder(world)
        self.counts = (world.dynamics.states, int(world.playable.sum()))
        # The same few recur on every line, and finding that they are no numbers is slow.
        self._words: dict[str, str | None] = {}

    def read(self) -> Entries:
        heading: list[str] = []
        while len(self.lines) > 1 and self._is_heading(fields := self.lines[0].fields):
            heading = heading if _action_columns(heading, self.world) else fields
            del self.lines[0]
        if heading and (entries := self._under(heading)):
            return entries
        # A delimiter at the end of each line makes a column of nothing.
        if not self._fits() and all(len(f) > 1 and not f[-1] for _, f in self.lines):
            self.lines = [Line(number, fields[:-1]) for number, fields in self.lines]
        is_keyed = bool(heading) and heading[0].lower() in STATE_HEADINGS
        if is_keyed or not self._is_array():
            return Entries(self._listed())
        return Entries(np.array([list(map(self._entry, f)) for _, f in self.lines], object))

    def _is_heading(self, fields: list[str]) -> bool:
        """Or a title above it."""
        entries = list(map(self._entry, fields))
        if all(isinstance(entry, float) for entry in entries):
            # pandas names columns 0, 1, 2..., which only the count of lines tells from entries.
            is_spare = len(self.lines) - 1 in self.counts and len(self.lines) != self.counts[0]
            return is_spare and len(_action_columns(fields, self.world)) == len(fields)
        if _is_state(fields[0], self.world):
            # States may be named like actions, or like a heading.
            is_named = len(_action_columns(fields, self.world)) == len(fields) > 1
            rest = [text for text in fields[1:] if self.actions.find(text) == UNKNOWN]
            is_below = _is_state(self.lines[1].fields[0], self.world)
            is_short = len(fields) < len(self.lines[1].fields) or not is_below
            return (is_named and is_short) or any(text.lower() in HEADINGS - {""} for text in rest)
        if _action_columns(fields, self.world) and len(self.world.actions) > 1:
            return isinstance(self._entry(self.lines[-1].fields[-1]), float | None) or (
                len(fields) > len(self.world.actions)
            )
        has_numbers = any(isinstance(entry, float) for entry in entries)
        if fields[0].lower() in STATE_HEADINGS:
            return bool(fields[0]) or not has_numbers or fields[1:] == ["0"]
        return not has_numbers and all(self.actions.find(text) == UNKNOWN for text in fields)

    def _entry(self, text: str) -> float | str | None:
        if text in self._words:
            return self._words[text]
        try:
            top, slash, bottom = text.partition("/")
            return parse_number(top, self.delimiter) / (float(bottom) if slash else 1)
        except ValueError, ZeroDivisionError:
            is_blank = text.lower() in BLANKS and self.actions.find(text) == UNKNOWN
            return self._words.setdefault(text, None if is_blank else text)

    def _key(self, text: str) -> Any:
        """A whole number stays text, since it may be an action's name."""
        return text if WHOLE_NUMBER.fullmatch(text) else self._entry(text)

    def _under(self, heading: list[str]) -> Entries | None:
        """None if the heading says nothing about the entries."""
        if len(heading) == len(self.lines[0].fields) - 1 and self.lines[0].fields[-1]:
            # pandas prints nothing above its index.
            heading = ["", *heading]
        named, lowered = _action_columns(heading, self.world), [text.lower() for text in heading]

        def column(names: Iterable[str]) -> int | None:
            found = (lowered.index(name) for name in names if name in lowered)
            return next((at for at in found if at not in named and (lowered[at] or not at)), None)

        key, action, chance = map(column, (STATE_HEADINGS, KIND_NAMES["policy"], CHANCE_NAMES))
        value, q = column(KIND_NAMES["values"]), column(["q"])
        if not named and action is None and value is None:
            return None
        for number, fields in self.lines:
            if any(fields[len(heading) :]):
                cause = f"this line has {len(fields)} values, not {len(heading)}"
                raise InputError(f"{cause}; {expectation(self.world)}", Place("", number))
            fields += [""] * (len(heading) - len(fields))
        rows = [fields for _, fields in self.lines]
        keys = self._keys(key, min(at for at in (*named, action, value) if at is not None))
        held: list[Any]
        number_at = next((at for at in (chance, q, value) if at is not None), None)
        is_long = number_at is not None and (number_at != value or len(set(keys)) < len(keys))
        if named:
            held = [{name: self._entry(row[at]) for at, name in named.items()} for row in rows]
            is_q = all(heading[at] != name for at, name in named.items())
            declared = "q" if is_q else ""
        elif action is not None and number_at is not None and is_long:
            is_bare = chance is not None
            held = [{row[action]: self._entry(row[number_at] or "1" * is_bare)} for row in rows]
            declared = "q" if chance is None else "policy"
        elif action is not None:
            held, declared = [self._actions(row[action]) for row in rows], "policy"
        else:
            held, declared = [self._entry(row[value or 0]) for row in rows], "values"
        return Entries(Pairs(zip(keys, held, strict=True)), None, declared)

    def _actions(self, text: str) -> Any:
        """One, or several with spaces between them."""
        return (
            text.split() if " " in text and self.actions.find(text) == UNKNOWN else self._key(text)
        )

    def _keys(self, key: int | None, before: int) -> list[Any]:
        """From the `key` column, from those `before` the entries, or else from the lines' order."""
        if key is not None or before:
            at = slice(before) if key is None else slice(key, key + 1)
            keys = [",".join(fields[at]) for _, fields in self.lines]
            if keys != [str(row) for row in range(self.counts[1])] or self._names_rows(keys):
                return keys
        if len(self.lines) not in self.counts:
            cause = f"it has {len(self.lines):,} lines, and no column `state`"
            raise InputError(f"{cause}; {expectation(self.world)}")
        is_whole = len(self.lines) == self.counts[0]
        return list(compress(self.states.names, self.world.playable | is_whole))

    def _names_rows(self, keys: list[str]) -> bool:
        """Or else they only count the lines, which leave out the endings."""
        return all(self.states.find(key) != UNKNOWN for key in keys)

    def _fits(self) -> bool:
        shape, world = (len(self.lines), len(self.lines[0].fields)), self.world
        if any(len(fields) != shape[1] for _, fields in self.lines):
            return False
        fitting = [(n, width) for n in self.counts for width in (1, len(world.actions))]
        fitting += [(1, n) for n in self.counts] + [(self.counts[0],) * 2]
        places = world.map.transitions.places if world.map.transitions else None
        is_whole = shape[1] > 3 and shape[0] * shape[1] in self.counts
        return shape in fitting or is_whole or (places is not None and shape == places.shape)

    def _is_array(self) -> bool:
        first = [fields[0] for _, fields in self.lines]
        if self.world.map.has_picture or len(self.lines[0].fields) == 1:
            return not self.world.map.has_picture and self._fits()
        if any(_is_state(text, self.world) and self._is_word(text) for text in first):
            return False
        if not self._fits():
            is_even = len({len(fields) for _, fields in self.lines}) == 1
            has_key = self._key_width() > 1 or all(map(WHOLE_NUMBER.fullmatch, first))
            return is_even and not has_key and not any(map(self._is_word, first))
        are_states = all(_is_state(text, self.world) for text in first)
        counts_states = are_states and len(set(first)) == len(first) > 2
        is_short = len(self.lines[0].fields) <= 3 and len(set(first)) > 2
        return not (counts_states or (are_states and is_short and self._lists_actions()))

    def _is_word(self, text: str) -> bool:
        return isinstance(self._entry(text), str)

    def _lists_actions(self) -> bool:
        return all(len(f) > 1 and self.actions.find(f[1]) != UNKNOWN for _, f in self.lines)

    def _key_width(self) -> int:
        fields = self.lines[-1].fields
        widths = range(1, min(len(fields), MOST_PARTS + 1))
        return next((n for n in widths if _is_state(",".join(fields[:n]), self.world)), 1)

    def _listed(self) -> Pairs:
        width = self._key_width() if self.delimiter != " " else 1
        keys = [",".join(fields[:width]) for _, fields in self.lines]
        rests = [fields[width:] for _, fields in self.lines]
        is_wide = all(len(rest) == len(self.world.actions) > 1 for rest in rests) and not any(
            self._is_word(rest[0]) for rest in rests
        )
        if is_wide and len(self.world.actions) == 2 and self._lists_actions():
            if all(self._entry(rest[1]) == 1 for rest in rests):
                raise InputError(
                    "each line could be a state with an action and its chance, or with two "
                    "values. Add the heading `state action chance`, or one that names the actions"
                )
            is_wide = len(set(keys)) == len(keys)
        pairs = Pairs()
        for (number, _), key, rest in zip(self.lines, keys, rests, strict=True):
            while rest and not rest[-1] and not is_wide:
                rest.pop()
            held: Any = list(map(self._entry, rest))
            if not rest and not _is_state(key, self.world):
                raise InputError(self.states.unknown(key).cause, Place("", number))
            if len(rest) == 1:
                held = self._key(rest[0])
            elif len(rest) == 2 and not is_wide and isinstance(held[1], float):
                is_action = self._is_word(rest[0]) or self.actions.find(rest[0]) != UNKNOWN
                held = {rest[0]: held[1]} if is_action else held
            pairs.append((key, held if rest else None))
        return pairs
