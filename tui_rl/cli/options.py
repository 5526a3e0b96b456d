"""Options that several commands share. The settings' flags come from their one declaration."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from tui_rl.cli.output import use_ascii
from tui_rl.settings.algorithms import CHECKED_RULES
from tui_rl.settings.choices import public_name
from tui_rl.settings.declarations import SETTINGS, Scope
from tui_rl.settings.env_args import parse_env_args
from tui_rl.support.files import user_path


class _File(click.Path):
    """A shell leaves the `~` of `--out=~/a.run` as it is."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Path:
        return user_path(value)


FILE = _File()

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object.")
force_option = click.option("--force", is_flag=True, help="Replace a file that exists.")
out_option = click.option("--out", type=FILE, metavar="RUN", help="Save the run in this file.")
no_save_option = click.option("--no-save", is_flag=True, help="Do not save the run.")
paused_option = click.option("--paused", is_flag=True, help="Open the app with the run paused.")
actions_option = click.option(
    "--actions", metavar="ORDER", help="The table's order of actions, such as up,down,left,right."
)
policy_option = click.option(
    "--policy", metavar="random|FILE", help="A policy whose state values are to be found."
)
at_step_option = click.option(
    "--at-step", metavar="N", help="On a map with changes, take the world as it is from this step."
)
transposed_option = click.option(
    "--transposed", is_flag=True, help="The table counts states column by column, as Q[x][y] does."
)
ascii_option = click.option(
    "--ascii",
    is_flag=True,
    expose_value=False,
    callback=lambda context, option, chosen: use_ascii() if chosen else None,
    help="Draw with ASCII alone.",
)
env_arg_option = click.option(
    "--env-arg",
    "env_args",
    metavar="KEY=VALUE",
    multiple=True,
    callback=lambda context, option, typed: parse_env_args(typed) or None,
    help="For gym:ID, an argument of gymnasium.make, such as is_slippery=False. Repeatable.",
)


def agent_options[Command: Callable[..., Any]](command: Command) -> Command:
    check = click.option(
        "--check",
        type=click.Choice(CHECKED_RULES),
        help="Stop at the agent's first update that differs from this rule.",
    )
    agent = click.option(
        "--agent", metavar="FILE[:CLASS]", help="Run your own learner. `tui-rl agent` prints one."
    )
    return agent(check(command))


def metric_options[Command: Callable[..., Any]](command: Command) -> Command:
    metric = click.option(
        "--metric",
        metavar="NAME",
        help="What to measure: return (the default, or with --policy error), steps, episodes, "
        "total-reward, greedy-return, error, start-value or action-share:STATE:ACTION.",
    )
    by = click.option(
        "--by", metavar="episode|step", help="What a curve is counted in. By default, episodes."
    )
    return metric(by(command))


def setting_options[Command: Callable[..., Any]](*names: str) -> Callable[[Command], Command]:
    """Flags for these settings; by default for all but those of the display."""
    names = names or tuple(name for name, each in SETTINGS.items() if each.scope != Scope.DISPLAY)

    def decorate(command: Command) -> Command:
        if any(SETTINGS[name].scope == Scope.READING for name in names):
            command = env_arg_option(command)
        for name in reversed(names):
            setting, flag = SETTINGS[name], f"--{public_name(name)}"
            if setting.metavar:
                listed = f" One of {', '.join(setting.options)}." if setting.options else ""
                repeats = setting.scope == Scope.READING and not setting.options
                option = click.option(
                    flag,
                    name,
                    metavar=setting.metavar,
                    help=setting.help + listed,
                    multiple=repeats,
                )
            else:
                option = click.option(
                    f"{flag}/--no-{flag[2:]}", name, default=None, help=setting.help
                )
            command = option(command)
        return command

    return decorate


def given(flags: dict[str, Any]) -> dict[str, Any]:
    """The settings that were on the command line, still as they were typed, and any `env_args`."""
    typed = {name: value for name, value in flags.items() if value is not None and value != ()}
    return typed | {"legend": ",".join(typed["legend"])} if "legend" in typed else typed
