"""The commands that hand results to other programs, and take theirs."""

from pathlib import Path
from typing import Any

import click

from tui_rl.cli import options
from tui_rl.cli.output import say, show, show_json
from tui_rl.support.errors import InputError


@click.command()
@click.argument("name", metavar="[RUN]", required=False)
@click.option(
    "--q-table", type=options.FILE, metavar="FILE", help="With the policy: .csv, .json or .npy."
)
@click.option("--episodes", type=options.FILE, metavar="FILE", help="A row for each: .csv.")
@click.option(
    "--chart", type=options.FILE, metavar="FILE", help="Returns and policy: .png, .svg or .pdf."
)
@options.force_option
@options.json_option
@options.ascii_option
def export(name: str | None, force: bool, as_json: bool, **named: Path | None) -> None:
    """Write a saved run's Q-table, episodes or chart."""
    paths = {kind: path for kind, path in named.items() if path}
    if not paths:
        raise InputError("name what to write: --q-table FILE, --episodes FILE or --chart FILE")
    from tui_rl.exporting.episodes import episodes_note
    from tui_rl.exporting.files import check_run_destinations, export_run
    from tui_rl.storage.archive import read_run
    from tui_rl.storage.store import find_run

    check_run_destinations(paths, force)
    run = read_run(source := find_run(name))
    export_run(run, paths, force)
    if "episodes" in paths and (note := episodes_note(run)):
        say(f"Note: {note}")
    if as_json:
        show_json({"run": str(source)} | {kind: str(path) for kind, path in paths.items()})
    else:
        show(*(f"Wrote {path}." for path in paths.values()))


@click.command()
@click.argument("source", metavar="MAP")
@click.argument("table", type=options.FILE)
@options.setting_options()
@options.json_option
@options.ascii_option
def judge(source: str, table: Path, as_json: bool, **flags: Any) -> None:
    """Give the verdict on someone else's Q-table (.npy or .csv)."""
    from tui_rl import api
    from tui_rl.cli import printing

    judgement = api.judge(source, table, **options.given(flags))
    if as_json:
        show_json(judgement.report())
    else:
        verdict = judgement.verdict
        show(*printing.heading(verdict.problem), "", *printing.verdict_lines(verdict))
