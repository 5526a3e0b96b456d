"""Million steps a second for each learner, with its checks, and its share of Q-learning's speed."""

import tui_rl
from tests.benchmarks.tools import PEER_SETTINGS, best, maze
from tui_rl.learning.registry import CONTROLLERS, LEARNERS
from tui_rl.runs.run import Run

WORLDS = ((8, 0), (101, 0), (321, 0), (8, 0.2), (101, 0.2))


def measure(folder):
    yield "", *(f"{size}×{size}{', slip' * bool(slip)}" for size, slip in WORLDS)
    first = None
    cases = {name: {"algorithm": name} for name in CONTROLLERS} | {
        "monte-carlo, first visits": {"algorithm": "monte-carlo", "visits": "first"},
        "q-learning, softmax": {"explore": "softmax"},
    }
    for name, settings in cases.items():
        rates = [rate(size, slip=slip, **settings) for size, slip in WORLDS]
        first = first or rates
        yield (
            name,
            *(
                f"{own / 1e6:.3g} ({own / base:.2f})"
                for own, base in zip(rates, first, strict=True)
            ),
        )


def rate(size, **settings):
    is_slow = set(LEARNERS[settings.get("algorithm", "sarsa")].settings) - {"visits"}
    steps = 2_000_000 if is_slow else 20_000_000
    problem = tui_rl.solve(maze(size), steps=steps, **PEER_SETTINGS, **settings).problem
    return steps / best(lambda: Run(problem).advance())
