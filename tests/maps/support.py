"""Ways to read, show and compare maps."""

from dataclasses import fields

import numpy as np
import pytest

from tui_rl.maps.reading import read_map
from tui_rl.settings.choices import parse_choices
from tui_rl.support.errors import InputError


def read(text, **choices):
    return read_map(text, "m.txt", parse_choices(choices))


def refusal(text, **choices):
    with pytest.raises(InputError) as caught:
        read(text, **choices)
    return str(caught.value)


def sketch(map):
    """The roles and starts on one line, such as `S.X/..G`."""
    symbols = np.array(list(".XGHC"))[map.roles]
    for start in map.starts:
        symbols[start] = "S"
    return "/".join("".join(row) for row in symbols)


def contents(map):
    """Everything that a map says, in a form that == compares."""
    values = {each.name: getattr(map, each.name) for each in fields(map)}
    return {
        name: value.tolist() if isinstance(value, np.ndarray) else value
        for name, value in values.items()
        if name not in ("name", "path", "reading", "flags", "text")
    }
