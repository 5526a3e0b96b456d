"""Asks for a moment to run on to, or to go back to."""

from functools import partial

from tui_rl.app.dialogs.form import Field, Form, Values
from tui_rl.app.dialogs.menu import Choice, Menu
from tui_rl.session.worker import Worker
from tui_rl.support.errors import InputError
from tui_rl.worlds.world import World


def until_menu(world: World, state: int | None, worker: Worker) -> Menu:
    """`state` is the cursor's."""

    def run_until(what: str) -> None:
        worker.ask(lambda session: session.training.run_until(what, state or 0))

    moments = {"e": ("episode", "The episode ends")}
    if world.has_goal:
        moments["g"] = ("goal", "A goal is reached")
    if state is not None:
        noun, name = "cell" if world.map.has_picture else "state", world.space.name(state)
        moments["c"] = ("updated", f"The cursor's {noun}, {name}, is updated")
    if len(world.actions) > 1:
        moments["o"] = ("optimal", "The greedy policy is optimal")
    if world.map.changes:
        moments["m"] = ("change", f"The map changes, after step {world.map.changes[0].step:,}")
    choices = [Choice(key, text, partial(run_until, what)) for key, (what, text) in moments.items()]
    return Menu("Run until", "", choices)


def jump_form(latest: int, worker: Worker) -> Form:
    def jump(values: Values) -> None:
        typed = values["episode"].replace(",", "") or str(latest + 1)
        if not typed.isdecimal() or len(typed) > 18:
            raise InputError("The episode must be a whole number, from 0.")
        worker.ask(lambda session: session.training.seek(episodes=int(typed)))

    help = (
        f"Shows the run as it was after this many episodes, from 0 to {latest:,}. "
        "Going on replays what happened; a change there starts a new run."
    )
    return Form("Jump", "jump", [Field("episode", "", help, "the latest")], jump)
