"""Writes results to files. A file's extension picks its format."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

from tui_rl.exporting.actions import Order, parse_order
from tui_rl.exporting.comparisons import write_curves, write_ranking
from tui_rl.exporting.episodes import episodes_note, write_episodes
from tui_rl.exporting.q_tables import QTable, write_q_csv, write_q_json, write_q_npy
from tui_rl.runs.curves import parse_curve
from tui_rl.runs.run import Run
from tui_rl.support.errors import InputError
from tui_rl.support.extras import require_extra
from tui_rl.support.files import Writer, require_free, user_path, write_files
from tui_rl.support.progress import abandonable, report
lazy from tui_rl.comparing.comparison import Comparison
lazy from tui_rl.exporting.animation import Animation
lazy from tui_rl.exporting.figures import comparison_figure, rendered
lazy from tui_rl.exporting.prediction_figure import prediction_figure
lazy from tui_rl.exporting.run_figure import run_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Q_WRITERS = {".csv": write_q_csv, ".json": write_q_json, ".npy": write_q_npy}


class Kind(NamedTuple):
    noun: str
    extensions: tuple[str, ...]
    extra: str = ""


Q_TABLE = Kind("a Q-table", tuple(Q_WRITERS))
EPISODES = Kind("a table of episodes", (".csv",))
COMPARISON = Kind("a comparison", (".csv",))
CHART = Kind("a chart", (".png", ".svg", ".pdf"), "plots")
ANIMATION = Kind("an animation", (".gif",), "plots")


def check_destinations(wanted: Iterable[tuple[Kind, Path]], force: bool) -> None:
    """Refuses any that would fail, so that no work is lost and no set of files is left in part."""
    taken: set[Path] = set()
    for kind, path in wanted:
        if path.suffix.lower() not in kind.extensions:
            raise InputError(f"{path}: {kind.noun} is written as {' or '.join(kind.extensions)}")
        require_free(path, force)
        if not os.access(path.resolve().parent, os.W_OK):
            raise InputError(f"there is no permission to write in {path.resolve().parent}")
        if path.resolve() in taken:
            raise InputError(f"{path} is named twice; each export needs a file of its own")
        taken.add(path.resolve())
        if kind.extra:
            require_extra(kind.extra)


RUN_EXPORTS = {"q_table": Q_TABLE, "episodes": EPISODES, "chart": CHART, "animation": ANIMATION}


def check_run_destinations(paths: Mapping[str, Path], force: bool) -> None:
    check_destinations(((RUN_EXPORTS[name], path) for name, path in paths.items()), force)


def export_run(
    run: Run,
    paths: Mapping[str, Path],
    force: bool = False,
    actions: Order | None = None,
    metric: str | None = None,
    by: str | None = None,
) -> list[str]:
    """`paths` has some of the keys of RUN_EXPORTS. If one cannot be written, none is.

    Returns notes on what the files leave out.
    """
    if actions is not None and "q_table" not in paths:
        raise InputError("--actions orders the columns of a Q-table, so add --q-table FILE")
    if actions is not None and run.problem.prediction:
        raise InputError("this run estimates state values, which have no actions to put in order")
    if (metric, by) != (None, None) and "chart" not in paths:
        raise InputError("--metric and --by choose the curve of a chart, so add --chart FILE")
    order = parse_order(actions, run.problem.world)
    paths = {name: user_path(path) for name, path in paths.items()}
    check_run_destinations(paths, force)
    writers: dict[Path, Writer] = {}
    if path := paths.get("q_table"):
        writers[path] = q_writer(path, QTable.of_run(run), order)
    if path := paths.get("episodes"):
        writers[path] = partial(write_episodes, run=run)
    if path := paths.get("chart"):
        figure = prediction_figure if run.problem.prediction else run_figure
        curve = parse_curve(metric, by, run.problem)
        writers[path] = chart_writer(path, lambda: figure(run, *curve))
    notes = [note] if "episodes" in paths and (note := episodes_note(run)) else []
    if path := paths.get("animation"):
        writers[path] = Animation(run, notes).write
    write_files(writers)
    return notes


def comparison_destinations(out: Path | None, chart: Path | None) -> list[tuple[Kind, Path]]:
    """The table goes to `out`, and the curves beside it."""
    tables = [(COMPARISON, out), (COMPARISON, _curves_beside(out))] if out else []
    return tables + ([(CHART, chart)] if chart else [])


def export_comparison(
    comparison: Comparison, out: Path | None, force: bool = False, chart: Path | None = None
) -> None:
    """If one file cannot be written, none is."""
    check_destinations(comparison_destinations(out, chart), force)
    writers: dict[Path, Writer] = {}
    if out:
        writers[out] = partial(write_ranking, comparison=comparison)
        writers[_curves_beside(out)] = partial(write_curves, comparison=comparison)
    if chart:
        writers[chart] = chart_writer(chart, lambda: comparison_figure(comparison))
    write_files(writers)


def _curves_beside(path: Path) -> Path:
    return path.parent / f"{path.stem}-curves{path.suffix}"


def q_writer(path: Path, table: QTable, order: Iterable[int] | None = None) -> Writer:
    columns = list(range(table.q.shape[1]) if order is None else order)
    return partial(Q_WRITERS[path.suffix.lower()], table=table, order=columns)


def chart_writer(path: Path, draw: Callable[[], Figure]) -> Writer:
    def render() -> bytes:
        figure = draw()
        report()
        return rendered(figure, path.suffix[1:].lower())

    def write(file: BinaryIO) -> None:
        file.write(abandonable(render))

    return write
