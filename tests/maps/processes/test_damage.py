"""A file in any format, however it is damaged, gives a sound process or our own error."""

import os
import random

import numpy as np
import pytest

from tests.maps.dialects.test_num_states import TEXT
from tests.maps.dialects.test_reward_matrix import NAMED, NUMBERED
from tests.maps.dialects.test_transitions import CSV
from tests.maps.processes.support import RACECAR, everything
from tests.maps.support import read
from tui_rl.maps.writing import write_map
from tui_rl.support.errors import InputError

TRIES = int(os.environ.get("TUI_RL_TEST_WORLDS", 400))
SAMPLES = {
    "transitions": [RACECAR, f'{RACECAR}[map]\ncool . "warm"\n. overheated .\n'],
    "csv": [
        CSV,
        CSV.replace(",", ";").replace(".", ","),
        "s\tnext state\treward\tdone\tsd\n0\t1.0\t1\tno\t\n1\t0\t2\tyes\t1\n",
    ],
    "numstates": [TEXT],
    "reward-matrix": NUMBERED + NAMED,
}
FRAGMENTS = [
    *" \t\n\r,;\"'#[](){}./\\-%=019e\x0c\x1f\x85\u2028\ud800²٣",
    *("", "", "nan", "inf", "1e999", "1e-320", "9" * 5000, "[map]\n", "\n[transitions]\n", "```\n"),
    *("state", "next state", "done", '""', "\n\n", "transition ", "end ", "states = 3\n", "-1"),
]


def damaged(text, rng):
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(text) + 1)
        text = text[:at] + rng.choice(FRAGMENTS) + text[at + rng.choice([0, 0, 1, 1, 4, 30, 999]) :]
    return text


@pytest.mark.parametrize("layout", SAMPLES)
def test_a_damaged_file(layout):
    rng, read_count = random.Random(0), 0
    for _ in range(TRIES):
        text = damaged(rng.choice(SAMPLES[layout]), rng)
        try:
            map = read(text, layout=rng.choice([layout, "auto"]))
        except InputError as error:
            message = str(error)
        else:
            message = "".join(map.reading.notes)
            if rows := map.transitions:
                read_count += 1
                sums = np.bincount(rows.state * len(rows.actions) + rows.action, rows.chance)
                assert np.allclose(sums[sums > 0], 1, 0, 1e-14), text
                assert rows.chance.all(), text
                assert everything(read(write_map(map))) == everything(map), text
        assert message.replace("\n", "").isprintable(), text
    assert read_count > TRIES / 50
