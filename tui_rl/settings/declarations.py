"""Every setting, declared once: as a flag, a map's key, a keyword in Python and a field in the app.

A setting that is left out gets its value from `tui_rl.problems.defaults`.
"""

# The helpers below return `dataclasses.field`, so no default is shared between instances.
# ruff: noqa: RUF009

from dataclasses import dataclass, field, fields
from enum import Enum
from typing import Any, NamedTuple

from tui_rl.settings import parsers
from tui_rl.settings.parsers import Parser, real, reward, schedule, switch, whole
from tui_rl.settings.schedules import Schedule

ALGORITHMS = {
    "q-learning": "Q-learning",
    "sarsa": "SARSA",
    "expected-sarsa": "Expected SARSA",
    "double-q": "Double Q",
    "sarsa-lambda": "SARSA(λ)",
    "q-lambda": "Q(λ)",
    "dyna-q": "Dyna-Q",
    "prioritized-sweeping": "Prioritized sweeping",
    "monte-carlo": "Monte Carlo",
}

LARGEST_CAP = 4 * 10**9


class Scope(Enum):
    """What it takes for a change to have its effect."""

    READING = "the file is read again"
    WORLD = "the world is built again"
    RESTART = "training starts again"
    LIVE = "training goes on"
    DISPLAY = "nothing"


class Setting(NamedTuple):
    parse: Parser
    scope: Scope
    metavar: str
    help: str
    options: tuple[str, ...] = ()


def _declare(parse: Parser, scope: Scope, metavar: str, help: str) -> Any:
    return field(metadata={"setting": Setting(parse, scope, metavar, help)})


def _choice(options: tuple[str, ...], scope: Scope, help: str) -> Any:
    setting = Setting(parsers.one_of(options), scope, "NAME", help, options)
    return field(metadata={"setting": setting})


def _reward(help: str) -> Any:
    return _declare(reward, Scope.WORLD, "X", help)


def _switch(help: str) -> Any:
    return field(metadata={"setting": Setting(switch, Scope.WORLD, "", help, ("false", "true"))})


@dataclass(frozen=True)
class Settings:
    """The values in force in one run."""

    algorithm: str = _choice(tuple(ALGORITHMS), Scope.RESTART, "The learner.")
    alpha: Schedule = _declare(
        schedule(1, per_visit=True), Scope.LIVE, "SCHEDULE", "Step size: a number or a schedule."
    )
    gamma: float = _declare(real(0, 1), Scope.WORLD, "X", "Discount, from 0 to 1.")
    epsilon: Schedule = _declare(
        schedule(1, may_be_zero=True),
        Scope.LIVE,
        "SCHEDULE",
        "Chance of exploring: 0.1, exp:START:FLOOR:FACTOR, linear:START:END:COUNT or "
        "inverse:START:HALF_LIFE, per episode or with /step.",
    )
    episodes: int | None = _declare(
        whole(0, word="auto"),
        Scope.LIVE,
        "N",
        "Train this many episodes; auto trains until the greedy policy is optimal.",
    )
    steps: int | None = _declare(
        whole(0, word="auto"), Scope.LIVE, "N", "Train this many steps, or auto."
    )
    seed: int = _declare(whole(0), Scope.RESTART, "N", "The same seed gives the same run.")
    explore: str = _choice(("epsilon-greedy", "softmax"), Scope.RESTART, "How to explore.")
    temperature: Schedule = _declare(
        schedule(1e12), Scope.LIVE, "SCHEDULE", "For softmax: higher explores more."
    )
    initial_q: float = _declare(reward, Scope.RESTART, "X", "The value that every entry starts at.")
    ties: str = _choice(("first", "random"), Scope.LIVE, "Which of equal actions training takes.")
    lambda_: float = _declare(real(0, 1), Scope.LIVE, "X", "Decay of eligibility traces.")
    planning_steps: int = _declare(
        whole(0, 100_000), Scope.LIVE, "N", "Updates from the model after each real step."
    )
    max_steps: int = _declare(
        whole(1, LARGEST_CAP), Scope.RESTART, "N", "Cut an episode short at this length."
    )
    step_reward: float = _reward("Paid for a move; on roads, for each unit of length.")
    goal_reward: float = _reward("Paid on entering a goal.")
    hole_reward: float = _reward("Paid on entering a hole.")
    cliff_reward: float = _reward("Paid on stepping off a cliff.")
    bump_reward: float = _reward("Paid for a move into a wall, or with no road.")
    bump_ends: bool = _switch("A bump ends the episode.")
    slip: float = _declare(real(0, 1), Scope.WORLD, "P", "Chance of moving sideways.")
    diagonal: bool = _switch("Add four diagonal moves.")
    wait: bool = _switch("Add an action that stays put.")
    start: tuple[str, ...] = _declare(
        parsers.places, Scope.READING, "ROW,COL", "Replaces the picture's starts. Repeatable."
    )
    goal: tuple[str, ...] = _declare(
        parsers.places, Scope.READING, "ROW,COL", "Replaces the picture's goals. Repeatable."
    )
    legend: tuple[tuple[str, str], ...] = _declare(
        parsers.legend, Scope.READING, "ROLES", "What symbols mean: wall=0,floor=1."
    )
    pace: float | None = _declare(parsers.pace, Scope.DISPLAY, "N", "Steps a second, or max.")

    @property
    def exploration(self) -> Schedule:
        return self.temperature if self.explore == "softmax" else self.epsilon


SETTINGS: dict[str, Setting] = {each.name: each.metadata["setting"] for each in fields(Settings)}
LENGTHS = ("episodes", "steps")
