"""The commands that train with no app."""

from pathlib import Path
from typing import Any

import click

from tui_rl.cli import options
from tui_rl.cli.output import has_terminal, show
from tui_rl.settings.choices import parse_choices
from tui_rl.settings.declarations import LENGTHS
from tui_rl.storage.saving import Saving
lazy from tui_rl.app.launch import Launch, launch
lazy from tui_rl.cli.headless import train_new, train_saved
lazy from tui_rl.session.launch import chart_choice
lazy from tui_rl.storage.store import find_run


@click.command()
@click.argument("source", metavar="MAP")
@options.setting_options()
@options.agent_options
@options.policy_option
@options.out_option
@options.no_save_option
@options.force_option
@click.option(
    "--trace", type=click.IntRange(0), default=0, metavar="N", help="Print the first N updates."
)
@click.option(
    "--show",
    "shown",
    metavar="LIST",
    help="Print these in place of the route: episodes by number, values, policy or truth.",
)
@options.json_option
@options.ascii_option
def train(
    source: str,
    out: Path | None,
    no_save: bool,
    force: bool,
    trace: int,
    shown: str | None,
    as_json: bool,
    **flags: Any,
) -> int:
    """Train with no app, then give the route and the verdict.

    With --policy, or in a world of one action, estimate that policy's state values and give their
    error. `--episodes auto` then stops at an RMS error of 1% of the largest true value.
    """
    saving = Saving(out, no_save, force)
    return train_new(source, options.given(flags), saving, trace, as_json, shown)


@click.command()
@click.argument("name", metavar="[RUN]", required=False)
@options.setting_options(*LENGTHS, "pace")
@options.agent_options
@options.out_option
@options.no_save_option
@options.force_option
@options.paused_option
@options.metric_options
@options.json_option
@options.ascii_option
def resume(
    name: str | None,
    out: Path | None,
    no_save: bool,
    force: bool,
    paused: bool,
    as_json: bool,
    **flags: Any,
) -> int:
    """Go on with a saved run, up to a new total if one is given."""
    agent, check = flags.pop("agent"), flags.pop("check")
    chart = chart_choice(flags.pop("metric"), flags.pop("by"))
    choices, saving = parse_choices(options.given(flags)), Saving(out, no_save, force)
    path = find_run(name)
    if has_terminal() and not as_json:
        return launch(
            Launch(
                run=path,
                choices=choices,
                saving=saving,
                paused=paused,
                agent=agent,
                check=check,
                chart=chart,
            )
        )
    choices.pop("pace", None)
    return train_saved(path, choices, saving, as_json, agent, check)


@click.command("agent")
def starter() -> None:
    """Print a working Q-learner, to change and to run with --agent."""
    show(*(Path(__file__).parents[1] / "agents" / "starter.txt").read_text("utf-8").splitlines())


COMMANDS = [train, resume, starter]
