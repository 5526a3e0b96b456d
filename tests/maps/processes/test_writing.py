import random

import numpy as np
import pytest

from tests.maps.processes.support import RACECAR, everything
from tests.maps.support import read
from tui_rl import from_arrays, from_transitions
from tui_rl.maps.native import read_native_header
from tui_rl.maps.writing import write_header, write_map

ODD_NAMES = [
    *("a b", "a", "b", "a  b", ".", "#1", "x#", '"', 'say "hi"', "\\", '\\"', "s'", "[map]", "[b]"),
    *(
        "=1+1",
        "```",
        '"""',
        "状态",
        "\uff21",
        "0,1",
        "(0, 1)",
        "a;b",
        "anywhere",
        "state",
        "action",
    ),
    *("next", "1.0", "01", "0", "1", "numStates", "a,b,c,1,2", "[transitions]", "x=", "'''"),
]


def test_a_small_process_is_written_to_be_read_by_people():
    expected = RACECAR.replace("1/2", "0.5").replace('"cool"', '["cool"]')
    assert write_map(read(RACECAR)) == expected


@pytest.mark.parametrize("seed", range(150))
def test_a_written_process_reads_back_exactly(seed):
    rng = random.Random(seed)
    names = ODD_NAMES if seed % 3 else [str(n) for n in range(9)]
    states, actions = rng.sample(names, 6), rng.sample(names, 3)
    rows = []
    for state in states[:3]:
        for action in rng.sample(actions, 2):
            weights = [rng.random() + 0.1, *(rng.choice([0, rng.random()]) for _ in range(3))]
            for weight in weights:
                numbers = rng.choice([1, rng.gauss(0, 1e-7)]), rng.choice([0, seed % 2 / 3])
                rows.append((state, action, rng.choice(states), weight / sum(weights), *numbers))
    rng.shuffle(rows)
    keywords = {
        "states": rng.sample(states, 6),
        "actions": actions,
        "start": states[:2],
        "goal": [states[2]],
        "picture": [[states[0], None], [states[2], states[1]]],
        "title": "A [map]",
        "alpha": "inverse:1:10",
    }
    map = from_transitions(rows, **{key: keywords[key] for key in keywords if rng.random() < 0.5})
    assert everything(read(write_map(map))) == everything(map)


def test_a_large_process_keeps_a_state_that_no_row_has():
    chances = np.random.default_rng(0).random((2, 80, 80))
    chances[:, 7] = chances[:, :, 7] = 0
    chances /= chances.sum(axis=2, keepdims=True).clip(min=1)
    map = from_arrays(chances, np.arange(80))
    assert write_map(map).startswith("states = 80\n")
    assert everything(read(write_map(map))) == everything(map)


def test_the_header_alone():
    map = read(f'title = "Car"\ndescription = "Fast"\n{RACECAR}')
    assert everything(read_native_header(write_header(map), map.transitions)) == everything(map)
