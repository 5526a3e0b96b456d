"""Maps, routes and updates in words, the same for every front end."""

import numpy as np

from tui_rl.learning.learner import LooksAt
from tui_rl.learning.position import LastUpdate
from tui_rl.maps.model import Map, Table
from tui_rl.problems.defaults import rules_of
from tui_rl.problems.problem import Problem
from tui_rl.solving.route import Move, Route
from tui_rl.support.text import apart, bracketed, counted, number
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
LISTED_PLACES = 6


def describe_reading(map: Map) -> str:
    """How the file was read, in one sentence."""

    def listed(noun: str, cells: tuple[tuple[int, int], ...]) -> str:
        names = [map.place_name(cell) for cell in cells[:LISTED_PLACES]]
        more = f" and {len(cells) - len(names):,} more" if len(cells) > len(names) else ""
        return f"{noun}{'s' * (len(cells) > 1)} {' '.join(names)}{more}" if cells else f"no {noun}"

    legend = " ".join(
        f"{role}={symbol.replace(' ', 'space')}" for role, symbol in map.reading.legend[:12]
    )
    starts = listed("start", map.starts)
    if isinstance(map.table, Table) and not map.starts:
        starts = counted(int((map.table.start_chance > 0).sum()), "starting state")
    notes = "".join(f" {note[:1].upper()}{note[1:].rstrip('.')}." for note in map.reading.notes)
    return (
        f"Read as {map.reading.dialect}{f' ({legend})' if legend else ''}: {map.rows}×{map.cols}, "
        f"{starts}, {listed('goal', map.goals)}.{notes}"
    )


def describe_shortest(problem: Problem) -> str:
    if not problem.world.has_goal:
        return ""
    route, sentence = problem.shortest, "No route to a goal is certain."
    if problem.shortest_steps is not None:
        length = f", length {number(route.length)}" if problem.map.junctions else ""
        sentence = f"Shortest route: {counted(route.steps, 'step')}{length}."
    return f"{sentence} {_describe_unusual_reward(problem)}".strip()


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
    chosen = happened = world.actions[move.action]
    if world.turns is not None:
        happened = world.actions[world.turns[move.action, move.outcome]]
    if happened != chosen:
        notes.append(f"slipped {happened.name}")
    if move.event == Event.BUMP:
        notes.append("no road" if world.map.junctions else "bumped")
    elif world.map.wind and move.event not in JUMPS:
        row, col = world.layout.cell(move.state)
        if world.layout.landing(move.next_state) != (row + happened.down, col + happened.right):
            notes.append("blown by the wind")
    if move.event in EVENTS:
        notes.append(EVENTS[move.event])
    who = f"{AGENTS[space.mover(move.state)].value} " if space.agents > 1 else ""
    origin, landing = space.place_name(move.state), space.landing_name(move.next_state)
    remarks = f" ({', '.join(notes)})" if notes else ""
    return f"{who}{origin} {chosen.name} → {landing}{remarks}"


def describe_outcomes(world: World, state: int, action: int) -> list[str]:
    """Where an action can lead and what it then pays, the likeliest first."""
    part = world.dynamics.rows(slice(state, state + 1))
    chances = np.broadcast_to(part.chance, part.next.shape)[0, action].tolist()
    totals: dict[tuple[str, str], float] = {}
    for outcome, chance in enumerate(chances):
        entry = (0, action, outcome)
        place, event = world.space.landing_name(int(part.next[entry])), Event(part.event[entry])
        place += f" ({EVENTS[event]})" if event in EVENTS else ""
        key = (place, f"r={number(float(part.reward[entry]))}")
        totals[key] = totals.get(key, 0.0) + chance
    possible = sorted((each for each in totals.items() if each[1]), key=lambda each: -each[1])
    if len(possible) == 1:
        return [" ".join(possible[0][0])]
    places = [f"{number(100 * chance, 2)}% {place}" for (place, _), chance in possible]
    rewards = [reward for (_, reward), _ in possible]
    if len(set(rewards)) == 1:
        return [*places, rewards[0]]
    return [f"{place} {reward}" for place, reward in zip(places, rewards, strict=True)]


def describe_returns(world: World, total: float) -> str:
    if world.space.agents == 1:
        return f"return {number(total)}"
    first, second = (agent.value for agent in AGENTS)
    other = -total if world.competing else total
    return f"return {first} {number(total)}, {second} {number(other)}"


def describe_ending(route: Route) -> str:
    space, steps = route.world.space, counted(route.steps, "step")
    place = space.landing_name(route.states[-1])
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
    return f"{describe_move(world, move)}, reward {number(move.reward)}, {so_far}"


def describe_update(problem: Problem, update: LastUpdate, steps: int) -> tuple[str, str, str]:
    """The move, its target, and the change in value. Every number is the loop's own."""
    world, learner = problem.world, problem.learner
    moved = f"Step {steps:,}, {_describe_choice(problem, update)}"
    entry = f"Q({world.space.place_name(update.state)} {world.actions[update.action].name})"
    if problem.author:
        terminated = update.event >= ENDS
        call = (
            f"learn({update.state}, {update.action}, {number(update.reward)}, {update.next_state}, "
            f"terminated={terminated}, truncated={bool(update.last) and not terminated})"
        )
        old, new = apart(update.old, update.new)
        return (
            moved,
            call,
            f"{entry} {f'{old} → {new}' if update.old != update.new else f'stays {old}'}",
        )
    if learner.waits_for_return and not update.last:
        return moved, "no target until the episode ends", f"{entry} stays {number(update.old)}"
    old, new = apart(update.old, update.new)
    error = update.target - update.old
    change = f"{old} → {new}" if old != new else f"stays near {old}" if error else f"stays {old}"
    changed = f"{entry} {change}, by α {number(update.alpha)} × error {number(error)}"
    if learner.afterwards:
        changed += f"; {learner.afterwards}"
    return moved, _describe_target(problem, update), changed


def _describe_choice(problem: Problem, update: LastUpdate) -> str:
    entry = (update.state, update.action, update.outcome)
    move = Move(*entry, update.reward, update.next_state, Event(update.event))
    manner = "driven" if update.forced else "explored" if update.explored else "exploited"
    manner = "by act" if problem.author else manner
    cut = ", cut short" if update.last and update.event < ENDS else ""
    return f"{manner}: {describe_move(problem.world, move)}, reward {number(update.reward)}{cut}"


def _describe_target(problem: Problem, update: LastUpdate) -> str:
    if update.event >= ENDS:
        return f"target {number(update.target)} = the reward, as the episode ended"
    source = problem.learner.estimate.caption
    if problem.learner.estimate.looks_at == LooksAt.NEXT_ACTION:
        source += f", {problem.world.actions[update.next_action].name}"
    discount, ahead = (bracketed(number(each)) for each in (update.discount, update.ahead))
    arithmetic = f"{number(update.reward)} + {discount} × {ahead}"
    return f"target {number(update.target)} = {arithmetic} [{source}]"
