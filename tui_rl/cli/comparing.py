"""The command that compares settings over many seeds."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import click

from tui_rl.cli import options
from tui_rl.comparing.limits import DEFAULT_JOBS, DEFAULT_SEEDS, MOST_JOBS, MOST_SEEDS
from tui_rl.comparing.presets import ALL_PRESETS
from tui_rl.settings.choices import python_name
from tui_rl.support.errors import InputError
lazy from tui_rl import api
lazy from tui_rl.agents.supervising import printing_to_log
lazy from tui_rl.cli.comparison_output import Destinations, run_and_report


@click.command()
@click.argument("source", metavar="MAP")
@options.setting_options()
@options.agent_options
@options.policy_option
@options.metric_options
@click.option(
    "--study",
    metavar="SETTING",
    help="Show the score against this setting, with a line for each value of the others.",
)
@click.option("--preset", type=click.Choice(list(ALL_PRESETS)), help="A classic comparison.")
@click.option(
    "--seeds",
    type=click.IntRange(1, MOST_SEEDS),
    default=DEFAULT_SEEDS,
    metavar="N",
    show_default=True,
    help="Runs of each combination, with seeds from --seed up.",
)
@click.option(
    "--jobs",
    type=click.IntRange(1, MOST_JOBS),
    metavar="N",
    help=f"Threads. By default one for each core, up to {DEFAULT_JOBS}.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
@click.option(
    "--out",
    type=options.FILE,
    metavar="NAME.csv",
    help="Write the table here, and the curves in NAME-curves.csv.",
)
@click.option("--chart", type=options.FILE, metavar="FILE", help="Draw in a .png, .svg or .pdf.")
@click.option(
    "--plot/--no-plot", default=None, help="Draw the curves here. By default, only on a terminal."
)
@options.force_option
@options.json_option
@options.ascii_option
def compare(
    source: str,
    metric: str | None,
    by: str | None,
    study: str | None,
    preset: str | None,
    seeds: int,
    jobs: int | None,
    scheduler: str | None,
    out: Path | None,
    chart: Path | None,
    plot: bool | None,
    force: bool,
    as_json: bool,
    **flags: Any,
) -> int:
    """Rank settings over many seeds.

    Any number, schedule, algorithm or agent takes a comma list, such as --alpha 0.1,0.5. The rank
    is by the metric's mean over the run.
    """
    if jobs and scheduler is not None:
        raise InputError("--jobs is for local threads; on a cluster the workers set their own")
    destinations = Destinations(out, chart, force)
    destinations.check()
    lists = (
        {python_name(key): each for key, each in ALL_PRESETS[preset].lists.items()}
        if preset
        else {}
    )
    if preset and metric is None:
        metric = ALL_PRESETS[preset].metric
    lists |= options.given(flags)
    if "agent" in lists and scheduler is not None:
        raise InputError("your own agent runs only on this machine, so leave out --scheduler")
    # A map on standard input must still be read.
    with nullcontext() if source == "-" else printing_to_log():
        plan = api.comparison_plan(source, seeds=seeds, metric=metric, by=by, study=study, **lists)
    plots = sys.stdout.isatty() if plot is None else plot
    return run_and_report(plan, jobs, scheduler, destinations, as_json, plots)
