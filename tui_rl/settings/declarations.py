"""Every setting, declared once: as a flag, a map's key, a keyword in Python and a field in the app.

A run that was saved before a setting existed gets its `default`, so a new setting needs one, and it
must be the value under which such a run goes on as it would have. A new run gets it too, unless
`tui_rl.problems.defaults` derives a value from the world.
"""

# The helpers below return `dataclasses.field`, so no default is shared between instances.
# ruff: noqa: RUF009

from dataclasses import MISSING, dataclass, field, fields
from enum import Enum
from typing import Any, NamedTuple

from tui_rl.settings import parsers
from tui_rl.settings.algorithms import ALGORITHMS, DEFAULT_ALGORITHM
from tui_rl.settings.layouts import GUESS, LAYOUT_NAMES
from tui_rl.settings.parsers import Parser, real, reward, schedule, switch, whole
from tui_rl.settings.schedules import Schedule

LARGEST_CAP = 4 * 10**9


class Scope(Enum):
    """What it takes for a change to have its effect."""

    READING = "the file is read again"
    WORLD = "the world is built again"
    RESTART = "training starts again"
    LIVE = "training goes on"
    DISPLAY = "nothing"


class Group(Enum):
    """The heading under which users look for a setting."""

    LEARNER = "Learner"
    EXPLORING = "Exploring"
    RUN = "Run"
    REWARDS = "Rewards"
    MOVES = "Moves"
    MAP = "Map"


class Setting(NamedTuple):
    group: Group
    parse: Parser
    scope: Scope
    metavar: str
    help: str
    options: tuple[str, ...] = ()


def _declare(
    group: Group, parse: Parser, scope: Scope, metavar: str, help: str, default: Any = MISSING
) -> Any:
    return field(default=default, metadata={"setting": Setting(group, parse, scope, metavar, help)})


def _choice(
    group: Group, options: tuple[str, ...], scope: Scope, help: str, default: Any = MISSING
) -> Any:
    setting = Setting(group, parsers.one_of(options), scope, "NAME", help, options)
    return field(default=default, metadata={"setting": setting})


def _reward(help: str, default: Any = MISSING) -> Any:
    return _declare(Group.REWARDS, reward, Scope.WORLD, "X", help, default)


def _switch(help: str) -> Any:
    setting = Setting(Group.MOVES, switch, Scope.WORLD, "", help, ("false", "true"))
    return field(default=False, metadata={"setting": setting})


def _length(help: str) -> Any:
    return _declare(Group.RUN, whole(0, word="auto"), Scope.LIVE, "N", help, default=None)


def _reading(parse: Parser, metavar: str, help: str, default: Any = MISSING) -> Any:
    return _declare(Group.MAP, parse, Scope.READING, metavar, help, default)


@dataclass(frozen=True, kw_only=True)
class Hyperparameters:
    """The settings of learning."""

    algorithm: str = _choice(
        Group.LEARNER, ALGORITHMS, Scope.RESTART, "The rule that updates Q.", DEFAULT_ALGORITHM
    )
    alpha: Schedule = _declare(
        Group.LEARNER,
        schedule(1, per_visit=True),
        Scope.LIVE,
        "SCHEDULE",
        "The step size α: how far an update moves Q towards its target. A number up to 1, or a "
        "schedule as for epsilon.",
    )
    gamma: float = _declare(
        Group.LEARNER,
        real(0, 1),
        Scope.WORLD,
        "X",
        "The discount γ, from 0 to 1: what a reward is worth if it comes one step later.",
    )
    epsilon: Schedule = _declare(
        Group.EXPLORING,
        schedule(1, may_be_zero=True),
        Scope.LIVE,
        "SCHEDULE",
        "The chance ε of a random action. A number such as 0.1, or a schedule: "
        "exp:START:FLOOR:FACTOR, linear:START:END:COUNT or inverse:START:HALF_LIFE, per episode "
        "or with /step.",
    )
    episodes: int | None = _length(
        "Train this many episodes; auto trains until the greedy policy is optimal."
    )
    steps: int | None = _length("Train this many steps, or auto.")
    seed: int = _declare(
        Group.RUN, whole(0), Scope.RESTART, "N", "The same seed gives the same run.", default=0
    )
    explore: str = _choice(
        Group.EXPLORING,
        ("epsilon-greedy", "softmax"),
        Scope.RESTART,
        "How to explore: now and then at random, or in proportion to exp(Q/temperature).",
    )
    temperature: Schedule = _declare(
        Group.EXPLORING,
        schedule(1e12),
        Scope.LIVE,
        "SCHEDULE",
        "For softmax: higher explores more.",
    )
    initial_q: float = _declare(
        Group.EXPLORING,
        reward,
        Scope.RESTART,
        "X",
        "The value that every entry of Q starts at. A high one makes untried actions look good.",
    )
    ties: str = _choice(
        Group.EXPLORING, ("first", "random"), Scope.LIVE, "Which of equal actions training takes."
    )
    lambda_: float = _declare(
        Group.LEARNER,
        real(0, 1),
        Scope.LIVE,
        "X",
        "The decay λ of eligibility traces: higher passes an error further back.",
        default=0.5,
    )
    planning_steps: int = _declare(
        Group.LEARNER,
        whole(0, 100_000),
        Scope.LIVE,
        "N",
        "Updates from the model after each real step.",
        default=10,
    )
    kappa: float = _declare(
        Group.LEARNER,
        real(0, parsers.LARGEST_REWARD),
        Scope.LIVE,
        "X",
        "The weight κ of Dyna-Q+'s bonus: planning adds κ √τ for a move last tried τ steps ago.",
        default=0.0,
    )
    n_steps: int = _declare(
        Group.LEARNER,
        whole(1, 100_000),
        Scope.RESTART,
        "N",
        "How many rewards an n-step target adds up before it uses an estimate.",
        default=4,
    )
    visits: str = _choice(
        Group.LEARNER,
        ("every", "first"),
        Scope.RESTART,
        "Which visits of an episode Monte Carlo learns from: every one, or each entry's first.",
        "every",
    )
    max_steps: int = _declare(
        Group.RUN, whole(1, LARGEST_CAP), Scope.RESTART, "N", "Cut an episode short at this length."
    )

    @property
    def exploration(self) -> Schedule:
        return self.temperature if self.explore == "softmax" else self.epsilon


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The settings that shape a world."""

    step_reward: float = _reward("Paid for a move; on roads, for each unit of length.")
    goal_reward: float = _reward("Paid on entering a goal.", default=10.0)
    hole_reward: float = _reward("Paid on entering a hole, or on meeting a patrol.")
    cliff_reward: float = _reward("Paid on stepping off a cliff.", default=-100.0)
    bump_reward: float = _reward("Paid for a move into a wall, or with no road.")
    bump_ends: bool = _switch("A bump ends the episode.")
    slip: float = _declare(
        Group.MOVES, real(0, 1), Scope.WORLD, "P", "The chance of moving sideways.", default=0.0
    )
    diagonal: bool = _switch("Add four diagonal moves.")
    wait: bool = _switch("Add an action that stays put.")
    gusts: bool = _switch("Wind is one weaker or one stronger, each a third of the time.")
    all_goals: bool = _switch("An episode ends once every goal has been visited. Each pays once.")
    continuing: bool = _switch("The world needs no goal, and an episode is max-steps long.")
    rewards_on: str = _choice(
        Group.REWARDS,
        ("entering", "leaving"),
        Scope.WORLD,
        "When a cell's reward, teleport or ending comes: with the move into it, or with the action "
        "taken in it.",
        "entering",
    )


@dataclass(frozen=True, kw_only=True)
class Settings(Rules, Hyperparameters):
    """The values in force in one run."""

    start: tuple[str, ...] = _reading(
        parsers.places,
        "ROW,COL",
        "One or more cells or named states to start in, in place of the map's own; or anywhere.",
    )
    goal: tuple[str, ...] = _reading(
        parsers.places, "ROW,COL", "One or more goals, or named states that end an episode."
    )
    legend: tuple[tuple[str, str], ...] = _reading(
        parsers.legend, "ROLES", "What the file's symbols mean: wall=0,floor=1.", default=()
    )
    layout: str = _choice(
        Group.MAP,
        LAYOUT_NAMES,
        Scope.READING,
        "The file's dialect, which skips the guessing.",
        GUESS,
    )
    pace: float | None = _declare(
        Group.RUN, parsers.pace, Scope.DISPLAY, "N", "Steps a second, or max.", default=None
    )


SETTINGS: dict[str, Setting] = {each.name: each.metadata["setting"] for each in fields(Settings)}
RULES = tuple(each.name for each in fields(Rules))
LENGTHS = ("episodes", "steps")


def lets_run_go_on(changed: set[str], is_over: bool) -> bool:
    """A run that is over goes on only if its length is among the settings that have changed."""
    is_live = all(SETTINGS[name].scope == Scope.LIVE for name in changed)
    return is_live and (not is_over or not changed.isdisjoint(LENGTHS))
