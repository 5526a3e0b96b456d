"""How often the defaults end optimal on random slippery maps with holes, walls and cliffs."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import tui_rl
from tests.benchmarks.tools import SEED
from tests.helpers import drawn
from tui_rl.problems.defaults import usual_hole_reward

MAPS = 400
SHAPES = [(2, 8), (2, 13), (3, 10), (4, 4), (5, 5), (6, 6), (7, 7), (8, 8), (5, 10), (10, 10)]
SLIPS = (0.05, 0.1, 0.2, 0.2, 1 / 3, 0.5, 2 / 3)


def random_map(seed):
    draws = random.Random(seed)
    rows, cols = draws.choice(SHAPES)
    shares = [
        draws.choice(each) for each in ([0.05, 0.1, 0.2, 0.3], [0, 0.1, 0.2], [0, 0, 0, 0.05])
    ]
    cells = draws.choices("HXC.", [*shares, 1 - sum(shares)], k=rows * cols)
    start, goal = (0, -1) if draws.random() < 0.6 else draws.sample(range(len(cells)), 2)
    cells[start], cells[goal] = "S", "G"
    picture = "/".join("".join(cells[at : at + cols]) for at in range(0, len(cells), cols))
    return drawn(picture, f"slip = {draws.choice(SLIPS)}")


def outcome(seed):
    try:
        result = tui_rl.train(random_map(seed))
    except tui_rl.InputError:
        return None
    usual = usual_hole_reward(result.run.problem.map, {})
    return result.settings.hole_reward < usual, result.optimal


def measure(folder):
    yield "", "Maps", "Q-learning ends optimal"
    with ThreadPoolExecutor(2) as threads:
        counts = Counter(threads.map(outcome, range(SEED, SEED + MAPS)))
    for lowered, name in ((False, "The usual hole is enough"), (True, "The hole is lowered")):
        yield name, str(counts[lowered, True] + counts[lowered, False]), str(counts[lowered, True])
