"""Asks for a moment to run on to, or to go back to."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from tui_rl.app.dialogs.form import Field, Form
from tui_rl.app.dialogs.menu import Choice, Menu
from tui_rl.support.errors import InputError

if TYPE_CHECKING:
    from tui_rl.app.main_screen import MainScreen


def ask_until(desk: MainScreen) -> None:
    scene = desk.mode.scene()
    if scene.tables is None:
        return
    world = scene.tables.problem.world
    state = world.space.with_place(scene.state, scene.map.index(desk.options.cursor))

    def run_until(what: str) -> None:
        desk.worker.ask(lambda session: session.training.run_until(what, state))

    moments = {"e": ("episode", "The episode ends"), "g": ("goal", "A goal is reached")}
    if state < len(world.playable) and world.playable[state]:
        moments["c"] = (
            "updated",
            f"The cursor's cell, {world.space.name(state)}, is updated",
        )
    moments["o"] = ("optimal", "The greedy policy is optimal")
    choices = [Choice(key, text, partial(run_until, what)) for key, (what, text) in moments.items()]
    desk.app.push_screen(Menu("Run until", "", choices))


def ask_episode(desk: MainScreen) -> None:
    if (snapshot := desk.worker.snapshot) is None:
        return

    def jump(values: dict[str, str]) -> None:
        typed = values["episode"].replace(",", "") or str(snapshot.tip_episodes + 1)
        if not typed.isdecimal() or len(typed) > 18:
            raise InputError("The episode must be a whole number, from 0.")
        desk.worker.ask(lambda session: session.training.seek(episodes=int(typed)))

    help = (
        f"Shows the run as it was after this many episodes, from 0 to {snapshot.tip_episodes:,}. "
        "Going on replays what happened; a change there starts a new run."
    )
    desk.app.push_screen(Form("Jump", "jump", [Field("episode", "", help, "the latest")], jump))
