"""What the app opens first, and the offer of a run that was interrupted."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tui_rl.maps.model import Map
from tui_rl.settings.choices import Choices
from tui_rl.storage.saving import Saving
from tui_rl.support.text import counted

if TYPE_CHECKING:
    from tui_rl.app.main_screen import MainScreen
    from tui_rl.app.session import Session
    from tui_rl.storage.summary import Summary

NO_MAP = Map("tui-rl", np.zeros((1, 1), np.uint16), ())


@dataclass(frozen=True)
class Launch:
    """A `map`, or else a saved `run` to play, to watch, or to go on with under `choices`."""

    map: Map = NO_MAP
    choices: Choices = field(default_factory=dict)
    saving: Saving = field(default_factory=Saving)
    offers_any_run: bool = False
    run: Path | None = None
    plays: bool = False
    watches: bool = False


def begin(desk: MainScreen, launch: Launch) -> None:
    worker = desk.worker
    if (path := launch.run) is None:
        _begin_map(desk, launch)
    elif launch.watches:
        worker.ask(lambda session: session.watch_run(path), is_fatal=True)
    else:
        worker.ask(
            lambda session: session.open_run(
                path, launch.choices, only_looks=launch.plays, watches_if_busy=launch.plays
            ),
            is_fatal=True,
        )
        if launch.plays:
            desk.press("g")


def _begin_map(desk: MainScreen, launch: Launch) -> None:
    map = launch.map
    if not map.is_complete:
        desk.open_map(map)
        return

    def open_or_offer(session: Session) -> Summary | None:
        if not (found := _interrupted_run(launch)):
            session.open_map(map)
        return found

    def offer(found: Summary | None) -> None:
        if found:
            from tui_rl.app.dialogs.menu import Choice, Menu

            episodes = counted(found.episodes, "episode")
            body = f"A run on {found.name} was interrupted after {episodes}. It stays saved."
            resume = Choice("y", "Go on with it", lambda: desk.open_run(found.path))
            afresh = Choice("n", f"Start a new run on {map.name}", lambda: desk.open_map(map))
            desk.app.push_screen(Menu("Resume?", body, [resume, afresh], on_escape=afresh.act))

    desk.worker.ask(open_or_offer, offer, is_fatal=True)


def _interrupted_run(launch: Launch) -> Summary | None:
    from tui_rl.storage.store import describe, saved_paths
    from tui_rl.storage.summary import INTERRUPTED

    if launch.saving != Saving() or not (paths := saved_paths()):
        return None
    latest, map = describe(paths[0]), launch.map
    is_same_map = (latest.name, latest.map_path) == (map.name, str(map.path or ""))
    return (
        latest if latest.status == INTERRUPTED and (launch.offers_any_run or is_same_map) else None
    )
