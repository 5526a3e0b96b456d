"""How a table was trained, where its own numbers show it."""

import numpy as np

from tui_rl.analysis.accuracy import starting_value
from tui_rl.analysis.equations import SAME, SPARE_EQUATIONS, Equations, round_figures
from tui_rl.analysis.findings import Finding, finding
from tui_rl.problems.problem import Problem
from tui_rl.settings.choices import in_words
from tui_rl.support.text import apart, number
from tui_rl.worlds.dynamics import ENDS, Floats, Indices

NAMED_STATES = 6
AVOIDED = ("hole_reward", "cliff_reward", "bump_reward")
# Of the ordinary moves, the share that must have converged before the avoided ones are believed.
SETTLED = 0.9
USUAL_GAMMAS = {n / 20 for n in range(1, 21)} | {0.96, 0.97, 0.975, 0.98, 0.99, 0.995, 0.999}


def explain_numbers(route: Equations, q: Floats | None) -> list[Finding]:
    """`route` is for the greedy policy. A table of state values has no `q`."""
    if not route.can_tell or route.problem.world.competing:
        return []
    settings: dict[str, float] = {}
    if not (route.hold or _is_rounded_optimum(route)):
        if found := _ending_bootstrapped(route) or _on_policy_values(route, q):
            return [found]
        if not (settings := route.other_settings()):
            return []
    if not route.problem.world.has_goal:
        # Values that are still growing can be those of an odd γ, and after one sweep, of γ 0.
        gamma = settings.get("gamma", 0)
        is_exact = gamma > 0 and route.explained_by(route.change_with(settings), closely=True)
        is_clear = gamma in USUAL_GAMMAS or (is_exact and gamma == round(gamma, 2))
        return _other_settings(route.problem, settings if is_clear else {})
    if q is not None:
        table = Equations.of_entries(route.problem, route.values, q)
        if set(settings) == {"goal_reward"} and not _holds_off_the_route(route, table, settings):
            return []
        settings |= _avoided_rewards(route, table, settings)
    return _other_settings(route.problem, settings)


def untrained_states(route: Equations, q: Floats, policy: Indices) -> list[Finding]:
    problem = route.problem
    blank = starting_value(problem.world, q)
    rows = q[route.states]
    if problem.world.allowed is not None:
        rows = np.where(problem.world.allowed[route.states], rows, blank)
    states = route.states[((rows == blank) | (rows == -np.inf)).all(axis=1)]
    states = states[problem.optimum.gaps(states)[np.arange(len(states)), policy[states]] > 0]
    if not len(states):
        return []
    names = [problem.world.space.name(state) for state in states[:NAMED_STATES].tolist()]
    listed = " ".join(names) + (" and more" if len(states) > len(names) else "")
    explanation = (
        f"The greedy policy goes wrong at {listed}, where every action still has the value "
        f"{number(blank)}. No update has changed {'them' if names[1:] else 'that state'} yet."
    )
    return [finding("untrained-states", explanation)]


def _is_rounded_optimum(route: Equations) -> bool:
    """1, 0.99, 0.98, 0.97 is γ 0.99 to two places, though it fits γ 1 and a cost exactly."""
    optimum, is_greedy = route.problem.optimum, route.held == route.values[route.states]
    truth = optimum.values[route.states]
    if not is_greedy.all():
        truth = np.where(is_greedy, truth, optimum.q[route.states, route.actions])
    error = np.abs(route.held - truth).max()
    units = (10.0**-n for n in range(7) if np.array_equal(route.held.round(n), route.held))
    return bool(error <= max(0.501 * next(units, 0.0), 10 * SAME * route.spread))


def _ending_bootstrapped(route: Equations) -> Finding | None:
    problem, world = route.problem, route.problem.world
    # Some loops reset the environment first, and so take a start for the next state.
    at_start = np.array(world.dynamics.start_chance @ route.values[world.dynamics.starts])
    for after in (route.values[route.next], at_start):
        added = problem.optimum.discount * route.expected(after, route.ends)
        at = int(np.abs(added).argmax())
        outcomes = route.moves.outcomes_of(at, 0)
        is_untouched = (route.held[at] == route.values[outcomes.next[outcomes.event >= ENDS]]).any()
        if added.any() and route.explained_by(added) and not is_untouched:
            state, action = int(route.states[at]), int(route.actions[at])
            held, right = apart(route.held[at], problem.optimum.q[state, action])
            move = "Going {} from {}" if world.map.has_picture else "The action {} in {}"
            explanation = (
                f"{move.format(world.actions[action].name, world.space.name(state))} has the value "
                f"{held}, and should have {right}. The table is what one gets by adding γ × the "
                "next state's value after an ending, where the target is the reward alone."
            )
            return finding("ending-bootstrapped", explanation)
    return None


def _on_policy_values(route: Equations, q: Floats | None) -> Finding | None:
    if route.distinct <= SPARE_EQUATIONS:
        return None
    problem, world = route.problem, route.problem.world
    gamma = problem.optimum.discount
    if q is None:
        rows = world.dynamics.rows(route.states).action_values(route.values, gamma)
        slope = _mean_allowed(problem, rows, route.states) - route.target
    else:
        lost = _mean_allowed(problem, q[route.next], route.next) - route.values[route.next]
        slope = gamma * route.expected(lost, ~route.ends)
    if not (0 < slope @ slope < np.inf and route.can_fit(slope)):
        return None
    for figures in round_figures({"epsilon": float(slope @ route.residual / (slope @ slope))}):
        epsilon = figures["epsilon"]
        is_round = epsilon in (round(epsilon, 2), float(f"{epsilon:.1g}"))
        closely = q is None or not (world.has_goal or world.dynamics.is_stochastic)
        if is_round and 0 < epsilon <= 1 and route.explained_by(epsilon * slope, closely):
            explanation = (
                f"These are the values of a policy that explores with ε {epsilon:g}, as SARSA "
                "learns them. Q-learning's target takes the best next action, whichever is taken."
            )
            return finding("on-policy-values", explanation)
    return None


def _mean_allowed(problem: Problem, rows: Floats, states: np.ndarray) -> Floats:
    counts = rows > -np.inf
    if problem.world.allowed is not None:
        counts &= problem.world.allowed[states]
    means: Floats = np.where(counts, rows, 0.0).sum(axis=-1) / counts.sum(axis=-1)
    return means


def _holds_off_the_route(route: Equations, table: Equations, settings: dict[str, float]) -> bool:
    """Monte Carlo raises a whole route at once, so halfway it looks like a smaller goal."""
    fits = np.abs(table.residual - table.change_with(settings)) <= route.tolerance
    is_between = 0 < settings["goal_reward"] / (route.problem.settings.goal_reward or np.inf) < 1
    is_free = route.problem.settings.step_reward == 0
    is_other = (table.held < table.values[table.states]) & (table.held != 0)
    return not (is_between and is_free) or (fits & is_other).sum() >= SPARE_EQUATIONS


def _avoided_rewards(
    route: Equations, table: Equations, settings: dict[str, float]
) -> dict[str, float]:
    """Those that the greedy policy never meets. One fall at α 0.5 looks like half the penalty."""
    problem = route.problem
    if problem.map.table or problem.world.dynamics.is_stochastic:
        return {}
    left, tolerance = table.residual - table.change_with(settings), 10 * SAME * route.spread
    counts = np.isfinite(table.held)
    ordinary = counts & ~np.any([table.slopes[name] for name in AVOIDED], axis=0)
    settled = (np.abs(left) <= tolerance) & ((table.held != 0) | (table.ahead != 0))
    if not ordinary.any() or settled[ordinary].mean() < SETTLED:
        return {}
    found: dict[str, float] = {}
    for name in AVOIDED:
        usual, entries = getattr(problem.settings, name), counts & (table.slopes[name] > 0)
        implied = usual + left[entries]
        if name in settings or len(implied) < 2 or (np.abs(left[entries]) <= tolerance).any():
            continue
        # Entries that are all alike may be moves that the learner never allows itself.
        if name == "bump_reward" and not np.ptp(table.held[entries]):
            continue
        for figures in round_figures({name: float(np.median(implied))}):
            if np.abs(implied - figures[name]).max() <= tolerance:
                found |= figures
                break
    follows_step = "bump_reward" not in problem.map.settings and "step_reward" in settings
    if follows_step and found.get("bump_reward") == settings["step_reward"]:
        del found["bump_reward"]
    return found


def _other_settings(problem: Problem, settings: dict[str, float]) -> list[Finding]:
    found = []
    if rewards := {name: value for name, value in settings.items() if name != "gamma"}:
        now = in_words({name: getattr(problem.settings, name) for name in rewards})
        explanation = (
            f"The table is what one gets with other rewards, and it was judged with {now}."
        )
        found.append(finding("rewards-differ", explanation, **rewards))
    if (gamma := settings.get("gamma")) is not None:
        explanation = (
            f"The table is what one gets with γ {gamma:g}, and it was judged with "
            f"γ {problem.settings.gamma:g}."
        )
        found.insert(0, finding("gamma-differs", explanation, gamma=gamma))
    return found
