"""A GIF of a run's learning, and then of its greedy route."""

import io
from collections.abc import Iterator
from functools import cache
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from matplotlib.colors import to_rgba_array
from PIL import Image

from tui_rl.analysis.judging import judge_table
from tui_rl.analysis.narration import describe_frame
from tui_rl.analysis.verdict import Verdict
from tui_rl.analysis.verdict_text import describe_verdict
from tui_rl.exporting.captions import captioned, wrapped
from tui_rl.exporting.frames import Frames, GridFrames, ProcessFrames
from tui_rl.exporting.hazards import PATROL_COLOUR
from tui_rl.exporting.moments import REPLAY_SECONDS, Moment, past_of
from tui_rl.exporting.pictures import plain_style
from tui_rl.exporting.policy_map import (
    AGENT_COLOUR,
    DOOR_COLOUR,
    ROLE_COLOURS,
    ROUTE_COLOUR,
    VALUE_COLOURS,
    WRONG_COLOUR,
)
from tui_rl.problems.author import Author
from tui_rl.runs.run import Run
from tui_rl.support.progress import part, report
from tui_rl.support.text import counted, number

MOST_MOMENTS, FEWEST_MOMENTS, MOST_STEPS = 24, 6, 100
# A process's moments are kept whole, so a large one gets fewer.
MOST_STATES_KEPT = 20_000_000
MOST_BYTES = 8_000_000
# In milliseconds.
MOMENT, SLOWEST_STEP, QUICKEST_STEP, WHOLE_ROUTE, PAUSE, LAST_PAUSE = 300, 450, 80, 6000, 1200, 3000
MOST_LINES_BELOW = 4
REPLAY_SHARE = 0.5


class Frame(NamedTuple):
    """`status` goes above the picture, and `remark` below."""

    picture: Image.Image
    status: str
    remark: str
    milliseconds: int


class Animation:
    """Writing it adds to `notes` what it leaves out."""

    def __init__(self, run: Run, notes: list[str]) -> None:
        self._run, self._notes = run, notes

    def write(self, file: BinaryIO) -> None:
        with plain_style():
            images, durations = self._images()
        while len(content := _encoded(images, durations)) > MOST_BYTES and len(images) > 2:
            report()
            # Every other frame goes, but never the first or the last.
            images, durations = ([*each[:-1:2], each[-1]] for each in (images, durations))  # type: ignore[assignment]
        file.write(content)

    def frames(self) -> Iterator[Frame]:
        run = self._run
        verdict = judge_table(run.problem, run.q, known=[])
        kind = GridFrames if run.problem.map.has_picture else ProcessFrames
        frames: Frames[Any] = kind(run, verdict.route)
        if author := run.problem.author:
            self._notes.append(_route_alone(author))
        else:
            yield from self._learning(frames, verdict)
        yield from self._route(frames, verdict)

    def _images(self) -> tuple[list[Image.Image], list[int]]:
        run, images, durations, height = self._run, [], [], 0
        map = run.problem.map
        title = f"{map.title or map.name}: {run.problem.learner.title}"
        for picture, status, remark, milliseconds in self.frames():
            above = [*wrapped(title, picture.width, 1), *wrapped(status, picture.width, 1)]
            image = captioned(picture, above, wrapped(remark, picture.width, MOST_LINES_BELOW))
            images.append(image.quantize(palette=_palette(), dither=Image.Dither.NONE))
            durations.append(milliseconds)
            height = max(height, image.height)
        # Cropping past the edge fills with the first colour, which is white.
        return [image.crop((0, 0, image.width, height)) for image in images], durations

    def _learning(self, frames: Frames[Any], verdict: Verdict) -> Iterator[Frame]:
        run, errors = self._run, {}

        def look(moment: Run) -> Any:
            if prediction := moment.problem.prediction:
                errors[moment.position.steps] = prediction.rms_error(moment.q)
            return frames.look(moment)

        most = MOST_MOMENTS
        if not run.problem.map.has_picture:
            most = min(most, max(FEWEST_MOMENTS, MOST_STATES_KEPT // len(run.q)))
        with part(0, REPLAY_SHARE):
            moments, cut_at = past_of(run, look, most)
        jumps = []
        if cut_at is not None:
            jumps = [
                f"Replaying stops after {REPLAY_SECONDS} seconds, so the animation jumps from step "
                f"{cut_at:,} to step {run.position.steps:,}."
            ]
        self._notes += jumps
        pictures = frames.learning([moment.look.picture for moment in moments])
        for index, (moment, picture) in enumerate(zip(moments, pictures, strict=True)):
            report(REPLAY_SHARE + 0.25 * index / len(moments))
            status, remark = _status(moment, errors.get(moment.steps)), _changes(moment)
            if moment is moments[-1]:
                yield Frame(picture, status, " ".join([remark, *jumps]), PAUSE)
            else:
                is_new = not index or moment.changed_at != moments[index - 1].changed_at
                yield Frame(picture, status, remark, 2 * MOMENT if is_new else MOMENT)

    def _route(self, frames: Frames[Any], verdict: Verdict) -> Iterator[Frame]:
        route, author = verdict.route, verdict.problem.author
        count = min(route.steps, MOST_STEPS)
        steps = np.linspace(0, route.steps, count + 1).round().astype(int).tolist()
        # A GIF counts in hundredths of a second.
        pace = round(min(max(WHOLE_ROUTE // (count + 1), QUICKEST_STEP), SLOWEST_STEP), -1)
        name = _route_name(verdict)
        for index, (step, picture) in enumerate(zip(steps, frames.following(steps), strict=True)):
            report(0.75 + 0.25 * index / len(steps))
            status = f"{name}: step {step:,} of {route.steps:,}"
            if step == route.steps:
                yield Frame(picture, status, describe_verdict(verdict), LAST_PAUSE)
            elif author and not step:
                yield Frame(picture, status, _route_alone(author), LAST_PAUSE)
            else:
                yield Frame(picture, status, describe_frame(route, step), pace)


def _route_alone(author: Author) -> str:
    return f"The animation has the route alone. {author.refusal('Showing the learning')}"


def _status(moment: Moment[Any], error: float | None) -> str:
    status = f"Learning: {counted(moment.episodes, 'episode')}, {counted(moment.steps, 'step')}"
    return status if error is None else f"{status}, RMS error {number(error, 3)}"


def _changes(moment: Moment[Any]) -> str:
    return "" if moment.changed_at is None else f"The world changed at step {moment.changed_at:,}."


def _route_name(verdict: Verdict) -> str:
    if prediction := verdict.problem.prediction:
        return f"One episode of {prediction.called}"
    is_sample = verdict.problem.world.dynamics.is_stochastic
    return "One sample of the greedy route" if is_sample else "Greedy route"


@cache
def _palette() -> Image.Image:
    """One for all frames, so that nothing flickers: the grounds, and each ink fading into them."""
    scale = VALUE_COLOURS(np.linspace(0, 1, 96))
    roles = to_rgba_array([*ROLE_COLOURS.values(), DOOR_COLOUR, PATROL_COLOUR, WRONG_COLOUR])
    inks = to_rgba_array(["black", ROUTE_COLOUR, AGENT_COLOUR, "C0"])[:, None, None]
    grounds, shares = (
        np.vstack([roles[:1], scale[::19]])[:, None],
        np.linspace(0.2, 0.8, 4)[:, None],
    )
    edges = (shares * inks + (1 - shares) * grounds).reshape(-1, 4)
    greys = to_rgba_array([str(level) for level in np.linspace(0.04, 0.94, 16)])
    colours = np.vstack([roles, inks[:, 0, 0], scale, edges, greys])
    palette = Image.new("P", (1, 1))
    palette.putpalette((colours[:, :3] * 255).round().astype(np.uint8).tobytes())
    return palette


def _encoded(images: list[Image.Image], durations: list[int]) -> bytes:
    """In memory, so that its size is known before it is written."""
    content = io.BytesIO()
    first, *rest = images
    first.save(content, "GIF", append_images=rest, duration=durations, loop=0)
    return content.getvalue()
