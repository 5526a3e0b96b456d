"""Values for the settings that nobody chose, derived from the world and the learner.

The usual constants fail on large maps. docs/learners.md gives the reason for each rule.
"""

from typing import Any

from tui_rl.maps.model import Map
from tui_rl.schedules import Schedule
from tui_rl.settings import Choices, Settings
from tui_rl.text import cell_name
from tui_rl.worlds.dynamics import ENDS
from tui_rl.worlds.moves import Rules
from tui_rl.worlds.world import World, is_competition

SMALLEST_CAP = 1000
SMALLEST_BUDGET = 200_000_000


def rules_of(map: Map, chosen: Choices) -> Rules:
    step = chosen.get("step_reward", 0.0 if is_competition(map) else -1.0)
    longest_move = max((road.length for road in map.roads), default=1.0)
    dearest_tile = max(
        [-step * longest_move, *(-(tile.reward or 0) for tile in map.tiles if tile.role == 0)]
    )
    defaults = {
        "step_reward": step,
        "goal_reward": 10.0,
        "hole_reward": -min(1e12, max(100.0, map.grid.size * dearest_tile)),
        "cliff_reward": -100.0,
        "bump_reward": step * longest_move,
        "bump_ends": False,
        "slip": 0.0,
        "diagonal": False,
        "wait": False,
    }
    if chosen.get("bump_ends"):
        defaults["bump_reward"] = defaults["hole_reward"]
    return Rules(**{name: chosen.get(name, value) for name, value in defaults.items()})


def resolve(map: Map, chosen: Choices, rules: Rules, world: World, distance: int) -> Settings:
    """`distance` is the number of moves from the farthest start to a goal."""
    dynamics = world.dynamics
    reward = dynamics.reward
    best_reward = float(reward.max(where=world.playable[:, None, None], initial=-1e12))
    best_move = float(reward.max(where=dynamics.event < ENDS, initial=-1e12))
    gamma = chosen.get("gamma", 0.95 if world.competing else 1.0 if best_move < 0 else 0.99)
    optimistic = max(
        best_reward, best_move / (1 - gamma) if gamma < 1 and best_move > 0 else best_reward
    )
    initial_q = chosen.get("initial_q", 0.0 if world.competing else min(optimistic, 1e12))
    defaults: dict[str, Any] = {
        "algorithm": "q-learning",
        "gamma": gamma,
        "initial_q": initial_q,
        "ties": "first" if initial_q >= optimistic and not world.competing else "random",
        "explore": "softmax"
        if "temperature" in chosen and "epsilon" not in chosen
        else "epsilon-greedy",
        "temperature": Schedule.constant(
            max(abs(best_move), abs(best_reward) / 100, 1e-6) / 2
            if best_move
            else max(abs(best_reward), 1e-6) / 100
        ),
        "lambda_": 0.5,
        "planning_steps": 10,
        "max_steps": max(SMALLEST_CAP, 4 * dynamics.states),
        "episodes": None,
        "steps": None,
        "seed": 0,
        "start": tuple(map.junctions.get(cell) or cell_name(cell) for cell in map.starts),
        "goal": tuple(map.junctions.get(cell) or cell_name(cell) for cell in map.goals),
        "legend": (),
        "pace": None,
    }
    learning = _learning(
        chosen.get("algorithm", "q-learning"), world, distance, initial_q >= optimistic
    )
    return Settings(**defaults | learning | rules._asdict() | dict(chosen))


def _learning(algorithm: str, world: World, distance: int, optimistic: bool) -> dict[str, Any]:
    alpha = Schedule.constant(1.0)
    epsilon = Schedule.constant(
        0.3 if world.competing else min(0.1, 1 / distance) if optimistic else 0.3
    )
    if world.dynamics.has_chance:
        alpha = Schedule("inverse", 1.0, 0.0, max(100.0, 2.0 * distance), "visit")
    return {"alpha": alpha, "epsilon": epsilon}


def step_budget(world: World, settings: Settings, distance: int) -> int:
    """Where `episodes auto` gives up."""
    states = int(world.playable.sum())
    return max(SMALLEST_BUDGET, (50 if world.dynamics.has_chance else 10) * states * distance)
