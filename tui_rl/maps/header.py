"""The TOML above `[map]`: its values, and where each one stands."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, product
from typing import Any

from tui_rl.maps.source import Row, Source, quoted
from tui_rl.settings.choices import parse_setting, public_name
from tui_rl.settings.declarations import SETTINGS
from tui_rl.settings.hints import setting_hint
from tui_rl.settings.parsers import Parser
from tui_rl.support.errors import InputError, suggestion
from tui_rl.support.text import printable

MAX_HEADER_BYTES = 2**20
ROAD_KEYS = ("roads", "one-way-roads")
_GRID_KEYS = ("wind", "patrols", "cells", "second-agent", "changes")
DRAWN_KEYS = (*ROAD_KEYS, *_GRID_KEYS)
ORDER_KEYS = ("states", "actions")
MAP_KEYS = ("title", "description", *DRAWN_KEYS, *ORDER_KEYS)
KEYS = (*MAP_KEYS, *map(public_name, SETTINGS))
_CONTRADICTIONS = (*product(ROAD_KEYS, (*_GRID_KEYS, "legend")), ("patrols", "second-agent"))
# tomllib needs memory that grows with the square of a dotted key's length.
_DEEP_KEY = re.compile(r"""^[ \t\[]*+(?:(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+') *+\. *+){32}""", re.M)
_KEY_TO_QUOTE = re.compile(r"""(?:^|[{,]) *+(?![A-Za-z0-9_.-]++ *=)([^\s"'=,{}]++) *= *\{""")

Key = str | int


def spelt(key: str) -> str:
    return public_name(key.lower())


class Header:
    """`values` has the top-level entries, in their usual spelling. `settings` are parsed."""

    def __init__(self, source: Source, part: Row, section: str = "map") -> None:
        self.source = source
        self.section = section
        self._part = part
        self.values: dict[str, Any] = {}
        for key, value in self._parse().items():
            if spelt(key) not in KEYS:
                hint = setting_hint(spelt(key), KEYS)
                raise self.error(f"there is no setting {key}.{hint}", key)
            if spelt(key) in self.values:
                raise self.error(f"{spelt(key)} is set twice", key)
            self.values[spelt(key)] = value
        for first, second in _CONTRADICTIONS:
            if first in self.values and second in self.values:
                raise self.error(f"a map cannot have both {first} and {second}", second)
        self.has_roads = any(key in self.values for key in ROAD_KEYS)
        self.settings: dict[str, Any] = {}
        for key, value in self.values.items():
            if key not in MAP_KEYS:
                with self.errors_at(key):
                    name, self.settings[name] = parse_setting(key, value)

    def _parse(self) -> dict[str, Any]:
        text, offset = self._part.text, self._part.offset
        if len(text) > MAX_HEADER_BYTES:
            raise self.source.error(f"the settings above [{self.section}] may take at most 1 MiB")
        if deep := _DEEP_KEY.search(text):
            raise self.source.error("this key is nested too deeply", offset + deep.start())
        try:
            # Text that is copied from a web page has these, and TOML does not take them as spaces.
            return tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " "))
        except RecursionError:
            raise self.source.error("the settings are nested too deeply") from None
        except ValueError as error:
            cause, _, where = str(error).partition(" (at ")
            if position := re.match(r"line (\d+), column (\d+)", where):
                line = self.source.lines(self._part)[int(position[1]) - 1]
                offset = line.offset + int(position[2]) - 1
                if key := _KEY_TO_QUOTE.search(line.text):
                    hint = f'this symbol needs quotes. Write "{printable(key[1])}" in its place.'
                    raise self.source.error(hint, line.offset + key.start(1)) from None
            else:
                offset += len(text.rstrip())
            start = "0,2" if self.section == "map" else "home"
            raise self.source.error(
                f"the settings above [{self.section}] are not valid TOML: {cause}. "
                f'Write them like gamma = 0.9 or start = "{start}", with text in quotes.',
                offset,
            ) from None

    def error(self, cause: str, *keys: Key) -> InputError:
        """An error at the entry that `keys` lead to, or as near to it as can be found."""
        position = 0
        for key in keys:
            # An index counts the [[tables]] of an array, from the first, where `position` is.
            name, skipped = (keys[0], key) if isinstance(key, int) else (key, 0)
            spellings = re.escape(str(name)).replace(r"\-", "[-_]")
            case = "(?i:" if name == keys[0] else "(?:"
            pattern = rf"""(?:^|[{{,.\[])[ \t]*+["']?({case}{spellings}))["']?[ \t]*[=.\]]"""
            entries = re.compile(pattern, re.M).finditer(self._part.text, max(0, position - 1))
            if entry := next(islice(entries, skipped, None), None):
                position = entry.start(1)
        return self.source.error(cause, self._part.offset + position)

    @contextmanager
    def errors_at(self, *keys: Key) -> Iterator[None]:
        """Gives an error that is raised inside the position of this entry."""
        try:
            yield
        except InputError as error:
            raise self.error(error.cause, *keys) from None

    def parsed(self, parse: Parser, value: Any, *keys: Key) -> Any:
        try:
            return parse(value)
        except ValueError as error:
            raise self.error(f"{keys[-1]} is {quoted(str(value))}, but {error}", *keys) from None

    def table(
        self, value: Any, example: str, *keys: Key, known: tuple[str, ...] | None = None
    ) -> dict[str, Any]:
        """`value`, which must be a table like `example` with none but the `known` keys."""
        if not isinstance(value, dict):
            raise self.error(f"{keys[0]} must be written like {example}", *keys)
        for key, entry in value.items():
            if known is not None and key in known:
                continue
            is_symbol = keys == ("cells",) and isinstance(entry, dict) and key != "second-agent"
            if spelt(key) in KEYS and not is_symbol:
                raise self.error(
                    f"{key} has landed in {keys[0]}, because a TOML table takes all the lines "
                    "below its heading. Move it above the first line in [brackets].",
                    *keys,
                    key,
                )
            if known is not None:
                hint = suggestion(key, known) or f" The keys are {', '.join(known)}."
                raise self.error(f"there is no key {key} in {keys[0]}.{hint}", *keys, key)
        return value

    def text(self, key: str) -> str:
        value = self.values.get(key, "")
        if not isinstance(value, str):
            raise self.error(f"{key} must be text in quotes", key)
        return printable(value)
