"""The command line. Each command imports what it needs when it runs, so that help is instant."""

import gc
import os
import sys
from importlib import import_module
from typing import Any, NoReturn

import click

from tui_rl.cli import inspecting, opening, training
from tui_rl.cli.output import configure_streams, ignoring_write_errors, say
from tui_rl.settings.hints import our_word_hint
from tui_rl.support.errors import InputError, suggestion
from tui_rl.support.files import describe_os_error

DEFAULT_COMMAND = "open"
# By module. These are imported only when they are run or listed.
LATE_COMMANDS = {
    "plan": "planning",
    "compare": "comparing",
    "examples": "examples",
    "export": "exchanging",
    "judge": "exchanging",
}


class Commands(click.Group):
    """Whatever does not begin with a command's name goes to the app."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        names = self.list_commands(ctx)
        own = (*names, *ctx.help_option_names, "--version")
        if not args or args[0] not in own:
            is_word = args and args[0].isalpha() and not os.path.lexists(args[0])
            if is_word and len(args) > 1 and not args[1].startswith("-"):
                raise InputError(f"there is no command {args[0]}.{suggestion(args[0], names)}")
            args = [DEFAULT_COMMAND, *args]
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.NoSuchOption as error:
            flags = [flag for each in (error.ctx or ctx).command.params for flag in each.opts]
            if hint := our_word_hint(error.option_name, flags, "--"):
                raise InputError(error.message + hint) from None
            raise

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, *LATE_COMMANDS]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in LATE_COMMANDS:
            return super().get_command(ctx, cmd_name)
        module = import_module(f"{__name__}.{LATE_COMMANDS[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command


@click.group(
    cls=Commands,
    commands=[*opening.COMMANDS, *training.COMMANDS, *inspecting.COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    subcommand_metavar="[MAP] [SETTINGS] | COMMAND [ARGS]...",
    options_metavar="",
)
@click.version_option(package_name="tui-rl", prog_name="tui-rl")
def commands() -> None:
    """Train a tabular learner on a text map, and watch it learn.

    With no command, this opens the app on MAP: a file, a bundled map's name or gym:ID.
    `tui-rl open --help` lists the settings.
    """


def main() -> NoReturn:
    configure_streams()
    # NumPy's linear algebra is hardly used, and its threads slow every start on a large server.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports make a great many objects and little garbage.
    gc.set_threshold(100_000)
    try:
        status = commands.main(prog_name="tui-rl", standalone_mode=False) or 0
    except InputError as error:
        status = _fail(str(error), 2)
    except click.ClickException as error:
        status = _fail(error.format_message(), error.exit_code)
    except click.Abort as abort:
        # Click takes any EOFError for Ctrl+D at a prompt, and there are no prompts here.
        if isinstance(abort.__cause__, EOFError):
            status = _fail(f"a file ended sooner than it should: {abort.__cause__!r}", 1)
        else:
            status = 130
    except OSError as error:
        status = _fail(describe_os_error(error), 1)
    except MemoryError:
        status = _fail("out of memory", 1)
    if sys.stdout:
        with ignoring_write_errors(sys.stdout):
            sys.stdout.flush()
    gc.freeze()
    sys.exit(status)


def _fail(message: str, status: int) -> int:
    say(f"tui-rl: {message}")
    return status
