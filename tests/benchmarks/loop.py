"""Million steps a second, beside the peers. `train` is the command, with checks and verdict."""

import tui_rl
from tests.benchmarks import peers
from tests.benchmarks.tools import PEER_SETTINGS, best, file_of, maze, took, trained

STEPS = 40_000_000
SIZES = (8, 101, 1001)
ROUNDS = 5
RATIOS = [("`train`", "JAX"), ("`train`", "C"), ("`train`, defaults", "C, defaults")]


def measure(folder):
    yield "", *(f"{size}×{size}" for size in SIZES)
    columns = [rates(maze(size), folder) for size in SIZES]
    for name in columns[0]:
        yield name, *(f"{column[name] / 1e6:.3g}" for column in columns)
    for ours, peer in RATIOS:
        yield f"{ours} ÷ {peer}", *(f"{column[ours] / column[peer]:.2f}" for column in columns)

    map = maze(101)
    problem, world = tui_rl.solve(map).problem, peers.tables_of(map)
    ours = best(lambda: tui_rl.train(map))
    theirs = best(
        lambda: peers.numpy_to_shortest_route(world, problem.settings, problem.shortest_steps), 1
    )
    yield (
        "To a proven shortest route: NumPy loop, `tui_rl.train`",
        "",
        f"{took(theirs)}, {took(ours)}: {theirs / ours:.0f}×",
        "",
    )


def against_c(map, settings, folder, env=()):
    """The best rate of each. They take turns, so that a busy moment favours neither."""
    world, path = peers.tables_of(map), file_of(map, folder)
    resolved = tui_rl.solve(map, **settings).problem.settings
    rounds = [
        (
            STEPS / trained(path, env=env, steps=STEPS, **settings)["train_seconds"],
            peers.c_rate(world, resolved, STEPS, folder),
        )
        for _ in range(ROUNDS)
    ]
    return [max(rates) for rates in zip(*rounds, strict=True)]


def rates(map, folder):
    world = peers.tables_of(map)
    ours, c = against_c(map, PEER_SETTINGS, folder)
    by_default, c_by_default = against_c(map, {}, folder)
    return {
        "NumPy loop": peers.numpy_rate(world),
        "JAX": peers.jax_rate(world, STEPS),
        "C": c,
        "`train`": ours,
        "`tui_rl.train`, with solving": STEPS
        / best(lambda: tui_rl.train(map, steps=STEPS, **PEER_SETTINGS)),
        "C, defaults": c_by_default,
        "`train`, defaults": by_default,
    }
