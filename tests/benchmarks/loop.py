"""Million steps a second, beside the peers. `train` is the command, with checks and verdict."""

import tui_rl
from tests.benchmarks import peers
from tests.benchmarks.tools import PEER_SETTINGS, best, file_of, maze, took, trained

STEPS = 40_000_000
SIZES = (8, 101, 1001)


def measure(folder):
    yield "", *(f"{size}×{size}" for size in SIZES)
    columns = [rates(maze(size), folder) for size in SIZES]
    for name in columns[0]:
        yield name, *(f"{column[name] / 1e6:.3g}" for column in columns)
    for peer in ("JAX", "C"):
        yield (
            f"`train` ÷ {peer}",
            *(f"{column['`train`'] / column[peer]:.2f}" for column in columns),
        )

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


def rates(map, folder):
    world, path = peers.tables_of(map), file_of(map, folder)
    seconds = min(trained(path, steps=STEPS, **PEER_SETTINGS)["train_seconds"] for _ in range(3))
    return {
        "NumPy loop": peers.numpy_rate(world),
        "JAX": peers.jax_rate(world, STEPS),
        "C": peers.c_rate(world, STEPS, folder),
        "`train`": STEPS / seconds,
        "`tui_rl.train`, with solving": STEPS
        / best(lambda: tui_rl.train(map, steps=STEPS, **PEER_SETTINGS)),
    }
