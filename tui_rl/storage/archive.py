"""The file of a saved run: a zip of `run.json`, `map.txt` and `.npy` arrays. It holds no pickle."""

import json
import time
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from tui_rl.analysis.findings import Finding
from tui_rl.learning.parameters import Origins
from tui_rl.problems.author import KINDS, Author
from tui_rl.problems.building import build_problem
from tui_rl.runs.checks import Check, Stage
from tui_rl.runs.events import Change, Drive, Edit, Event, Logged, Scripted, map_after
from tui_rl.runs.optima import Expected, PastWorld
from tui_rl.runs.run import Run
from tui_rl.settings.algorithms import ALGORITHMS
from tui_rl.settings.choices import parse_choices, plain_choices, public_name
from tui_rl.settings.declarations import SETTINGS, Settings
from tui_rl.storage.contents import MAP_TEXT, Contents, write_array
from tui_rl.storage.damage import damage_reported, require
from tui_rl.storage.migrations import FORMAT, migrate
from tui_rl.storage.stored_map import read_stored_map, stored_map
from tui_rl.storage.summary import HEADER, UNDER_WAY, read_header
from tui_rl.storage.validation import validate_run
from tui_rl.support.arrays import named_arrays
from tui_rl.support.errors import InputError, Place
from tui_rl.support.progress import part, report
from tui_rl.support.text import printable, shortened

# The best of zlib's fast levels.
COMPRESSION_LEVEL = 3


def write_run(file: BinaryIO, run: Run, run_id: str, status: str) -> None:
    map, at, past = run.first_map, run.position, run.events[: run.applied]
    header = {
        "format": FORMAT,
        "id": run_id,
        "status": status,
        "saved": time.time(),
        "name": map.name,
        "path": str(map.path or ""),
        "flags": plain_choices(map.flags),
        "steps": at.steps,
        "episodes": at.episodes,
        "reading": map.reading,
        "first_settings": plain_choices(vars(run.first_settings)),
        "settings": plain_choices(vars(run.settings)),
        "events": [[steps, episodes, _plain_event(event)] for steps, episodes, event in past],
        "checks": run.checks,
        "past_worlds": run.past_worlds,
        "stage": run.stage,
        "origins": run.origins,
        "history_shift": run.history.shift,
    }
    if author := run.problem.author:
        header["author"] = {"kind": author.kind, "name": author.name, "holds": author.holds}
        header["agent_luck"] = run.agent_luck
        header["fault"] = run.fault and [run.fault.code, run.fault.message, dict(run.fault.details)]
    arrays = dict(_arrays(run))
    stored = stored_map(map)
    header, arrays = header | stored.header, arrays | stored.arrays
    # A save along the way is soon replaced, so it should be quick. The last one should be small.
    packing = zipfile.ZIP_STORED if status in UNDER_WAY else zipfile.ZIP_DEFLATED
    with zipfile.ZipFile(file, "w", packing, compresslevel=COMPRESSION_LEVEL) as archive:
        archive.writestr(HEADER, json.dumps(header))
        if stored.text:
            archive.writestr(MAP_TEXT, stored.text.encode(errors="replace"))
        written, total = 0, sum(array.nbytes for array in arrays.values())
        for name, array in arrays.items():
            with part(written / total, array.nbytes / total):
                write_array(archive, name, array)
            written += array.nbytes


def read_run(path: Path, like: Run | None = None) -> Run:
    """`like` is an earlier reading of the same run, whose world need not be solved again."""
    with ExitStack() as stack:
        with damage_reported(path):
            archive = stack.enter_context(zipfile.ZipFile(path))
            contents = Contents(archive, read_header(archive, path))
            migrate(contents)
            header = contents.header
            _refuse_unknown_settings(header["settings"], path)
            events = [
                Logged(steps, episodes, _event(plain))
                for steps, episodes, plain in header["events"]
            ]
            first_settings, settings = (
                Settings(**parse_choices(header[key])) for key in ("first_settings", "settings")
            )
            # A watched loop's run gains notes as it goes.
            log = (first_settings, events, settings, tuple(header["reading"][2]))
            if like and log != (
                like.first_settings,
                like.events,
                like.settings,
                like.first_map.reading.notes,
            ):
                like = None
            first_map = like.first_map if like else read_stored_map(contents)
            author = _author(header.get("author"))
            map = like.problem.map if like else map_after(first_map, events)

        # Solving and compiling can fail for reasons that are no fault of the file.
        run = Run(like.problem if like else replace(build_problem(map, settings), author=author))
        with damage_reported(path):
            run.first_map, run.first_settings = first_map, first_settings
            run.events, run.applied = events, len(events)
            run.checks = [Check(*check) for check in header["checks"]]
            run.past_worlds = tuple(
                PastWorld(steps, episodes, Expected(*(float(each) for each in expected)), *lost)
                for steps, episodes, expected, *lost in header.get("past_worlds", ())
            )
            run.stage = Stage(*header["stage"])
            run.set_origins(Origins(*header["origins"]))
            _restore_arrays(run, contents)
            _restore_agents_part(run, header)
            validate_run(run)
        # The verdict is today's, whichever release stopped the run.
        if run.stage.ending == "optimal" and not run.assess()[1]:
            run.stage = run.stage._replace(ending="")
        return run


def _author(plain: dict[str, str] | None) -> Author | None:
    if plain is None:
        return None
    require(plain["kind"] in KINDS and plain["holds"] in ("q", "values", "policy"), "author")
    return Author(plain["kind"], printable(plain["name"]), plain["holds"])


def _restore_agents_part(run: Run, header: dict[str, Any]) -> None:
    if fault := header.get("fault"):
        code, message, details = fault
        run.fault = Finding(printable(code), printable(message), {}, dict(details))
    if luck := header.get("agent_luck"):
        # NumPy checks it.
        np.random.PCG64().state = run.agent_luck = luck


def _refuse_unknown_settings(stored: dict[str, Any], path: Path) -> None:
    """A new setting or learner comes with no new format, so this is how a newer run shows."""
    unknown = [f"the setting {key}" for key in stored if key not in map(public_name, SETTINGS)]
    if (algorithm := stored["algorithm"]) not in ALGORITHMS and isinstance(algorithm, str):
        unknown.append(f"the algorithm {algorithm}")
    if unknown:
        raise InputError(
            f"this run has {shortened(unknown[0], 60)}, which this release of tui-rl lacks. "
            "If it is from a newer release, upgrade to open it.",
            Place(str(path)),
        )


def _restore_arrays(run: Run, contents: Contents) -> None:
    header = contents.header
    while run.history.room <= header["episodes"]:
        run.history = run.history.doubled()
    require(run.history.shift == header["history_shift"], "episodes")
    for name, blank in _arrays(run):
        report()
        stored = contents.array(name, blank.nbytes)
        require((stored.shape, stored.dtype) == (blank.shape, blank.dtype), name)
        blank[...] = stored
    at = run.position
    require((at.steps, at.episodes) == (header["steps"], header["episodes"]), "position")


def _arrays(run: Run) -> Iterator[tuple[str, np.ndarray]]:
    yield from named_arrays("tables", run.tables)
    yield from named_arrays("history", run.history)


def _plain_event(event: Event) -> dict[str, Any]:
    if isinstance(event, Change):
        return {"settings": plain_choices(event.choices)}
    return event._asdict()


def _event(plain: dict[str, Any]) -> Event:
    if "settings" in plain:
        return Change(parse_choices(plain["settings"]))
    if "cell" in plain:
        return Edit(tuple(plain["cell"]), plain["paint"])
    return Scripted(plain["step"]) if "step" in plain else Drive(plain["action"])
