"""Writes results to files. A file's extension picks its format."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from tui_rl.comparing.comparison import Comparison
from tui_rl.errors import InputError
from tui_rl.exporting.comparisons import write_curves, write_ranking
from tui_rl.exporting.episodes import write_episodes
from tui_rl.exporting.q_tables import write_q_csv, write_q_json, write_q_npy
from tui_rl.extras import require_extra
from tui_rl.files import replacing, require_free
from tui_rl.runs.run import Run

Q_WRITERS = {".csv": write_q_csv, ".json": write_q_json, ".npy": write_q_npy}


class Kind(NamedTuple):
    noun: str
    extensions: tuple[str, ...]
    extra: str = ""


Q_TABLE = Kind("a Q-table", tuple(Q_WRITERS))
EPISODES = Kind("a table of episodes", (".csv",))
COMPARISON = Kind("a comparison", (".csv",))
CHART = Kind("a chart", (".png", ".svg", ".pdf"), "plots")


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


def export_q_table(run: Run, path: Path, force: bool = False) -> None:
    check_destinations([(Q_TABLE, path)], force)
    with replacing(path) as file:
        Q_WRITERS[path.suffix.lower()](file, run)


def export_episodes(run: Run, path: Path, force: bool = False) -> None:
    check_destinations([(EPISODES, path)], force)
    with replacing(path) as file:
        write_episodes(file, run)


def export_chart(run: Run, path: Path, force: bool = False) -> None:
    check_destinations([(CHART, path)], force)
    from tui_rl.exporting.figures import run_figure, save_figure

    save_figure(run_figure(run), path)


RUN_EXPORTS = {
    "q_table": (Q_TABLE, export_q_table),
    "episodes": (EPISODES, export_episodes),
    "chart": (CHART, export_chart),
}


def check_run_destinations(paths: Mapping[str, Path], force: bool) -> None:
    check_destinations(((RUN_EXPORTS[name][0], path) for name, path in paths.items()), force)


def export_run(run: Run, paths: Mapping[str, Path], force: bool = False) -> None:
    """`paths` has some of the keys of RUN_EXPORTS."""
    check_run_destinations(paths, force)
    for name, path in paths.items():
        RUN_EXPORTS[name][1](run, path, force)


def comparison_destinations(path: Path) -> list[tuple[Kind, Path]]:
    """The table goes to `path`, and the curves beside it."""
    return [(COMPARISON, path), (COMPARISON, path.parent / f"{path.stem}-curves{path.suffix}")]


def export_comparison(comparison: Comparison, path: Path, force: bool = False) -> None:
    destinations = comparison_destinations(path)
    check_destinations(destinations, force)
    for (_, each), write in zip(destinations, (write_ranking, write_curves), strict=True):
        with replacing(each) as file:
            write(file, comparison)


def export_comparison_chart(comparison: Comparison, path: Path, force: bool = False) -> None:
    check_destinations([(CHART, path)], force)
    from tui_rl.exporting.figures import comparison_figure, save_figure

    save_figure(comparison_figure(comparison), path)
