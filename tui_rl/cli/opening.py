"""The commands that open the app, and what they do where there is no terminal."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from tui_rl.cli import options
from tui_rl.cli.output import has_terminal, say, show
from tui_rl.settings.choices import parse_choices
from tui_rl.settings.declarations import SETTINGS
from tui_rl.storage.saving import Saving
from tui_rl.support.errors import InputError
lazy from tui_rl import api
lazy from tui_rl.app.launch import Launch, launch
lazy from tui_rl.cli.headless import train_new
lazy from tui_rl.cli.printing import frames
lazy from tui_rl.problems.sources import open_map
lazy from tui_rl.session.launch import TableFile, chart_choice
lazy from tui_rl.storage.locks import is_in_use
lazy from tui_rl.storage.store import describe, find_run, is_of_map, saved_paths

FIRST_MAP = "tutorial-5x5"
WAIT_FOR_A_RUN_SECONDS = 8
NO_TERMINAL = "The app needs a terminal; over SSH, use `ssh -t`."


@click.command("open")
@click.argument("source", metavar="[MAP]", required=False)
@options.setting_options(*SETTINGS)
@options.agent_options
@options.policy_option
@options.metric_options
@click.option("--table", type=options.FILE, metavar="FILE", help="Look at your own table.")
@options.actions_option
@options.transposed_option
@options.out_option
@options.no_save_option
@options.force_option
@options.paused_option
@options.ascii_option
def open_app(
    source: str | None, out: Path | None, no_save: bool, force: bool, paused: bool, **flags: Any
) -> int:
    """Open the app and start training. The word `open` may be left out."""
    table, actions, transposed = (flags.pop(name) for name in ("table", "actions", "transposed"))
    chart = chart_choice(flags.pop("metric"), flags.pop("by"))
    if not table and (actions or transposed):
        raise InputError("--actions and --transposed say how to read a --table, and none is named")
    if table and (flags["agent"] or not source or not has_terminal()):
        raise InputError(
            "--table needs its MAP, a terminal, and no --agent. `tui-rl judge` needs no terminal."
        )
    saving, typed = Saving(out, no_save, force), options.given(flags)
    if not has_terminal():
        say(f"{NO_TERMINAL} Running as `tui-rl train`.")
        return train_new(source or FIRST_MAP, typed, saving, trace=0, as_json=False)
    if source == "-":
        raise InputError("the app reads keys from standard input, so it cannot read a map there")
    agent, check = typed.pop("agent", None), typed.pop("check", None)
    policy, env_args = typed.pop("policy", None), typed.pop("env_args", None)
    map = open_map(source or FIRST_MAP, parse_choices(typed), env_args)
    return launch(
        Launch(
            map,
            saving=saving,
            offers_any_run=source is None,
            paused=paused,
            agent=agent,
            check=check,
            policy=policy,
            chart=chart,
            table=TableFile(table, actions, transposed) if table else None,
        )
    )


@click.command()
@click.argument("name", metavar="[RUN]", required=False)
@options.ascii_option
def play(name: str | None) -> int:
    """Step through a saved run's greedy policy."""
    path = find_run(name)
    if has_terminal():
        return launch(Launch(run=path, plays=True))
    result = api.open_run(path)
    for lines in frames(result.route, result.q):
        show(*lines)
    return 0


@click.command()
@click.argument("name", metavar="[RUN]", required=False)
@options.metric_options
@options.ascii_option
def watch(name: str | None, metric: str | None, by: str | None) -> int:
    """Follow a run that another process is training."""
    if not has_terminal():
        raise InputError(f"{NO_TERMINAL} `tui-rl runs` shows how far each run has got.")
    chart, path = chart_choice(metric, by), _run_in_training(name) or find_run(name)
    return launch(Launch(run=path, watches=True, chart=chart))


def _run_in_training(name: str | None) -> Path | None:
    """One that was started a moment ago has not been saved yet, so this waits a little."""
    deadline, told = time.monotonic() + WAIT_FOR_A_RUN_SECONDS, False
    while time.monotonic() < deadline:
        for path in saved_paths():
            if is_in_use(path) and (name is None or is_of_map(describe(path), name)):
                return path
        if not told:
            with suppress(InputError):
                if name and not is_of_map(describe(find_run(name)), name):
                    return None
            say("Waiting for a run to start…")
            told = True
        time.sleep(0.1)
    return None


COMMANDS = [open_app, play, watch]
