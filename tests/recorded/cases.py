"""Every learner on every kind of world, with what it came to in `results.json`.

`python -m tests.recorded.cases` records them again. Do that only to add a case, or to mend a
result that was wrong: saved runs must go on as they would have.
"""

import hashlib
import json
from pathlib import Path

import tui_rl
from tests.helpers import drawn
from tui_rl.jit.kernels import compiling, interpreting
from tui_rl.learning.registry import CONTROLLERS, PREDICTORS

RESULTS = Path(__file__).with_name("results.json")
STEPS = 20_000
PRIZES = '[cells]\nT = { teleport = "2,0" }\n"$" = { reward = 3, ends = true }'
WORLDS = {
    "maze": ("dyna-maze", {}),
    "softmax": ("tutorial-5x5", {"explore": "softmax"}),
    "schedules": (
        "tutorial-5x5",
        {"alpha": "linear:0.9:0.1:900/step", "epsilon": "exp:1:0.1:0.99", "start": "4,0 2,2"},
    ),
    "free moves": ("two-pits", {}),
    "slip": ("four-by-three", {}),
    "holes and slip": (drawn("S..H/.H../...G"), {"slip": 0.2}),
    "cliff": ("cliff-walking", {}),
    "wind": ("windy", {}),
    "diagonal": ("windy", {"diagonal": True}),
    "teleport": (drawn("S.T.$/XX.XX/....G", PRIZES), {}),
    "roads": ("motorbike", {}),
    "patrols": ("patrol", {"wait": False}),
    "team": ("team", {}),
    "chase": ("chase", {}),
    "gymnasium lake": ("gym:FrozenLake-v1", {}),
    "gymnasium taxi": ("gym:Taxi-v4", {}),
}
CASES = [(world, name) for world in WORLDS for name in CONTROLLERS]
# These run briefly, in the interpreter, since each would compile a loop of its own.
INTERPRETED = {
    "process": ("recycling-robot", {}),
    "many actions": ("gambler", {}),
    "continuing": ("gridworld", {}),
    "prediction": ("small-gridworld", {"policy": "random"}),
}
CASES += [
    (world, name)
    for world, (_, settings) in INTERPRETED.items()
    for name in (PREDICTORS if "policy" in settings else CONTROLLERS)
]
WORLDS |= {"first visits": ("four-by-three", {"visits": "first"})}
INTERPRETED |= {
    "first visits, prediction": ("random-walk", {"visits": "first", "policy": "random"})
}
CASES += [("first visits", "monte-carlo"), ("first visits, prediction", "monte-carlo")]


def digest(*arrays):
    return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()[:16]


def outcome(world, algorithm, steps=STEPS):
    map, settings = (WORLDS | INTERPRETED)[world]
    with interpreting() if world in INTERPRETED else compiling():
        steps = 150 if world in INTERPRETED else steps
        result = tui_rl.train(map, algorithm=algorithm, steps=steps, seed=7, **settings)
    report = result.report()
    return {
        "tables": digest(result.q, result.visits),
        "history": digest(result.returns, result.lengths, result.epsilons),
        "checks": "".join(str(int(check.optimal)) for check in result.run.checks),
        "verdict": repr(result),
        "findings": [found.message for found in result.findings],
        "values": [report.get(key) for key in ("greedy_value", "optimal_value", "regret")],
        "defaults": " ".join(
            str(report["settings"].get(key))
            for key in ("alpha", "epsilon", "temperature", "initial-q", "ties", "max-steps")
        ),
        "budget": result.run.problem.budget,
    }


if __name__ == "__main__":
    lines = (
        f"{json.dumps(': '.join(case))}: {json.dumps(outcome(*case), ensure_ascii=False)}"
        for case in CASES
    )
    RESULTS.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
