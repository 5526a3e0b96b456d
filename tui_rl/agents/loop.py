"""The training loop for the user's class: act, move, learn. It is Python, since their code is."""

from dataclasses import dataclass
from functools import partial
from operator import index
from typing import Any, NamedTuple

import numpy as np

from tui_rl.agents.checking import Seen, check_update, waits_for_next_action
from tui_rl.agents.faults import FaultError, describe_exception, fault
from tui_rl.agents.moves import Moves, luck
from tui_rl.agents.tables import checked_table
from tui_rl.analysis.findings import Finding
from tui_rl.learning.parameters import Parameters
from tui_rl.learning.position import NOTHING, LastUpdate, Limits, Position
from tui_rl.learning.schedules import PER_EPISODE, PER_STEP, PER_VISIT, as_dict, level
from tui_rl.problems.problem import Problem
from tui_rl.support.arrays import LARGEST_VALUE
from tui_rl.support.text import shortened
from tui_rl.worlds.dynamics import ENDS, GOAL, Flags

STEPS_AT_ONCE = 4096


class AgentWorld(NamedTuple):
    """All that the agent is told of the world. `allowed` is by state and action."""

    states: int
    actions: int
    allowed: Flags
    rows: int
    cols: int


@dataclass
class AgentSettings:
    """The values in force. The loop keeps them up to date."""

    alpha: float
    epsilon: float
    gamma: float
    initial_q: float

    def __setattr__(self, name: str, value: float) -> None:
        if hasattr(self, name):
            raise AttributeError(
                f"settings.{name} is set by the run, which would overwrite yours. "
                "Keep your own in the agent, or give a schedule among the settings."
            )
        object.__setattr__(self, name, value)


class Stretch(NamedTuple):
    """What one call of the loop has done. `episodes` has each one's return, steps and ε."""

    position: Position
    last_update: LastUpdate | None
    episodes: list[tuple[float, int, float]]
    noticed: bool
    fault: Finding | None


class AgentLoop:
    """It changes nothing of the run's, so a call that never returns can be left behind."""

    def __init__(self, problem: Problem, visits: np.ndarray, alpha: float, epsilon: float) -> None:
        world, initial_q = problem.world, problem.settings.initial_q
        self.visits = visits.copy()
        self.agent: Any = None
        self.rng = np.random.default_rng(problem.settings.seed)
        self.settings = AgentSettings(alpha, epsilon, problem.optimum.discount, float(initial_q))
        allowed = np.ones(visits.shape, bool) if world.allowed is None else world.allowed.copy()
        self.world = AgentWorld(
            len(allowed), allowed.shape[1], allowed, problem.map.rows, problem.map.cols
        )
        self._moves = Moves(problem)
        # Under SARSA, the update that waits for the next action to be known.
        self._unchecked: Seen | None = None

    def make_agent(self, code: type) -> None:
        try:
            self.agent = code(self.world, self.settings, self.rng)
        except (Exception, SystemExit) as error:
            raise fault(0, describe_exception(error)) from error
        checked_table(self.agent, self._moves.world, 0)

    def train(
        self, problem: Problem, parameters: Parameters, at: Position, limits: Limits
    ) -> Stretch:
        if self._moves.world is not problem.world:
            self._moves, self._unchecked = Moves(problem), None
        assert problem.author
        agent, settings, rule = self.agent, self.settings, problem.author.check
        put = partial(object.__setattr__, settings)
        act, learn, known, load = agent.act, agent.learn, self._moves.known, self._moves.load
        is_ragged, sample = bool(problem.world.dynamics.ragged), self._moves.sample
        alphas, epsilons = (
            as_dict(parameters[0][name].item()) for name in ("alpha", "exploration")
        )
        clocks = {each["clock"] for each in (alphas, epsilons) if each["settles_at"] > 0}
        by_episode, by_step, by_visit = (c in clocks for c in (PER_EPISODE, PER_STEP, PER_VISIT))
        visits, actions = self.visits.reshape(-1).data, self.world.actions
        last_length, gamma = problem.settings.max_steps - 1, problem.optimum.discount
        lowest, highest = -LARGEST_VALUE, LARGEST_VALUE
        flip = -1.0 if gamma < 0 else 1.0
        step_limit, episode_limit, goal_limit, watched, _ = limits
        is_watchful, last_step = bool(rule) or by_step or watched != NOTHING, step_limit - 1
        steps, episodes, goals, length, total, state, *_ = at
        finished: list[tuple[float, int, float]] = []
        latest: tuple[Any, ...] | None = None
        noticed, problem_found = False, None

        def tick() -> None:
            for name, each in (("alpha", alphas), ("epsilon", epsilons)):
                put(name, level(each, episodes if each["clock"] == PER_EPISODE else steps))

        tick()
        try:
            while steps < step_limit and episodes < episode_limit and goals < goal_limit:
                count = min(step_limit - steps, STEPS_AT_ONCE)
                for draw, next_start in luck(problem, steps, count):
                    chosen = act(state)
                    try:
                        action = index(chosen)
                    except TypeError:
                        action = -1
                    entry = state * actions + action
                    if not (0 <= action < actions and (outcomes := known[entry] or load(entry))):
                        raise self._illegal(steps + 1, state, chosen)
                    if is_ragged:
                        outcome, reward, next_state, event = sample(outcomes, draw)
                    else:
                        for bound, outcome, reward, next_state, event in outcomes:  # noqa: B007
                            if draw < bound:
                                break
                    terminated = event >= ENDS
                    truncated = length >= last_length and not terminated
                    if by_visit:
                        put("alpha", level(alphas, visits[entry]))
                    # Most steps need none of what follows this test, and it would cost a tenth.
                    is_special = terminated or truncated or is_watchful or steps == last_step
                    if is_special:
                        old = agent.q.item(entry)
                    if rule:
                        move = (steps + 1, state, action, reward, next_state, terminated, truncated)
                        seen = self._learn_watched(move, rule)
                    else:
                        learn(state, action, reward, next_state, terminated, truncated)
                    if not lowest < (new := agent.q.item(entry)) < highest:
                        checked_table(agent, problem.world, steps + 1)
                    visits[entry] += 1
                    steps += 1
                    total += flip * reward if length & 1 else reward
                    length += 1
                    if not is_special:
                        state = next_state
                        continue
                    latest = (state, action, outcome, next_state, event, reward, old, new, total)
                    noticed, state = state == watched, next_state
                    if terminated or truncated:
                        finished.append((total, length, settings.epsilon))
                        episodes, goals = episodes + 1, goals + (event == GOAL)
                        state, length, total = next_start, 0, 0.0
                    if rule:
                        self._check(seen, rule)
                    if by_step or (by_episode and not length):
                        tick()
                    if noticed or episodes >= episode_limit or goals >= goal_limit:
                        step_limit = steps
                        break
        except (Exception, SystemExit) as error:
            problem_found = self._finding(error, steps + 1)
        position = Position(steps, episodes, goals, length, total, state)
        update = _last_update(latest, not length, gamma) if latest else None
        return Stretch(position, update, finished, noticed, problem_found)

    def _learn_watched(self, move: tuple[Any, ...], rule: str) -> Seen:
        """Calls `learn`, and notes the table before and after."""
        _, state, action, _, next_state, *_ = move
        if waiting := self._unchecked:
            self._unchecked = None
            check_update(waiting, rule, action, self._moves.world)
        settings, row, next_row = self.settings, self._row(state), self._row(next_state)
        levels = (settings.alpha, settings.gamma, settings.epsilon)
        everything = self.agent.q[next_state].tolist()
        self.agent.learn(*move[1:])
        q = self.agent.q
        after = (q.item(state, action), self._row(next_state) != next_row, np.finfo(q.dtype).eps)
        return Seen._make((*move, *levels, row, next_row, everything, *after))

    def _check(self, seen: Seen, rule: str) -> None:
        if waits_for_next_action(seen, rule):
            self._unchecked = seen
        else:
            check_update(seen, rule, None, self._moves.world)

    def _row(self, state: int) -> dict[int, float]:
        values, allows = self.agent.q[state].tolist(), self._moves.world.allows
        return {action: value for action, value in enumerate(values) if allows(state, action)}

    def _illegal(self, step: int, state: int, chosen: object) -> FaultError:
        world = self._moves.world
        legal = [each for each in range(self.world.actions) if world.allows(state, each)]
        chosen = chosen.item() if isinstance(chosen, np.generic) else chosen
        shown = shortened(repr(chosen), 40)
        listed = shortened(", ".join(map(str, legal)), 60)
        if isinstance(chosen, int) and 0 <= chosen < self.world.actions:
            return fault(
                step,
                f"act returned {shown} in the state {world.space.name(state)}, where that action, "
                f"{world.actions[chosen].name}, is not allowed. world.allowed[{state}] is true "
                f"only for {listed}.",
            )
        return fault(
            step,
            f"act returned {shown} in the state {world.space.name(state)}. It must return a whole "
            f"number, one of {listed}.",
        )

    def _finding(self, error: BaseException, step: int) -> Finding:
        if isinstance(error, FaultError):
            return error.finding
        try:
            # A table of the wrong kind is the cause of whatever then fails on it.
            checked_table(self.agent, self._moves.world, step)
        except FaultError as cause:
            return cause.finding
        return fault(step, describe_exception(error)).finding


def _last_update(latest: tuple[Any, ...], is_last: bool, gamma: float) -> LastUpdate:
    """How the agent chose and what it aimed at are its own secrets."""
    state, action, outcome, next_state, event, reward, old, new, total = latest
    discount = 0.0 if event >= ENDS else gamma
    move = (state, action, outcome, next_state, 0, event, False, False, is_last)
    return LastUpdate(*move, reward, discount, 0.0, 0.0, 0.0, old, new, total)
