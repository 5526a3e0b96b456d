"""Many runs, side by side."""

from concurrent.futures import Executor
from contextlib import nullcontext
from functools import partial
from typing import Any

from tui_rl.agents.loading import listed_agents
from tui_rl.api.loading import load
from tui_rl.comparing.comparison import Comparison, local_executor
from tui_rl.comparing.limits import DEFAULT_SEEDS
from tui_rl.comparing.plan import Plan, plan_comparison
from tui_rl.exporting.given_policies import with_policy
from tui_rl.problems.sources import MapSource
from tui_rl.settings.choices import python_name
from tui_rl.settings.declarations import SETTINGS, Scope


def comparison_plan(
    map: MapSource,
    *,
    seeds: int | None = None,
    metric: str | None = None,
    by: str | None = None,
    study: str | None = None,
    **lists: Any,
) -> Plan:
    """What `compare` would run."""
    agents = listed_agents(lists.pop("agent", None), lists.pop("check", None))
    give_policy = partial(with_policy, source=lists.pop("policy", None))
    reading = {"env_args": lists.pop("env_args", None)} | {
        key: lists.pop(key) for key in [*lists] if SETTINGS[python_name(key)].scope == Scope.READING
    }
    count = DEFAULT_SEEDS if seeds is None else seeds
    return plan_comparison(
        load(map, **reading), lists, count, agents, give_policy, metric=metric, by=by, study=study
    )


def compare(
    map: MapSource,
    *,
    seeds: int | None = None,
    metric: str | None = None,
    by: str | None = None,
    study: str | None = None,
    jobs: int | None = None,
    executor: Executor | None = None,
    **lists: Any,
) -> Comparison:
    """Any setting, or `agent`, may be a list. The runs go to `executor`, or to `jobs` threads.

    They are ranked by the `metric`, whose curves go `by` episode or step. It is the return, or with
    a `policy`, as for `train`, the error. A `study` has the score against that setting.
    """
    comparison = Comparison(
        comparison_plan(map, seeds=seeds, metric=metric, by=by, study=study, **lists)
    )
    with nullcontext(executor) if executor else local_executor(jobs) as workers:
        comparison.run(workers)
    return comparison
