import numpy as np
import pytest
from scipy import sparse

import tui_rl
from tests.maps.processes.support import rows_of
from tui_rl import InputError, from_arrays

# A forest that is left to grow, or cut.
P = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3])
R = np.array([[0, 0], [0, 1], [4, 2]])
FULL_R = np.repeat(R.T[:, :, None], 3, axis=2)
ROWS = [
    (str(s), str(a), str(t), P[a, s, t], R[s, a]) for s, a, t in np.argwhere(P.transpose(1, 0, 2))
]


def of_objects(matrices):
    array = np.empty(len(matrices), object)
    array[:] = [sparse.csr_matrix(each) for each in matrices]
    return array


@pytest.mark.parametrize(
    "form",
    [
        np.asarray,
        np.asfortranarray,
        np.ndarray.tolist,
        sparse.coo_array,
        of_objects,
        lambda stack: [sparse.csc_array(each) for each in stack],
        lambda stack: (sparse.lil_matrix(stack[0]), stack[1]),
    ],
)
def test_every_form_gives_the_same_rows(form):
    for chances, rewards in (form(P), R), (form(P), form(FULL_R)), (P, form(FULL_R)):
        assert rows_of(from_arrays(chances, rewards)) == ROWS


def test_the_values_are_those_of_the_linear_system():
    expected = np.linalg.solve(np.eye(3) - 0.9 * P[0], R[:, 0])
    solution = tui_rl.solve(from_arrays(P, sparse.csr_array(R), gamma=0.9))
    assert solution.problem.optimum.values == pytest.approx(expected)


def test_a_reward_by_state_is_paid_on_leaving_it():
    assert {(row[0], row[4]) for row in rows_of(from_arrays(P, [5, 6, 7]))} == {
        ("0", 5), ("1", 6), ("2", 7)
    }  # fmt: skip


@pytest.mark.parametrize("rewards", [R[:, 0], R[:, :1], FULL_R[0]])
def test_one_matrix_is_one_action(rewards):
    assert rows_of(from_arrays(sparse.csr_array(P[0]), rewards)) == [r for r in ROWS if r[1] == "0"]


def test_square_arrays_say_how_they_were_read():
    map = from_arrays([[[0, 1], [1, 0]], [[1, 0], [1, 0]]], [[1, 2], [3, 4]])
    assert [row[4] for row in rows_of(map)] == [1, 2, 3, 4]
    assert "P[action, state, next] and R[state, action]" in map.reading.notes[0]


def test_only_an_absorbing_state_that_pays_nothing_ends_the_episode():
    chances = np.array([[[0, 0.5, 0.5], [0, 1, 0], [0, 0, 1]], [[0, 0, 0], [0, 1, 0], [0, 0, 1]]])
    map = from_arrays(chances, [1, 0, 2], states=["on", "off", "rich"], actions=["go", "stop"])
    assert map.transitions.playable.tolist() == [True, False, True]
    assert ("on", "stop") not in {row[:2] for row in rows_of(map)}
    assert map.reading.notes[0].endswith("ends the episode: off")


@pytest.mark.parametrize(
    ("chances", "rewards", "message"),
    [
        (P.transpose(1, 0, 2), R, "use P.transpose(1, 0, 2)"),
        (P.transpose(1, 2, 0), R, "use P.transpose(2, 0, 1)"),
        (P, R.T, "use R.T"),
        (P, 1, "it must be (3, 2), (3,) or (2, 3, 3)"),
        (P[0, 0], R, "P has the shape (3,)"),
        ([], R, "P has the shape (0,)"),
        ([[[1], [1, 0]]], R, "P must be an array of real numbers"),
        (P * 1j, R, "P must be an array of real numbers"),
        ([sparse.eye(2), sparse.eye(3)], R, "must all have one shape"),
        (P * 0, R, "every chance in P is 0"),
        (P * 0.9, R, "P[0, 0]: the chances of action 0 in state 0 sum to 0.9"),
        (np.where(P == 0.9, np.nan, P), R, "P[0, 0, 1]: the chance is nan"),
        (P, np.where(R == 4, np.inf, R), "R[2, 0]: the reward is inf"),
        (P, np.where(R == 4, -np.inf, R), "make all its chances 0"),
        (P.transpose(0, 2, 1), R, "it may need transposing"),
        ([sparse.eye(5000)] * 4000, R, "too many together"),
    ],
)
def test_refusals(chances, rewards, message):
    with pytest.raises(InputError) as caught:
        from_arrays(chances, rewards)
    assert message in str(caught.value)
