"""The commands that look at maps and runs, and train nothing."""

import time
from itertools import islice
from pathlib import Path
from typing import Any

import click

from tui_rl.cli import options
from tui_rl.cli.maps import maps
from tui_rl.cli.output import say, show, show_json
from tui_rl.support.errors import InputError
from tui_rl.support.files import require_free, write_text
from tui_rl.support.text import brief, columns, counted
lazy from tui_rl import api
lazy from tui_rl.cli.printing import solution_lines
lazy from tui_rl.maps.generating import generate_maze, parse_size
lazy from tui_rl.maps.writing import write_map
lazy from tui_rl.storage.deleting import delete_runs
lazy from tui_rl.storage.store import find_runs, runs_folder, saved_runs


@click.command()
@click.argument("source", metavar="MAP")
@options.at_step_option
@options.setting_options()
@click.option(
    "--save-map",
    type=options.FILE,
    metavar="FILE",
    help="Write the map, with these flags, in our format.",
)
@options.force_option
@options.json_option
@options.ascii_option
def solve(
    source: str,
    at_step: str | None,
    save_map: Path | None,
    force: bool,
    as_json: bool,
    **flags: Any,
) -> None:
    """Show how a map was read, and its exact optimum."""
    if save_map:
        require_free(save_map, force)
    map = api.load(source, **options.given(flags))
    solution = api.solve(map, at_step=at_step)
    if save_map:
        write_text(save_map, write_map(map), force)
        say(f"Wrote {save_map}.")
    if as_json:
        show_json(solution.report())
    else:
        show(*solution_lines(solution))


@click.command()
@click.argument("more", metavar="[RUN]...", nargs=-1)
@click.option("--delete", metavar="RUN", multiple=True, help="Delete this run and any that follow.")
@click.option("--all", "every", is_flag=True, help="Delete all of a map's runs, not its latest.")
@options.json_option
def runs(more: tuple[str, ...], delete: tuple[str, ...], every: bool, as_json: bool) -> None:
    """List the saved runs, the latest first, or delete some."""
    if delete:
        _delete_runs([*delete, *more], every, as_json)
    elif more or every:
        raise InputError("to delete runs, use --delete RUN. To list them, use `tui-rl runs` alone.")
    else:
        _list_runs(as_json)


def _delete_runs(names: list[str], every: bool, as_json: bool) -> None:
    found = [path for name in names for path in islice(find_runs(name), None if every else 1)]
    paths = [str(path) for path in delete_runs(found)]
    if as_json:
        show_json({"deleted": paths[0], "all_deleted": paths})
    else:
        show(*(f"Deleted {path}." for path in paths))


def _list_runs(as_json: bool) -> None:
    found = saved_runs()
    if as_json:
        show_json({"runs": [run._asdict() | {"path": str(run.path)} for run in found]})
        return
    rows = [
        [
            *(run.id, run.name, run.algorithm + " (prediction)" * run.prediction, run.status),
            *(f"{run.episodes:,}", f"{run.steps:,}", f"{brief(run.size)}B"),
            time.strftime("%Y-%m-%d %H:%M", time.localtime(run.saved)),
        ]
        for run in found
    ]
    if rows:
        titles = ["id", "map", "algorithm", "status", "episodes", "steps", "size", "saved"]
        show(*columns([titles, *rows], left=(0, 1, 2, 3, 7)))
    size = sum(run.size for run in found)
    say(f"{counted(len(found), 'saved run')}, {brief(size)}B, in {runs_folder()}")


@click.command()
@click.option(
    "--size",
    default="21x21",
    metavar="ROWSxCOLS",
    show_default=True,
    help="In cells, walls counted.",
)
@click.option(
    "--seed",
    type=click.IntRange(0),
    default=0,
    metavar="N",
    help="The same seed gives the same maze.",
)
@click.option(
    "--loops",
    type=float,
    default=0.1,
    metavar="P",
    show_default=True,
    help="Chance of opening an inner wall; 0 is a perfect maze.",
)
def generate(size: str, seed: int, loops: float) -> None:
    """Print a new solvable maze."""
    click.echo(write_map(generate_maze(*parse_size(size), seed, loops)), nl=False)


COMMANDS = [solve, maps, runs, generate]
