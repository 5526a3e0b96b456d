"""Finds a state or an action by its name, as a program or a spreadsheet has written it."""

import re
from collections.abc import Sequence
from fnmatch import translate
from functools import cached_property
from numbers import Real
from typing import Any
from unicodedata import normalize

from tui_rl.maps.processes.names import near_name
from tui_rl.support.errors import InputError

UNKNOWN = -1
WORD = re.compile(r"[^\s,_|:;()\[\]'\"]+")
WILDCARD = re.compile(r"[*?\[]")
WHOLE_NUMBER = re.compile(r"-?[0-9]{1,18}")


def written(key: Any) -> str:
    """(20, 0) as 20,0 and 3.0 as 3."""
    if isinstance(key, str):
        return key
    if isinstance(key, tuple):
        return ",".join(map(written, key))
    is_whole = isinstance(key, Real) and not isinstance(key, bool) and key % 1 == 0
    return str(int(key) if is_whole else key)


def words(text: str) -> list[str]:
    return WORD.findall(re.sub(r"np\.\w+\(", "(", text))


def whole_number(key: Any) -> int | None:
    return int(text) if WHOLE_NUMBER.fullmatch(text := written(key)) else None


class Finder:
    """`noun` completes "it is not ...". `aliases` are other spellings, in lower case."""

    def __init__(self, names: Sequence[str], noun: str, aliases: dict[str, int] | None = None):
        self.names, self._noun, self._aliases = names, noun, aliases or {}
        self._exact = {name: index for index, name in enumerate(names)}

    def find(self, key: Any) -> int:
        """Case and punctuation count only where they tell two names apart."""
        if (text := written(key)) in self._exact:
            return self._exact[text]
        for spelled in (text.strip(), text.removeprefix("'")):
            if spelled in self._exact:
                return self._exact[spelled]
        return self._loose.get(_loosely(text), UNKNOWN)

    def is_pattern(self, key: Any) -> bool:
        return bool(WILDCARD.search(written(key))) and self.find(key) == UNKNOWN

    def matching(self, pattern: Any) -> list[int]:
        """As a shell matches the names of files."""
        match = re.compile(translate(written(pattern))).match
        if not (found := [index for index, name in enumerate(self.names) if match(name)]):
            raise self.unknown(pattern)
        return found

    def find_all(self, keys: Sequence[Any]) -> tuple[list[int], bool]:
        """With whether the keys are our numbers, which they can be unless all are names."""
        distinct = dict.fromkeys(keys)
        found = {key: self.find(key) for key in distinct}
        if UNKNOWN not in found.values():
            return [found[key] for key in keys], False
        numbers = {key: whole_number(key) for key in distinct}
        every = set(range(len(self.names)))
        # Among names that are numbers, one that is mistyped must not turn the rest into ours.
        is_clear = set(numbers.values()) == every or all(
            index in (UNKNOWN, numbers[key]) for key, index in found.items()
        )
        if set(numbers.values()) <= every and (
            is_clear or not any(isinstance(key, str) for key in distinct)
        ):
            return [numbers[key] or 0 for key in keys], True
        strays = [key for key in distinct if found[key] == UNKNOWN]
        raise self.unknown(next((key for key in strays if numbers[key] not in every), strays[0]))

    def unknown(self, key: Any) -> InputError:
        hint = near_name(written(key), self.names)
        return InputError(f"{written(key)[:60]!r} is not {self._noun}.{hint}")

    @cached_property
    def _loose(self) -> dict[tuple[str, ...], int]:
        loose: dict[tuple[str, ...], int] = {}
        for index, name in enumerate(self.names):
            key = _loosely(name)
            loose[key] = UNKNOWN if key in loose else index
        return {(alias,): index for alias, index in self._aliases.items()} | loose | {(): UNKNOWN}


def _loosely(text: str) -> tuple[str, ...]:
    return tuple(words(normalize("NFC", text).replace("\ufe0f", "").lower()))
