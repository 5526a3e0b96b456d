"""What a notebook says of each kind of object, and what it is to draw beside that."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tui_rl.analysis import narration, planning_text, verdict_text
from tui_rl.analysis.accuracy import has_one_policy
from tui_rl.analysis.changes import describe_changes, in_which_world
from tui_rl.analysis.findings import Finding
from tui_rl.api.judging import Judgement, TableJudgement
from tui_rl.api.planning import Plan
from tui_rl.api.solving import Solution
from tui_rl.api.training import Result
from tui_rl.comparing.comparison import Comparison
from tui_rl.exporting.grid_views import visits_of
from tui_rl.maps.doubts import guessed_legend
from tui_rl.maps.model import Map
from tui_rl.runs.run import Run
from tui_rl.solving.route import Route
from tui_rl.support.text import counted
from tui_rl.worlds.dynamics import Flags, Floats, Indices
from tui_rl.worlds.world import World


class Values(NamedTuple):
    """By state. `label` says what the `values` are, and `best` flags the actions that tie.

    With `q`, a state whose actions all tie shows none. `truth` is what a prediction estimates. With
    `visits`, a picture leaves blank the states that have none.
    """

    world: World
    label: str
    values: Floats | None
    policy: Indices
    best: Flags | None = None
    route: Route | None = None
    q: Floats | None = None
    wrong: np.ndarray | None = None
    truth: Floats | None = None
    visits: np.ndarray | None = None


class Card(NamedTuple):
    map: Map
    kind: str
    verdict: str
    details: Sequence[str]
    subject: Map | Values | Comparison
    findings: Sequence[Finding] = ()
    run: Run | None = None

    @property
    def title(self) -> str:
        return f"{self.map.title or self.map.name}: {self.kind}".removesuffix(": ")


def card_of(shown: object, can_draw: bool) -> Card:
    match shown:
        case Map():
            card = Card(shown, "", "", [shown.description, *_map_facts(shown)], shown)
        case Solution():
            card = _of_solution(shown)
        case Result():
            card = _of_result(shown, can_draw)
        case TableJudgement():
            card = _of_table(shown)
        case Judgement():
            card = _of_judgement(shown, "a table")
        case Plan():
            card = _of_plan(shown)
        case Comparison():
            details = [shown.plan.describe(), *shown.notes()]
            card = Card(shown.plan.maps[0], "a comparison", shown.conclusion(), details, shown)
        case _:
            raise TypeError(f"a {type(shown).__name__} has no picture")
    # A verdict holds only for the map as it was read.
    return card._replace(details=[*filter(None, [*card.details, guessed_legend(card.map)])])


def _map_facts(map: Map) -> list[str]:
    facts = [narration.describe_reading(map)]
    if map.changes:
        first = map.changes[0].step
        facts.append(f"It has {counted(len(map.changes), 'change')} to come, from step {first:,}.")
    return facts


def _of_solution(solution: Solution) -> Card:
    problem, world = solution.problem, solution.problem.world
    label = "V" if has_one_policy(world) else "V*"
    values = Values(
        world, label, solution.values, solution.policy, solution.best_actions, solution.route
    )
    *rest, value = verdict_text.describe_optimum(problem)
    details = [*_sample(solution.route), *rest, f"γ is {problem.settings.gamma:g}."]
    verdict, details = in_which_world(value, problem.map), [*details, describe_changes(problem)]
    return Card(problem.map, "the optimum", verdict, details, values, solution.findings)


def _of_judgement(judgement: Judgement, kind: str) -> Card:
    verdict, problem = judgement.verdict, judgement.verdict.problem
    world, holds = problem.world, problem.author.holds if problem.author else "q"
    if prediction := problem.prediction:
        values = Values(world, "estimate", verdict.q[:, 0], verdict.policy, truth=prediction.values)
        details = []
    else:
        q = world.masked(verdict.q)
        values = Values(world, "max Q", q.max(axis=1), verdict.policy, route=verdict.route, q=q)
        values = values._replace(values=None, q=None) if holds == "policy" else values
        details = [*_sample(verdict.route), *verdict_text.describe_spread(verdict)]
    said = verdict_text.describe_verdict(verdict)
    return Card(problem.map, kind, said, details, values, verdict.findings)


def _of_result(result: Result, can_draw: bool) -> Card:
    run, at = result.run, result.run.position
    card = _of_judgement(result, run.problem.learner.title)
    effort = f"Trained {counted(at.episodes, 'episode')}, {counted(at.steps, 'step')}."
    has_curve = can_draw and at.episodes > 0
    if has_curve or run.problem.prediction:
        details = [verdict_text.describe_context(result.verdict), *_sample(result.route)]
    else:
        details = [*card.details, *verdict_text.describe_value_errors(result.verdict)]
    assert isinstance(card.subject, Values)
    return card._replace(
        details=[effort * bool(at.steps), *details],
        subject=card.subject._replace(visits=visits_of(run)),
        run=run if has_curve else None,
    )


def _of_table(judgement: TableJudgement) -> Card:
    card, marked = _of_judgement(judgement, "your table"), judgement.marked
    values = card.subject
    assert isinstance(values, Values)
    if marked.verdict.problem.prediction:
        return card._replace(details=[marked.reading])
    if marked.kind != "q":
        values = values._replace(label="V", values=marked.numbers, q=None)
    wrong, kind = marked.accuracy.wrong, "true" if has_one_policy(values.world) else marked.kind
    details = [marked.reading, *marked.accuracy.describe_errors(kind), *card.details]
    if len(wrong):
        details.append(
            f"The greedy action is not a best one (✗) in {counted(len(wrong), 'state')}."
        )
    return card._replace(details=details, subject=values._replace(wrong=wrong))


def _of_plan(plan: Plan) -> Card:
    stage, world = plan.stage, plan.stage.sweeps.world
    verdict = f"{planning_text.describe_stop(stage)} {planning_text.describe_standing(stage)}"
    details = [
        planning_text.describe_method(stage.sweeps),
        planning_text.describe_error(stage),
        *planning_text.describe_unfinished(stage),
        *planning_text.describe_context(stage),
    ]
    if stage.is_evaluating and not has_one_policy(world):
        details.append("The actions shown are the greedy ones.")
    values = Values(world, "V", plan.values, plan.policy, plan.best_actions)
    kind = str(stage.sweeps.method).replace("-", " ")
    return Card(world.map, kind, in_which_world(verdict.strip(), world.map), details, values)


def _sample(route: Route) -> list[str]:
    world = route.world
    is_sample = world.dynamics.is_stochastic and world.has_goal and len(world.actions) > 1
    return ["Under chance, a route is only one sample."] * is_sample
