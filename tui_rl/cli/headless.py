"""Training from the command line: what is printed before, during and after."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from tui_rl.agents.loading import optional_agent
from tui_rl.agents.run import AgentRun, new_run, require_no_error, taken_over
from tui_rl.agents.supervising import LOG
from tui_rl.analysis.findings import Finding, unused_settings
from tui_rl.analysis.judging import known_before_training
from tui_rl.analysis.training_findings import alpha_warning, long_run_note
from tui_rl.analysis.verdict import Verdict
from tui_rl.analysis.verdict_text import describe_discount
from tui_rl.api.training import problem_to_train, result_of
from tui_rl.cli import printing
from tui_rl.cli.output import begin_json, end_json, ignoring_write_errors, say, show, show_json
from tui_rl.cli.predicting import error_lines, estimate_lines, estimating_line
from tui_rl.cli.progress import Progress
from tui_rl.cli.results import leave_result
from tui_rl.learning.position import LastUpdate
from tui_rl.problems.problem import Problem
from tui_rl.runs.explaining import trace_lines, trace_record
from tui_rl.runs.run import Run
from tui_rl.runs.training import extend, needs_compiled_loop, share_done, train_to_end
from tui_rl.settings.choices import Choices
from tui_rl.storage.archive import read_run
from tui_rl.storage.saver import Saver, train_and_save
from tui_rl.storage.saving import Saving
from tui_rl.storage.summary import TRAINING
from tui_rl.support.signals import noting_signals
from tui_rl.support.text import brief, number
lazy from tui_rl.cli.view_output import show_views
lazy from tui_rl.exporting.views import Wanted, run_views, wanted_of_run
lazy from tui_rl.runs.precompile import is_compiled

# With a constant α, small worlds hit upon the optimum well within this share of the budget.
SHARE_BEFORE_WARNING = 0.01


def train_new(
    source: str,
    flags: dict[str, Any],
    saving: Saving,
    trace: int,
    as_json: bool,
    shown: str | None = None,
) -> int:
    saving.check()
    author = optional_agent(flags.pop("agent", None), flags.pop("check", None), _always)
    problem = problem_to_train(source, author, **flags)
    wanted = None if shown is None else wanted_of_run(shown, problem)
    for sentence in filter(None, [*unused_settings(problem, flags), long_run_note(problem)]):
        say(f"Note: {sentence}")
    run, known = new_run(problem, _always), known_before_training(problem)
    with _closing(saving.saver(run.problem.map.name)) as saver:
        return _train(run, known, saver, trace, as_json, wanted)


def train_saved(
    path: Path,
    lengths: Choices,
    saving: Saving,
    as_json: bool,
    agent: str | None,
    check: str | None,
) -> int:
    saving.check(path)
    author = optional_agent(agent, check, _always)
    # The lock comes first, so that what is read is the last that its owner wrote.
    with _closing(saving.saver(path.stem, path)) as saver:
        run = read_run(path)
        run = taken_over(run, author, _always) if author else run
        run.require_trainable()
        extend(run, lengths)
        return _train(run, known_before_training(run.problem), saver, 0, as_json)


def _always() -> bool:
    return True


@contextmanager
def _closing(saver: Saver | None) -> Iterator[Saver | None]:
    try:
        yield saver
    finally:
        if saver:
            saver.close()


def _train(
    run: Run,
    known: list[Finding],
    saver: Saver | None,
    trace: int,
    as_json: bool,
    wanted: Wanted | None = None,
) -> int:
    """Returns the exit status."""
    if needs_compiled_loop(run) and not is_compiled(run.problem.variant):
        say("Compiling the learner. This happens once.")
    with noting_signals() as caught:
        if isinstance(run, AgentRun):
            run.carry_on = lambda: not caught
        # A reader that leaves early, as `head` does, ends the output but not a run that is saved.
        with ignoring_write_errors(sys.stdout) as unwritten:
            if not as_json:
                show(*printing.heading(run.problem), _task_line(run.problem))
            for found in known:
                say(f"Warning: {found.message}")
            if trace:
                _show_trace(run, _updates(run, trace, saver, caught), as_json)
        if unwritten and not saver:
            raise unwritten[0]
        seconds = _train_with_progress(run, saver, caught)
    saved = saver if saver and saver.has_saved else None
    failure = saver.failure if saver else ""
    if failure:
        say(f"Error: {failure}")
    if LOG.path:
        say(f"What your agent printed is in {LOG.path}")
    if caught and saved:
        again = " --agent FILE" * isinstance(run, AgentRun)
        say(f"Stopped. `tui-rl resume {saved.id}{again}` goes on from here.")
    elif unwritten:
        raise unwritten[0]

    judging = time.perf_counter()
    leave_result(result := result_of(run, known))
    seconds += time.perf_counter() - judging
    # After a hangup there is no terminal to report to.
    with ignoring_write_errors(sys.stdout) if caught else nullcontext():
        if as_json:
            extras = {"train_seconds": seconds, "run": str(saved.path) if saved else None}
            (end_json if trace else show_json)(result.report() | extras)
        else:
            show(*printing.effort_lines(run, seconds))
            if wanted:
                show_views(run_views(run, wanted))
            show("", *_verdict_lines(result.verdict, is_brief=bool(wanted)))
            if saved:
                show(f"Saved as {saved.id}: {saved.path}")
    if not caught:
        require_no_error(run)
    return 128 + caught[0] if caught else 1 if failure else 0


def _task_line(problem: Problem) -> str:
    if problem.prediction:
        return estimating_line(problem.prediction, problem)
    return printing.learning_line(problem)


def _verdict_lines(verdict: Verdict, is_brief: bool) -> list[str]:
    if prediction := verdict.problem.prediction:
        return (error_lines if is_brief else estimate_lines)(prediction, verdict)
    lines = (printing.judgement_lines if is_brief else printing.verdict_lines)(verdict)
    return lines if verdict.problem.world.has_goal else lines + describe_discount(verdict)


def _updates(run: Run, steps: int, saver: Saver | None, caught: list[int]) -> Iterator[LastUpdate]:
    """Takes the first `steps` one by one."""
    while run.position.steps < steps and not run.ending and not caught:
        before = run.position.steps
        run.advance(1)
        if saver:
            saver.save_if_due(run, TRAINING)
        if (update := run.last_update) and run.position.steps > before:
            yield update


def _show_trace(run: Run, updates: Iterator[LastUpdate], as_json: bool) -> None:
    if as_json:
        begin_json("trace", (trace_record(run, update) for update in updates))
        return
    for update in updates:
        show(*trace_lines(run, update))


def _train_with_progress(run: Run, saver: Saver | None, caught: list[int]) -> float:
    first, began, reported = run.position.steps, time.perf_counter(), ""
    may_warn = run.is_open_ended

    def status() -> tuple[float, str]:
        at = run.position
        budget = f" of at most {brief(run.problem.budget)}" if run.is_open_ended else ""
        parts = [f"episode {brief(at.episodes)}", f"step {brief(at.steps)}{budget}"]
        if run.problem.prediction:
            parts.append(f"RMS error {number(run.checks[-1].error or 0.0, 3)}")
        elif (mean := run.history.mean_of_last(at.episodes)) is not None:
            parts.append(f"return {number(mean)}")
        rate = (at.steps - first) / (time.perf_counter() - began)
        return share_done(run), ", ".join([*parts, f"{brief(rate)} steps/s"])

    def carry_on() -> bool:
        nonlocal reported, may_warn
        is_late = run.position.steps > SHARE_BEFORE_WARNING * run.problem.budget
        if may_warn and is_late and not run.ending:
            may_warn = False
            if warning := alpha_warning(run.problem):
                progress.note(f"Warning: {warning}")
        if saver and saver.failure and saver.failure != reported:
            reported = saver.failure
            progress.note(f"Warning: {reported} Training goes on.")
        return not caught

    with Progress(status) as progress:
        return train_and_save(run, saver, carry_on) if saver else train_to_end(run, carry_on)
