"""Synchronous sweeps of value iteration a second, against the NumPy script that a student would
write; and all of `tui_rl.plan`, which also builds the world, solves it and judges the sweeps.
"""

from functools import partial

import numpy as np
from scipy import sparse

import tui_rl
from tests.benchmarks.tools import best, maze, took
from tui_rl.solving.sweeps import Procedure, Sweeps

# Each timing adds up about so many terms.
TERMS = 200_000_000


def measure(folder):
    yield "", "States", "Sweeps a second", "NumPy", "Ratio", "`tui_rl.plan`"
    worlds = {name: tui_rl.load(name) for name in ("book-grid", "gambler", "car-rental")}
    worlds["101×101, slip 0.2"] = tui_rl.load(maze(101), slip=0.2)
    worlds["501×501"] = maze(501)
    for name, map in worlds.items():
        optimum = tui_rl.solve(map).problem.optimum
        new = partial(Sweeps, optimum.world, optimum.discount, Procedure(), optimum)
        count = min(TERMS // new().bellman.size, 20_000)
        fresh = [new() for _ in range(3)]
        ours = best(lambda fresh=fresh, count=count: fresh.pop().towards(count, past_end=True))
        script = partial(value_iteration, *arrays(optimum.world), optimum.discount, count)
        plain = best(script, 2)
        values = new().towards(count, past_end=True).values
        assert np.allclose(script(), values[optimum.world.playable])
        rates = (f"{count / seconds:,.0f}" for seconds in (ours, plain))
        whole = took(best(partial(tui_rl.plan, map), 1))
        yield name, f"{optimum.world.playable.sum():,}", *rates, f"{plain / ours:.1f}", whole


def arrays(world):
    """P has a row for each action and state. It is dense or sparse, whichever is quicker."""
    dynamics, states = world.dynamics, np.flatnonzero(world.playable)
    pairs = np.arange(dynamics.states * dynamics.actions).reshape(dynamics.shape)
    goes_on = dynamics.goes_on
    rows = np.broadcast_to(dynamics.by_outcome(pairs), goes_on.shape)[goes_on]
    entries = dynamics.chances[goes_on], (rows, dynamics.next[goes_on])
    p = sparse.csr_array(entries, (pairs.size, dynamics.states))[pairs[states].T.ravel()][:, states]
    r = world.masked(dynamics.mean(dynamics.reward))[states].T.copy()
    return (p.toarray() if len(states) < 50 or p.nnz > np.prod(p.shape) / 4 else p), r


def value_iteration(p, r, gamma, sweeps):
    values, residuals = np.zeros(r.shape[1]), []
    for _ in range(sweeps):
        new = (r + gamma * (p @ values).reshape(r.shape)).max(axis=0)
        residuals.append(np.abs(new - values).max())
        values = new
    return values
