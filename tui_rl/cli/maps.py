"""The command that lists the bundled maps."""

import shutil
import sys
import textwrap
from collections.abc import Iterator
from itertools import groupby

import click

from tui_rl.cli import options
from tui_rl.cli.output import say, show, show_json
from tui_rl.support.text import columns, counted
lazy from tui_rl.maps.catalogue import Summary, bundled_names, bundled_text, is_program, summary_of

NARROWEST_TEXT = 20


@click.command()
@click.argument("name", required=False)
@options.json_option
def maps(name: str | None, as_json: bool) -> None:
    """List the bundled maps, or print one's file to copy and change."""
    if name and as_json:
        show_json(summary_of(name)._asdict() | {"text": bundled_text(name)})
    elif name:
        click.echo(bundled_text(name), nl=False)
        if is_program(name):
            say(f"This is Python. For a map file, use `tui-rl solve {name} --save-map FILE`.")
    elif as_json:
        show_json({"maps": [summary_of(each)._asdict() for each in bundled_names()]})
    else:
        show(*_listing([summary_of(each) for each in bundled_names()]))


def _listing(summaries: list[Summary]) -> Iterator[str]:
    """In a pipe, each map keeps to one line."""
    labels = columns([[f"  {each.name}", _size(each)] for each in summaries])
    indent = len(labels[0]) + 2
    width = shutil.get_terminal_size().columns if sys.stdout.isatty() else sys.maxsize
    rows = zip(labels, summaries, strict=True)
    for index, (source, group) in enumerate(groupby(rows, lambda row: row[1].source)):
        yield from ("", source) if index else (source,)
        for label, summary in group:
            text = summary.description.removeprefix(f"{source}, ")
            yield from textwrap.wrap(
                text[:1].upper() + text[1:],
                max(width, indent + NARROWEST_TEXT),
                initial_indent=label.ljust(indent),
                subsequent_indent=" " * indent,
            )


def _size(summary: Summary) -> str:
    return counted(summary.states, "state") if summary.states else f"{summary.rows}×{summary.cols}"
