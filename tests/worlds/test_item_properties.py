"""Items, all-goals and gusts with all else that a grid has, on random ones."""

import os

import numpy as np
import pytest

from tests.worlds.item_reference import Board, Model
from tui_rl import api
from tui_rl.analysis.accuracy import reachable
from tui_rl.maps.native import read_native
from tui_rl.maps.writing import write_map
from tui_rl.support.errors import InputError

SEEDS = range(int(os.environ.get("TUI_RL_TEST_WORLDS", "80")))


def check(board, problem):
    world, space = problem.world, problem.world.space
    starts = [world.layout.cell(start) for start in world.dynamics.starts.tolist()]
    model = Model(board, problem.settings, starts)
    numbers = {space.name(state): state for state in range(space.size)}
    assert len(numbers) == space.size
    ours = {state: numbers[model.name(state)] for state in model.moves}
    assert sorted(ours.values()) == np.flatnonzero(reachable(world)).tolist()
    values = {state: float(problem.optimum.values[ours[state]]) for state in ours}
    assert model.residual(values) <= 1e-9 * max(1, -problem.settings.hole_reward)


def test_the_optimum_is_that_of_the_manuals_rules():
    refusals = []
    for seed in SEEDS:
        board = Board(seed)
        try:
            problem = api.solve(board.text, **board.settings).problem
        except InputError as error:
            refusals.append(error.cause)
            continue
        try:
            check(board, problem)
        except AssertionError, KeyError:
            pytest.fail(f"seed {seed}, {board.settings}:\n{board.text}")
    assert len(refusals) < len(SEEDS) / 3
    assert all("cannot be reached" in cause or "gamma 1" in cause for cause in refusals)


def test_our_format_holds_all_of_it():
    for seed in SEEDS[:30]:
        board = Board(seed)
        map = api.load(board.text, **board.settings)
        again = read_native(write_map(map))
        assert (again.tiles, again.settings, again.wind) == (map.tiles, map.settings, map.wind)
        assert np.array_equal(again.grid, map.grid)
