"""The command for dynamic programming."""

from pathlib import Path
from typing import Any

import click

from tui_rl.cli import options
from tui_rl.cli.output import say, show, show_json
from tui_rl.cli.progress import Progress
from tui_rl.cli.results import leave_result
from tui_rl.settings.methods import PLAN_SETTINGS, Method
from tui_rl.support.signals import noting_signals
from tui_rl.support.text import counted, number
lazy from tui_rl.analysis.planning import sweep_limit
lazy from tui_rl.api.planning import Planner, acting_state
lazy from tui_rl.cli.plan_output import plan_lines, show_briefly
lazy from tui_rl.exporting.files import check_run_destinations
lazy from tui_rl.exporting.views import plan_views, read_wanted

PLANNER_OPTIONS = ("method", "sweeps", "tolerance", "in_place", "policy", "at_step")


@click.command()
@click.argument("source", metavar="MAP")
@click.option(
    "--method",
    metavar="NAME",
    help=f"One of {', '.join(Method)}. The default is the first, or with --policy the last.",
)
@click.option("--sweeps", metavar="N", help="Make this many sweeps.")
@click.option(
    "--tolerance", metavar="T", help="Stop once a sweep changes no value by this much (1e-9)."
)
@click.option("--in-place", is_flag=True, help="Use each new value at once, within its sweep.")
@click.option(
    "--policy", metavar="random|FILE", help="The policy to evaluate, or to start from (random)."
)
@click.option("--state", metavar="NAME", help="Write out this state's backup, such as 0,2.")
@click.option(
    "--show",
    "shown",
    metavar="LIST",
    help="Print and draw only these: sweeps by number, values, policy, policies or truth.",
)
@click.option("--q-table", type=options.FILE, metavar="FILE", help="Write Q: .csv, .json or .npy.")
@click.option(
    "--chart",
    type=options.FILE,
    metavar="FILE",
    help="Draw the convergence, or what --show names: .png, .svg or .pdf.",
)
@options.at_step_option
@options.setting_options(*PLAN_SETTINGS)
@options.force_option
@options.json_option
@options.ascii_option
def plan(
    source: str,
    state: str | None,
    shown: str | None,
    q_table: Path | None,
    chart: Path | None,
    force: bool,
    as_json: bool,
    **flags: Any,
) -> int:
    """Do value iteration, policy iteration or policy evaluation."""
    paths = {name: path for name, path in (("q_table", q_table), ("chart", chart)) if path}
    check_run_destinations(paths, force)
    wanted = None if shown is None else read_wanted(shown)
    chosen = [flags.pop(name) for name in PLANNER_OPTIONS]
    planner = Planner(source, options.given(flags), *chosen)
    if state is not None:
        # A slip in the name should not wait for the sweeps.
        acting_state(planner.sweeps.world, state)
    with Progress(lambda: _status(planner)):
        with noting_signals() as caught:
            planner.sweep(lambda: not caught)
        found = planner.plan
    backup = None if state is None else found.backup(state)
    views = None if wanted is None else plan_views(found.stage, wanted)
    found.export(force=force, show=wanted, **paths)
    leave_result(found)
    for path in paths.values():
        say(f"Wrote {path}.")
    if as_json:
        show_json(found.report() | ({"backup": backup.report()} if backup else {}))
    elif views is None:
        show(*plan_lines(found, backup))
    else:
        show_briefly(found, views, backup)
    return 128 + caught[0] if caught else 0


def _status(planner: Planner) -> tuple[float, str]:
    sweeps = planner.sweeps
    text = f"{counted(sweeps.made, 'sweep')}, the last change {number(sweeps.last_residual, 3)}"
    return min(1.0, sweeps.made / (planner.most or sweep_limit(sweeps))), text
