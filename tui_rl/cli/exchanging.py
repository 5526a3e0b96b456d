"""The commands that hand results to other programs, and take theirs."""

from pathlib import Path
from typing import Any

import click

from tui_rl.cli import options
from tui_rl.cli.output import say, show, show_json
from tui_rl.support.errors import InputError
lazy from tui_rl.analysis.changes import which_world
lazy from tui_rl.api.judging import marker_for
lazy from tui_rl.cli import estimate_marks, marks, printing
lazy from tui_rl.exporting.files import check_run_destinations, export_run
lazy from tui_rl.exporting.marking import check_marks_destination, export_marks
lazy from tui_rl.storage.archive import read_run
lazy from tui_rl.storage.store import find_run


@click.command()
@click.argument("name", metavar="[RUN]", required=False)
@click.option(
    "--q-table", type=options.FILE, metavar="FILE", help="With the policy: .csv, .json or .npy."
)
@click.option("--episodes", type=options.FILE, metavar="FILE", help="A row for each: .csv.")
@click.option(
    "--chart", type=options.FILE, metavar="FILE", help="A curve and the policy: .png, .svg or .pdf."
)
@click.option(
    "--animation", type=options.FILE, metavar="FILE", help="The learning, then the route: .gif."
)
@options.metric_options
@options.actions_option
@options.force_option
@options.json_option
@options.ascii_option
def export(
    name: str | None,
    metric: str | None,
    by: str | None,
    actions: str | None,
    force: bool,
    as_json: bool,
    **named: Path | None,
) -> None:
    """Write a saved run's Q-table, episodes, chart or animation."""
    paths = {kind: path for kind, path in named.items() if path}
    if not paths:
        raise InputError(
            "name what to write: --q-table FILE, --episodes FILE, --chart FILE or --animation FILE"
        )
    check_run_destinations(paths, force)
    run = read_run(source := find_run(name))
    for note in export_run(run, paths, force, actions, metric, by):
        say(f"Note: {note}")
    if as_json:
        show_json({"run": str(source)} | {kind: str(path) for kind, path in paths.items()})
    else:
        show(*(f"Wrote {path}." for path in paths.values()))


@click.command()
@click.argument("source", metavar="MAP")
@click.argument("tables", metavar="TABLE...", type=options.FILE, nargs=-1, required=True)
@options.actions_option
@options.transposed_option
@click.option(
    "--policy", metavar="random|FILE", help="The tables estimate this policy's state values."
)
@options.at_step_option
@click.option("--out", type=options.FILE, metavar="FILE", help="A row for each table: .csv.")
@options.force_option
@options.setting_options()
@options.json_option
@options.ascii_option
def judge(
    source: str,
    tables: tuple[Path, ...],
    actions: str | None,
    transposed: bool,
    policy: str | None,
    at_step: str | None,
    out: Path | None,
    force: bool,
    as_json: bool,
    **flags: Any,
) -> int:
    """Give the verdict on your own Q-values, state values or policy.

    A TABLE is a .npy, .npz, .csv, .tsv, .txt or .json file, or a folder of them. A map with
    changes is taken as it ends.
    """
    check_marks_destination(out, tables, force)
    marker = marker_for(source, actions, transposed, policy, at_step, **options.given(flags))
    wording = estimate_marks if policy else marks
    if len(tables) == 1 and not tables[0].is_dir():
        marked = marker.mark(tables[0])
        if out:
            export_marks([{"table": str(tables[0])} | marked.report()], out)
        if as_json:
            show_json(marked.report())
        else:
            show(*wording.table_lines(marked), *[f"Wrote {out}."] * bool(out))
        return 0

    reports = marker.mark_all(tables, out, force)
    if as_json:
        show_json({"results": reports})
    else:
        lines = [*printing.heading(marker.problem), "", *wording.summary_lines(reports)]
        if world := which_world(marker.problem.map):
            lines.append(f"They were judged in {world}.")
        show(*lines, *[f"Wrote {out}."] * bool(out))
    errors = [report["error"] for report in reports if "error" in report]
    for error in errors:
        say(f"tui-rl: {error}")
    return 2 if errors else 0
