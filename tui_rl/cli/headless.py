"""Training from the command line: what is printed before, during and after."""

import time
from pathlib import Path
from typing import Any

from tui_rl import api
from tui_rl.cli import printing
from tui_rl.cli.output import say, show, show_json
from tui_rl.cli.progress import Progress
from tui_rl.cli.signals import noting_signals
from tui_rl.runs import narration
from tui_rl.runs.archive import read_run
from tui_rl.runs.findings import unused_settings
from tui_rl.runs.rehearsal import is_compiled
from tui_rl.runs.run import Run
from tui_rl.runs.saver import Saver
from tui_rl.runs.saving import Saving
from tui_rl.runs.trainer import extend, share_done, train_to_end
from tui_rl.runs.verdict import judge_run
from tui_rl.settings import Choices
from tui_rl.text import brief, counted, number


def train_new(source: str, flags: dict[str, Any], saving: Saving, trace: int, as_json: bool) -> int:
    saving.check()
    solution = api.solve(source, **flags)
    for sentence in unused_settings(solution.problem, flags):
        say(f"Note: {sentence}")
    if not is_compiled(solution.problem.variant):
        say("Compiling the learner. This happens once.")
    run = Run(solution.problem)
    return _train(run, solution, saving.saver(run.problem.map.name), trace, as_json)


def train_saved(path: Path, lengths: Choices, saving: Saving, as_json: bool) -> int:
    saving.check(path)
    # The lock comes first, so that what is read is the last that its owner wrote.
    saver = saving.saver(path.stem, path)
    try:
        run = read_run(path)
    except BaseException:
        if saver:
            saver.close()
        raise
    extend(run, lengths)
    return _train(run, api.Solution(run.problem), saver, 0, as_json)


def _train(run: Run, solution: api.Solution, saver: Saver | None, trace: int, as_json: bool) -> int:
    if not as_json:
        show(*printing.heading(run.problem), printing.learning_line(run.problem))
    for found in solution.findings:
        say(f"Warning: {found.message}")
    first, began, trouble = run.position.steps, time.perf_counter(), ""
    traced: list[dict[str, Any]] = []

    def status() -> tuple[float, str]:
        at = run.position
        mean = run.history.mean_of_last(at.episodes)
        budget = f" of at most {brief(run.problem.budget)}" if run.is_open_ended else ""
        rate = brief((at.steps - first) / (time.perf_counter() - began))
        returns = "" if mean is None else f", return {number(mean)}"
        return share_done(
            run
        ), f"episode {brief(at.episodes)}, step {brief(at.steps)}{budget}{returns}, {rate} steps/s"

    def carry_on() -> bool:
        nonlocal trouble
        if saver and saver.trouble and saver.trouble != trouble:
            trouble = saver.trouble
            progress.note(f"Warning: {trouble} Training goes on.")
        return not caught

    with noting_signals() as caught:
        while run.position.steps < trace and not run.ending and not caught:
            run.advance(1)
            assert run.last_update
            if as_json:
                traced.append(run.last_update._asdict())
            else:
                moved, *arithmetic = narration.describe_update(
                    run.problem, run.last_update, run.position.steps
                )
                show(moved, *(f"    {line}" for line in arithmetic))
        with Progress(status) as progress:
            seconds = train_to_end(run, saver, carry_on)
    if saver and saver.trouble:
        say(f"Error: {saver.trouble}")
    saved = saver if saver and saver.has_saved else None
    if caught and saved:
        say(f"Stopped. `tui-rl resume {saved.id}` goes on from here.")

    judging = time.perf_counter()
    result = api.Result(run, judge_run(run, solution.findings))
    seconds += time.perf_counter() - judging
    if as_json:
        extras = {"train_seconds": seconds, "run": str(saved.path) if saved else None}
        show_json(result.report() | extras | ({"trace": traced} if trace else {}))
    else:
        at = run.position
        mean = run.history.mean_of_last(at.episodes)
        lately = (
            ""
            if mean is None
            else f" Mean return of the last {min(100, at.episodes)}: {number(mean)}."
        )
        show(
            f"Trained {counted(at.episodes, 'episode')}, {counted(at.steps, 'step')}, in {seconds:.2f} s.{lately}"
        )
        if run.ending == "budget":
            show(f"Gave up at the budget of {run.problem.budget:,} steps.")
        show("", *printing.verdict_lines(result.verdict))
        if saved:
            show(f"Saved as {saved.id}: {saved.path}")
    return 128 + caught[0] if caught else int(bool(saver and saver.trouble))
