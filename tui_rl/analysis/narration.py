"""Maps, routes and updates in words, the same for every front end."""

from collections.abc import Callable, Sequence

import numpy as np

from tui_rl.analysis.changes import describe_changes, describe_idle_change
from tui_rl.learning.position import LastUpdate
from tui_rl.maps.model import STRAIGHT, Map, Table, Transitions
from tui_rl.problems.defaults import rules_of
from tui_rl.problems.prediction import FOLLOW
from tui_rl.problems.problem import Problem
from tui_rl.solving.route import Move, Route
from tui_rl.support.text import apart, counted, number, sentence, shortened
from tui_rl.worlds.dynamics import ENDS, Event
from tui_rl.worlds.states import AGENTS
from tui_rl.worlds.world import World

EVENTS = {
    Event.TELEPORT: "teleported",
    Event.CLIFF: "fell off the cliff",
    Event.HIT: "hit a patrol",
    Event.GOAL: "goal",
    Event.HOLE: "hole",
    Event.CAUGHT: "caught",
    Event.CRASH: "crashed",
    Event.END: "the end",
}
JUMPS = (Event.TELEPORT, Event.CLIFF)
LISTED_PLACES, MOST_OUTCOMES, LONGEST_NAME = 6, 6, 40


def describe_reading(map: Map) -> str:
    """How the file was read, in one sentence."""
    legend = " ".join(
        f"{role}={symbol.replace(' ', 'space')}" for role, symbol in map.reading.legend[:12]
    )
    facts = _process_facts(map.transitions) if map.transitions else _grid_facts(map)
    notes = "".join(f" {sentence(note)}" for note in map.reading.notes)
    notes += "".join(f" {note}" for note in idle_parts(map))
    return f"Read as {map.reading.dialect}{f' ({legend})' if legend else ''}: {facts}.{notes}"


def idle_parts(map: Map) -> list[str]:
    """A sentence for each part of a map that does nothing."""
    is_calm = map.settings.get("gusts") and not _has_wind(map)
    calm = "gusts has no effect, because the map has no wind." if is_calm else ""
    return [note for note in (describe_idle_change(map), calm) if note]


def _has_wind(map: Map) -> bool:
    return bool(map.wind and any(map.wind.strengths))


def _listed[Item](noun: str, items: Sequence[Item], name: Callable[[Item], str]) -> str:
    names = [shortened(name(item), LONGEST_NAME) for item in items[:LISTED_PLACES]]
    more = f" and {len(items) - len(names):,} more" if len(items) > len(names) else ""
    return f"{noun}{'s' * (len(items) > 1)} {' '.join(names)}{more}" if items else f"no {noun}"


def _grid_facts(map: Map) -> str:
    starts, goals = (
        _listed("start", map.starts, map.place_name),
        _listed("goal", map.goals, map.place_name),
    )
    if map.settings.get("all_goals") and len(map.goals) > 1:
        goals = f"all of the {goals}"
    if map.starts_anywhere:
        starts = "start anywhere"
    elif isinstance(map.table, Table) and not map.starts:
        starts = counted(int((map.table.start_chance > 0).sum()), "starting state")
    if map.settings.get("continuing"):
        goals = "continuing"
    if map.settings.get("rewards_on") == "leaving":
        goals += ", rewards on leaving"
    facts = f"{map.rows}×{map.cols}, {starts}, {goals}"
    if map.wind and _has_wind(map):
        facts += f", wind blowing {STRAIGHT[map.wind.direction].name}"
        facts += " with gusts" * bool(map.settings.get("gusts"))
    return facts


def _process_facts(rows: Transitions) -> str:
    name, endings = rows.states.__getitem__, np.flatnonzero(~rows.playable).tolist()
    parts = {"state": rows.states, "action": rows.actions, "row": rows.state}
    sizes = [counted(len(part), noun) for noun, part in parts.items()]
    starts = _listed("start", rows.starts, name) if rows.starts else "start anywhere"
    return ", ".join([*sizes, starts, _listed("ending", endings, name)])


def describe_shortest(problem: Problem) -> str:
    route = _describe_shortest_route(problem) if problem.world.has_goal else ""
    return f"{route} {describe_changes(problem)}".strip()


def _describe_shortest_route(problem: Problem) -> str:
    through = f" through all {len(problem.map.goals):,} goals" * has_many_to_visit(problem.world)
    route, sentence = problem.shortest, f"No route{through or ' to a goal'} is certain."
    if problem.shortest_steps is not None:
        length = f", length {number(route.length)}" if problem.map.junctions else ""
        origin = " from the farthest start" * problem.map.starts_anywhere
        sentence = f"Shortest route{origin}{through}: {counted(route.steps, 'step')}{length}."
    return f"{sentence} {_describe_unusual_reward(problem)}".strip()


def has_many_to_visit(world: World) -> bool:
    return world.needs_all_goals and len(world.map.goals) > 1


def winning(world: World, one_goal: str = "reaches a goal") -> str:
    """What a policy does to win, in the person of `one_goal`."""
    verb = "visits" if one_goal.startswith("reaches") else "visit"
    return f"{verb} every goal" if has_many_to_visit(world) else one_goal


def _describe_unusual_reward(problem: Problem) -> str:
    """Nothing, unless a default had to change to keep the optimum out of the holes."""
    usual = rules_of(problem.map, problem.map.settings)
    for name, subject in (("hole_reward", "A hole"), ("goal_reward", "The goal")):
        ours, theirs = apart(getattr(problem.settings, name), getattr(usual, name))
        if ours != theirs:
            return f"{subject} pays {ours}, since at the usual {theirs} falling would be a bargain."
    return ""


def describe_move(world: World, move: Move) -> str:
    """The move chosen, and the move that happened."""
    space, notes = world.space, []
    if is_exit(world, move):
        return f"{space.place_name(move.state)} exits ({EVENTS[move.event]})"
    if world.map.transitions and world.dynamics.ragged:
        chance = world.dynamics.chance.item(world.dynamics.entry(*move[:3]))
        notes += [f"chance {_share(chance)}"] * (chance < 0.995)
    chosen = happened = world.actions[move.action]
    if world.turns is not None:
        happened = world.actions[world.turns[move.action, move.outcome]]
    if happened != chosen:
        notes.append(f"slipped {happened.name}")
    if move.event == Event.BUMP:
        notes.append("no road" if world.map.junctions else "bumped")
    elif world.map.wind and move.event not in JUMPS and len(world.actions) > 1:
        row, col = world.layout.cell(move.state)
        if world.layout.landing(move.next_state) != (row + happened.down, col + happened.right):
            notes.append("blown by the wind")
    if gust := _gust(world, move):
        notes.append("in a gust" if gust > 0 else "in a lull")
    if world.holdings and (taken := world.holdings.taking(move.state, move.next_state)):
        notes.append(taken)
    if move.event in EVENTS:
        notes.append(EVENTS[move.event])
    who = f"{AGENTS[space.mover(move.state)].value} " if space.agents > 1 else ""
    origin, landing = space.place_name(move.state), space.landing_name(move.next_state)
    remarks = f" ({', '.join(notes)})" if notes else ""
    # A policy that is followed is its world's only action.
    label = "" if chosen == FOLLOW else f" {action_label(world, move.action)}"
    return f"{who}{origin}{label} → {landing}{remarks}"


def _gust(world: World, move: Move) -> int:
    """What it has added to the wind, where any blows."""
    if world.gusts is None or not (wind := world.map.wind):
        return 0
    row, col = world.layout.cell(move.state)
    blows = wind.strengths[col if STRAIGHT[wind.direction].down else row]
    return int(world.gusts[move.outcome]) if blows else 0


def is_exit(world: World, move: Move) -> bool:
    """Whether the episode ended with an action taken in a cell, and with no move out of it."""
    is_in_place = world.space.landing(move.next_state) == world.space.place(move.state)
    is_plain_grid = world.map.table is None and world.space.agents == 1
    return is_plain_grid and is_in_place and move.event in (Event.GOAL, Event.HOLE, Event.END)


def describe_outcomes(world: World, state: int, action: int) -> list[str]:
    """Where an action can lead and what it then pays, the likeliest first."""
    outcomes = world.dynamics.outcomes_of(state, action)
    order = np.argsort(-outcomes.chance, kind="stable")[: np.count_nonzero(outcomes.chance)]
    is_long = bool(world.dynamics.ragged) and len(order) > MOST_OUTCOMES
    totals: dict[tuple[str, str], float] = {}
    for at in order[: MOST_OUTCOMES - 1] if is_long else np.sort(order):
        following, event = int(outcomes.next[at]), Event(outcomes.event[at])
        reward, deviation = float(outcomes.reward[at]), float(outcomes.deviation[at])
        place = world.space.landing_name(following)
        if is_exit(world, Move(state, action, at, reward, following, event)):
            place = "exit"
        place += f" ({EVENTS[event]})" if event in EVENTS else ""
        key = (place, f"r={number(reward)}" + f"±{number(deviation)}" * bool(deviation))
        totals[key] = totals.get(key, 0.0) + float(outcomes.chance[at])
    possible = sorted(totals.items(), key=lambda each: -each[1])
    if len(possible) == 1 and not is_long:
        return [" ".join(possible[0][0])]
    # A numbered state would run into the chance before it.
    to = "to " * bool(world.map.transitions and not possible[0][0][0][:1].isalpha())
    places = [f"{_share(chance)} {to}{place}" for (place, _), chance in possible]
    rewards = [reward for (_, reward), _ in possible]
    if is_long:
        rest = order[MOST_OUTCOMES - 1 :]
        others = f"{_share(outcomes.chance[rest].sum())} {len(rest):,} others"
        return [*places, others, f"mean r={number(float(outcomes.chance @ outcomes.reward))}"]
    if len(set(rewards)) == 1:
        return [*places, rewards[0]]
    return [f"{place} {reward}" for place, reward in zip(places, rewards, strict=True)]


def _share(chance: float) -> str:
    return f"{number(100 * chance, 2)}%"


def action_label(world: World, action: int) -> str:
    """Beside a state's name, a bare number would not be known for an action."""
    name = world.actions[action].name
    return f"action {name}" if world.map.transitions and not name[0].isalpha() else name


def entry_name(world: World, state: str, action: int) -> str:
    return f"Q({state}{',' * bool(world.map.transitions)} {world.actions[action].name})"


def describe_returns(world: World, total: float) -> str:
    if world.space.agents == 1:
        return f"return {number(total)}"
    first, second = (agent.value for agent in AGENTS)
    other = -total if world.competing else total
    return f"return {first} {number(total)}, {second} {number(other)}"


def describe_ending(route: Route) -> str:
    space, steps = route.world.space, counted(route.steps, "step")
    place = space.landing_name(route.states[-1])
    if route.outcome == "loop" and route.world.dynamics.is_stochastic and not route.world.has_goal:
        return f"back at {space.name(route.states[-1])} after {steps}, with no end to come"
    if route.outcome == "loop":
        first = route.states.index(route.states[-1])
        return f"a loop at {space.name(route.states[-1])}, first entered at step {first:,}"
    if route.outcome == "cut-short":
        return f"cut short at {place} after {steps}"
    return f"{EVENTS[route.move(route.steps - 1).event]} at {place} after {steps}"


def describe_route(route: Route) -> str:
    total = describe_returns(route.world, route.total)
    if route.outcome != "goal":
        return f"{describe_ending(route)}, {total}{' so far' * (route.outcome == 'loop')}"
    length = f", length {number(route.length)}" if route.world.lengths is not None else ""
    return f"{counted(route.steps, 'step')}{length}, {total}"


def describe_frame(route: Route, frame: int) -> str:
    """What playback says once `frame` moves have been made."""
    world = route.world
    if frame == 0:
        return f"start at {world.space.name(route.states[0])}"
    move = route.move(frame - 1)
    so_far = describe_returns(world, route.returns[frame])
    reward = f"{'mean ' * bool(_deviation(world, move))}reward {number(move.reward)}"
    return f"{describe_move(world, move)}, {reward}, {so_far}"


def describe_step(problem: Problem, update: LastUpdate, steps: int) -> str:
    if not (prediction := problem.prediction):
        return f"Step {steps:,}, {_describe_choice(problem, update)}{_cut(update)}"
    choice = prediction.choice(update.state, update.outcome)
    move = Move(update.state, *choice, update.reward, update.next_state, Event(update.event))
    moved = describe_move(prediction.world, move)
    return f"Step {steps:,}: {moved}, reward {number(update.reward)}{_cut(update)}"


def updated_entry(problem: Problem, state: int, action: int) -> str:
    space = problem.world.space
    if problem.prediction:
        return f"V({space.name(state)})"
    return entry_name(problem.world, space.place_name(state), action)


def describe_change(old: float, new: float, is_meant: bool) -> str:
    """A change that `is_meant` may be too small to show."""
    before, after = apart(old, new)
    return f"{before} → {after}" if before != after else f"stays {'near ' * is_meant}{before}"


def describe_call(problem: Problem, update: LastUpdate) -> tuple[str, str]:
    """What a user's agent was told, and what its entry did."""
    terminated = update.event >= ENDS
    call = (
        f"learn({update.state}, {update.action}, {number(update.reward)}, {update.next_state}, "
        f"terminated={terminated}, truncated={bool(update.last) and not terminated})"
    )
    change = describe_change(update.old, update.new, update.old != update.new)
    return call, f"{updated_entry(problem, update.state, update.action)} {change}"


def describe_waiting(problem: Problem, update: LastUpdate) -> tuple[str, str]:
    """For a step that has updated nothing."""
    wait = "the episode ends"
    if not problem.learner.waits_for_return:
        wait = f"there are {problem.settings.n_steps:,} rewards"
    entry = updated_entry(problem, update.state, update.action)
    return f"no target until {wait}", f"{entry} stays {number(update.old)}"


def _cut(update: LastUpdate) -> str:
    return ", cut short" if update.last and update.event < ENDS else ""


def _describe_choice(problem: Problem, update: LastUpdate) -> str:
    entry = (update.state, update.action, update.outcome)
    move = Move(*entry, update.reward, update.next_state, Event(update.event))
    manner = "driven" if update.forced else "explored" if update.explored else "exploited"
    manner = "by act" if problem.author else manner
    reward = number(update.reward)
    if deviation := _deviation(problem.world, move):
        dynamics = problem.world.dynamics
        mean = number(dynamics.reward.item(dynamics.entry(*entry)))
        reward += f" (normal, with mean {mean} and deviation {number(deviation)})"
    return f"{manner}: {describe_move(problem.world, move)}, reward {reward}"


def _deviation(world: World, move: Move) -> float:
    deviation = world.dynamics.deviation
    return 0.0 if deviation is None else deviation.item(world.dynamics.entry(*move[:3]))
