"""Reads what a plan is to do, and writes what it has found."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tui_rl.analysis.planning import Stage
from tui_rl.exporting.files import chart_writer, check_run_destinations, q_writer
from tui_rl.exporting.policies import RANDOM, policy_from
from tui_rl.exporting.q_tables import QTable
from tui_rl.exporting.views import plan_views, read_wanted
from tui_rl.settings import parsers
from tui_rl.settings.methods import Method, usual_method
from tui_rl.solving.sweeps import Procedure
from tui_rl.support.errors import InputError
from tui_rl.support.files import Writer, user_path, write_files
from tui_rl.worlds.world import World
lazy from tui_rl.exporting.convergence import convergence_figure, views_figure

TOLERANCE = parsers.real(0, parsers.LARGEST_REWARD)


def parse_option(name: str, parse: parsers.Parser, value: Any) -> Any:
    """None stays None."""
    try:
        return None if value is None else parse(value)
    except ValueError as error:
        raise InputError(f"{name} {error}") from None


def read_procedure(
    world: World, method: Any, policy: Any, in_place: Any, tolerance: Any
) -> Procedure:
    """With no `method`, a `policy` is evaluated, and with neither it is value iteration."""
    usual = usual_method(policy is not None)
    chosen = Method(parse_option("method", parsers.one_of([*Method]), method) or usual)
    source = RANDOM if policy is None else policy
    needs_policy = chosen != Method.VALUE_ITERATION
    if not needs_policy and not (isinstance(source, str) and source == RANDOM):
        raise InputError(
            "value iteration follows no policy. Choose policy-evaluation or policy-iteration."
        )
    found = policy_from(source, world) if needs_policy else None
    name = str(source) if isinstance(source, str | Path | int) else ""
    return Procedure(
        chosen,
        found.chances if found else None,
        bool(parse_option("in-place", parsers.switch, in_place)),
        parse_option("tolerance", TOLERANCE, tolerance),
        found.named(name) if found else "",
    )


def export_stage(stage: Stage, paths: Mapping[str, Path], force: bool, show: Any = None) -> None:
    """`paths` may have "q_table" and "chart". If one cannot be written, none is."""
    paths = {name: user_path(path) for name, path in paths.items()}
    check_run_destinations(paths, force)
    sweeps = stage.sweeps
    writers: dict[Path, Writer] = {}
    if path := paths.get("q_table"):
        facts = {
            "method": str(sweeps.method),
            "gamma": abs(sweeps.discount),
            "sweeps": stage.sweep.number,
        }
        writers[path] = q_writer(path, QTable(sweeps.world, sweeps.world.masked(stage.q), facts))
    if (path := paths.get("chart")) and show is not None:
        views = plan_views(stage, read_wanted(show))
        writers[path] = chart_writer(path, lambda: views_figure(stage, views))
    elif path:
        writers[path] = chart_writer(path, lambda: convergence_figure(stage))
    write_files(writers)
