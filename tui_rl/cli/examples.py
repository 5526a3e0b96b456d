"""The command that lists and runs the examples."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import click

from tui_rl.cli import options
from tui_rl.cli.output import say, show, show_json
from tui_rl.examples.catalogue import Example, Part, list_examples, load_example
from tui_rl.support.errors import InputError
from tui_rl.support.text import columns
lazy from tui_rl.api.examples import ExampleResult, PartResult, run_example
lazy from tui_rl.cli.view_output import wrapped
lazy from tui_rl.exporting.files import check_run_destinations


@click.command()
@click.argument("name", required=False)
@click.option(
    "--chart", type=options.FILE, metavar="FILE", help="Draw its figure: .png, .svg or .pdf."
)
@click.option("--commands", "only_commands", is_flag=True, help="Print its commands, and run none.")
@options.force_option
@options.json_option
@options.ascii_option
@click.pass_context
def examples(
    context: click.Context,
    name: str | None,
    chart: Path | None,
    only_commands: bool,
    force: bool,
    as_json: bool,
) -> int:
    """List the textbook's figures and the exercises, or run one."""
    if name is None:
        if chart or only_commands:
            raise InputError("name an example, as in `tui-rl examples figure-4.1`")
        if as_json:
            show_json({"examples": [each.report() for each in list_examples()]})
        else:
            show(*_listing(list_examples()))
        return 0
    example = load_example(name)
    if only_commands:
        if chart or as_json:
            raise InputError("--commands runs nothing, so leave out --chart and --json")
        show(*(part.command for part in example.parts))
        return 0
    check_run_destinations({"chart": chart} if chart else {}, force)
    if as_json:
        found = run_example(name)
    else:
        results: list[PartResult] = []
        show(example.heading)
        for part in example.parts:
            if status := _run(context, part, results):
                return status
        for paragraph in filter(None, (example.reading, example.lesson, example.differences)):
            show("", *wrapped(paragraph))
        found = ExampleResult(example, tuple(results))
    if chart:
        found.export(chart=chart, force=force)
        say(f"Wrote {chart}.")
    if as_json:
        show_json(found.report())
    return 0


def _run(context: click.Context, part: Part, results: list[PartResult]) -> int:
    """Through the command's own parser, as if it had been typed. Returns its exit status."""
    show("", f"# {part.caption}", f"$ {part.command}")
    root = context.find_root()
    assert isinstance(root.command, click.Group)
    command = root.command.get_command(root, part.verb)
    assert command
    with command.make_context(part.verb, part.arguments[1:], root, obj=results) as inner:
        status: int = command.invoke(inner)
    return status


def _listing(every: list[Example]) -> Iterator[str]:
    lines = columns([[f"  {each.name}", each.title] for each in every], left=(0, 1))
    for group, rows in groupby(zip(lines, every, strict=True), lambda row: row[1].group):
        yield from (group, *(line for line, _ in rows), "")
    yield "`tui-rl examples NAME` runs one, and `--chart FILE` draws its figure."
