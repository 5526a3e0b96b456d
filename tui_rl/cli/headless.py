"""Training from the command line: what is printed before, during and after."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from tui_rl import api
from tui_rl.cli import printing
from tui_rl.cli.output import outliving, say, show, show_json
from tui_rl.cli.progress import Progress
from tui_rl.runs import narration
from tui_rl.runs.archive import read_run
from tui_rl.runs.findings import Finding, unused_settings
from tui_rl.runs.rehearsal import is_compiled
from tui_rl.runs.run import Run
from tui_rl.runs.saver import Saver
from tui_rl.runs.saving import Saving
from tui_rl.runs.trainer import extend, share_done, train_to_end
from tui_rl.runs.verdict import judge_run
from tui_rl.settings import Choices
from tui_rl.signals import noting_signals
from tui_rl.text import brief, number


def train_new(source: str, flags: dict[str, Any], saving: Saving, trace: int, as_json: bool) -> int:
    saving.check()
    solution = api.solve(source, **flags)
    for sentence in unused_settings(solution.problem, flags):
        say(f"Note: {sentence}")
    if not is_compiled(solution.problem.variant):
        say("Compiling the learner. This happens once.")
    run = Run(solution.problem)
    with _closing(saving.saver(run.problem.map.name)) as saver:
        return _train(run, solution.findings, saver, trace, as_json)


def train_saved(path: Path, lengths: Choices, saving: Saving, as_json: bool) -> int:
    saving.check(path)
    # The lock comes first, so that what is read is the last that its owner wrote.
    with _closing(saving.saver(path.stem, path)) as saver:
        run = read_run(path)
        extend(run, lengths)
        return _train(run, api.Solution(run.problem).findings, saver, 0, as_json)


@contextmanager
def _closing(saver: Saver | None) -> Iterator[Saver | None]:
    try:
        yield saver
    finally:
        if saver:
            saver.close()


def _train(
    run: Run, foreseen: list[Finding], saver: Saver | None, trace: int, as_json: bool
) -> int:
    """Returns the exit status."""
    if not as_json:
        show(*printing.heading(run.problem), printing.learning_line(run.problem))
    for found in foreseen:
        say(f"Warning: {found.message}")
    with noting_signals() as caught:
        traced = _trace(run, trace, caught, as_json)
        seconds = _train_with_progress(run, saver, caught)
    saved = saver if saver and saver.has_saved else None
    trouble = saver.trouble if saver else ""
    if trouble:
        say(f"Error: {trouble}")
    if caught and saved:
        say(f"Stopped. `tui-rl resume {saved.id}` goes on from here.")

    judging = time.perf_counter()
    result = api.Result(run, judge_run(run, foreseen))
    seconds += time.perf_counter() - judging
    # After a hangup there is no terminal to report to.
    with outliving(sys.stdout) if caught else nullcontext():
        if as_json:
            extras = {"train_seconds": seconds, "run": str(saved.path) if saved else None}
            show_json(result.report() | extras | ({"trace": traced} if trace else {}))
        else:
            show(*printing.effort_lines(run, seconds), "", *printing.verdict_lines(result.verdict))
            if saved:
                show(f"Saved as {saved.id}: {saved.path}")
    return 128 + caught[0] if caught else 1 if trouble else 0


def _trace(run: Run, steps: int, caught: list[int], as_json: bool) -> list[dict[str, Any]]:
    """Takes the first `steps` one by one. Prints each update, or for JSON returns them all."""
    updates = []
    while run.position.steps < steps and not run.ending and not caught:
        run.advance(1)
        update = run.last_update
        assert update
        if as_json:
            updates.append(update._asdict())
        else:
            moved, target, change = narration.describe_update(
                run.problem, update, run.position.steps
            )
            show(moved, f"    {target}", f"    {change}")
    return updates


def _train_with_progress(run: Run, saver: Saver | None, caught: list[int]) -> float:
    first, began, reported = run.position.steps, time.perf_counter(), ""

    def status() -> tuple[float, str]:
        at = run.position
        budget = f" of at most {brief(run.problem.budget)}" if run.is_open_ended else ""
        parts = [f"episode {brief(at.episodes)}", f"step {brief(at.steps)}{budget}"]
        if (mean := run.history.mean_of_last(at.episodes)) is not None:
            parts.append(f"return {number(mean)}")
        rate = (at.steps - first) / (time.perf_counter() - began)
        return share_done(run), ", ".join([*parts, f"{brief(rate)} steps/s"])

    def carry_on() -> bool:
        nonlocal reported
        if saver and saver.trouble and saver.trouble != reported:
            reported = saver.trouble
            progress.note(f"Warning: {reported} Training goes on.")
        return not caught

    with Progress(status) as progress:
        return train_to_end(run, saver, carry_on)
