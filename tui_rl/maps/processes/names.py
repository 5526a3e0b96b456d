"""The names of states and actions: which are valid, their order, and finding one by its name."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from numbers import Integral
from typing import Any
lazy import difflib

import numpy as np

from tui_rl.maps.processes.limits import MAX_NAME_LENGTH, MAX_STATES
from tui_rl.maps.source import quoted
from tui_rl.support.errors import InputError
from tui_rl.support.text import some

_WHOLE = re.compile(r"0|[1-9][0-9]*+")
_WORD = re.compile(r"""[^\s,;()\[\]'"]+""")
_NUMERALS = frozenset("0123456789+-")
_MOST_COMPARED = 5000
_MOST_TRIED = 1_000_000


def name_of(value: Any) -> str:
    """A Python value as a name. 3.0 is 3, since one array may hold both states and chances."""
    if isinstance(value, str):
        # An accent may be stored with its letter or after it, and looks the same.
        return unicodedata.normalize("NFC", value.strip())
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, tuple):
        value = tuple(each.item() if isinstance(each, np.generic) else each for each in value)
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def whole_names(count: int) -> tuple[str, ...]:
    return tuple(map(str, range(count)))


def name_fault(name: str) -> str:
    """Why `name` cannot be one, or nothing."""
    if not name:
        return "a name is missing here"
    if len(name) > MAX_NAME_LENGTH:
        return f"a name may have at most {MAX_NAME_LENGTH} characters, unlike {quoted(name)}"
    return "" if name.isprintable() else f"{quoted(name)} has a character that cannot be printed"


def are_names(names: Sequence[str]) -> bool:
    """As `name_fault` for each, and far quicker."""
    return all(names) and max(map(len, names)) <= MAX_NAME_LENGTH and "".join(names).isprintable()


def listed_names(value: Any) -> tuple[str, ...]:
    """A parser for `states` and `actions`: a list of names, or a count for 0, 1, 2 and so on."""
    if isinstance(value, Integral) and not isinstance(value, bool) and 0 < int(value) <= MAX_STATES:
        return whole_names(int(value))
    if isinstance(value, str | dict | set) or not isinstance(value, Iterable):
        raise ValueError(f"must be a list of names, or a count from 1 to {MAX_STATES:,}")
    names = tuple(map(name_of, islice(value, MAX_STATES + 1)))
    seen = set()
    for name in names:
        if fault := name_fault(name) or (name in seen and f"{quoted(name)} is in it twice"):
            raise ValueError(fault)
        seen.add(name)
    return names


def are_whole(names: Iterable[str]) -> bool:
    return all(map(_WHOLE.fullmatch, names))


def natural_order(names: Iterable[str]) -> tuple[str, ...]:
    """Whole numbers ascend, and any other names stay as they are."""
    names = tuple(names)
    return tuple(sorted(names, key=int)) if are_whole(names) else names


def numbers_of(names: Sequence[str]) -> dict[str, int]:
    return dict(zip(names, range(len(names)), strict=True))


def find_states(states: Sequence[str], places: Sequence[str], subject: str) -> tuple[int, ...]:
    """The states in a setting, which has been cut at every space, even one within a name."""
    numbers, places = numbers_of(states), list(map(name_of, places))
    if (whole := " ".join(places)) in numbers:
        return (numbers[whole],)
    if all(place in numbers for place in places):
        return tuple(dict.fromkeys(numbers[place] for place in places))
    words = tuple(_WORD.findall(whole))
    by_words: dict[tuple[str, ...], list[int]] = {}
    for name in filter(re.compile("|".join(map(re.escape, set(words)))).search, states):
        by_words.setdefault(tuple(_WORD.findall(name)), []).append(numbers[name])
    found, longest = [], max(map(len, by_words), default=0)
    while words:
        lengths = range(min(longest, len(words)), 0, -1)
        length = next((n for n in lengths if len(by_words.get(words[:n], ())) == 1), 0)
        if not length:
            break
        found += by_words[words[:length]]
        words = words[length:]
    if words or not found:
        unknown = [place for place in places if place not in numbers]
        missed = unknown[0] if len(unknown) == 1 < len(places) else whole
        missed = whole if missed != whole and spelt_like(whole, states) else missed
        raise InputError(f"{subject} {quoted(missed)} is not a state.{near_name(missed, states)}")
    return tuple(dict.fromkeys(found))


def spelt_like(word: str, names: Sequence[str]) -> str:
    """The closest of `names`, if any is close."""
    word = word.casefold()[:MAX_NAME_LENGTH]
    if len(names) > _MOST_COMPARED:
        return next((other for _, other in misspellings([word], names)), "")
    folded = {name.casefold(): name for name in names}
    return next((folded[each] for each in difflib.get_close_matches(word, folded, 1, 0.7)), "")


def near_name(word: str, names: Sequence[str]) -> str:
    """A sentence with the closest of `names`, or else with the first few."""
    if close := spelt_like(word, names):
        return f" Did you mean {close}?"
    return f" There are {some(names)}."


def misspellings(words: Iterable[str], names: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each word that is one slip of the hand from another of `names`, with that name.

    It gives up after a million guesses, by when such words are plainly no accident.
    """
    folded = dict(zip(map(str.casefold, names), names, strict=True))
    # Of names that differ only in case, that holds the last.
    earlier = (
        {name.casefold(): name for name in reversed(names)} if len(folded) < len(names) else {}
    )
    letters = sorted(set("".join(folded)))
    tried = 0
    for word in words:
        guesses = [word.casefold(), *_slips(word.casefold(), letters)]
        found = chain([earlier.get(guesses[0])], map(folded.get, guesses))
        if other := next((name for name in filter(None, found) if name != word), ""):
            yield word, other
        if (tried := tried + len(guesses)) > _MOST_TRIED:
            return


def _slips(word: str, letters: list[str]) -> Iterator[str]:
    """A character dropped, added, changed or swapped. `s4` is no slip for `s5`, nor `A` for `B`."""
    if len(word) < 3:
        return
    for at in range(len(word) + 1):
        before, here, after = word[:at], word[at : at + 1], word[at + 1 :]
        yield from (before + letter + here + after for letter in letters if letter not in _NUMERALS)
        is_letter = bool(here) and here not in _NUMERALS
        if is_letter:
            yield before + after
        if here:
            changes = (letter for letter in letters if is_letter or letter not in _NUMERALS)
            yield from (before + letter + after for letter in changes)
        if after and (is_letter or after[0] not in _NUMERALS):
            yield before + after[0] + here + after[1:]
