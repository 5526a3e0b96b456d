import numpy as np
import pytest

from tests.maps.processes.support import RACECAR, RACECAR_ROWS, everything, named, rows_of
from tests.maps.support import read
from tui_rl import InputError, from_transitions


def test_rows_make_the_same_map_as_a_file():
    map = from_transitions(iter(RACECAR_ROWS), gamma=0.9, start="cool")
    assert everything(map) == everything(read(RACECAR))


def test_any_value_is_a_name():
    rows = [((0, np.int64(1)), True, 2.0, "1/2", 1), [(0, 1), True, "2", 0.5, 1, None]]
    map = from_transitions(rows, start=(0, 1), picture=[[None, (0, 1), 2]])
    assert rows_of(map) == [("(0, 1)", "True", "2", 1, 1)]
    assert (named(map, "starts"), map.transitions.places.tolist()) == (["(0, 1)"], [[-1, 0, 1]])


def test_an_array_of_rows():
    map = from_transitions(np.array([[1, 0, 0, 0.25, 3], [1, 0, 1, 0.75, 0]]))
    assert rows_of(map) == [("1", "0", "0", 0.25, 3), ("1", "0", "1", 0.75, 0)]


@pytest.mark.parametrize(
    ("rows", "keywords", "message"),
    [
        ([], {}, "there are no rows"),
        (None, {}, "rows must be a list of tuples"),
        ({0: {0: []}}, {}, "rows must be a list of tuples"),
        (["state", "action"], {}, "rows[0]: a row must be a tuple"),
        ([*RACECAR_ROWS, ("a", "b", "c", 1)], {}, "rows[6]: this row has 4 fields"),
        ([*RACECAR_ROWS, ([0], "b", "c", 1, 0)], {}, "rows[6]: a name must be text"),
        ([("a", "b", "c", None, 0)], {}, "rows[0]: the chance is 'None'"),
        ([("a", "b", "c", 1, 10**400)], {}, "rows[0]: the reward is"),
        (RACECAR_ROWS[:2], {}, "rows[1]: the chances of action fast in state cool sum to 0.5"),
        (RACECAR_ROWS, {"start": "col"}, "Did you mean cool?"),
        (RACECAR_ROWS, {"gama": 1}, "Did you mean gamma?"),
        (RACECAR_ROWS, {"goal": ["cool", "warm"]}, "nowhere to start"),
        (RACECAR_ROWS, {"states": "cool"}, "states: must be a list"),
        (RACECAR_ROWS, {"picture": ["cool warm"]}, "picture must be a list of rows"),
        (RACECAR_ROWS, {"picture": [["cool", "hot"]]}, "picture[0][1]: 'hot' is not a state"),
        (RACECAR_ROWS, {"picture": []}, "the picture has no state"),
    ],
)
def test_refusals(rows, keywords, message):
    with pytest.raises(InputError) as caught:
        from_transitions(rows, **keywords)
    assert message in str(caught.value)
