"""`samples` has runs in each format, which are never to be written again.

Each has edits and changes in its log. `expected.json` has what their first release made of them.
"""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest

import tui_rl
from tests.recorded.cases import digest
from tests.storage.tampering import members_of, mid_episode, write_edited
from tui_rl.maps.dialects import layouts
from tui_rl.runs.timeline import Timeline
from tui_rl.settings.declarations import SETTINGS
from tui_rl.storage import migrations
from tui_rl.storage.archive import read_run
from tui_rl.storage.summary import HEADER, read_summary

SAMPLES = Path(__file__).with_name("samples")
EXPECTED = json.loads((SAMPLES / "expected.json").read_text())
FORMATS = range(1, migrations.FORMAT + 1)


def sample(name, format=1):
    return SAMPLES / f"format-{format}" / f"{name}.run"


def tables_and_history(run):
    episodes = run.history.episodes[: run.position.episodes]
    return digest(run.q, run.tables.visits, *(episodes[name] for name in episodes.dtype.names))


@pytest.mark.parametrize(
    ("name", "format"),
    [
        (name, format)
        for name in EXPECTED
        for format in range(EXPECTED[name].get("first format", 1), FORMATS.stop)
    ],
)
def test_a_saved_run_opens_rewinds_and_goes_on_as_it_would_have(name, format, tmp_path):
    path, expected = sample(name, format), EXPECTED[name]
    assert json.loads(zipfile.ZipFile(path).read(HEADER))["format"] == format
    opened = tui_rl.open_run(path)
    assert read_summary(path).steps == opened.run.position.steps
    assert tables_and_history(opened.run) == expected["as saved"]

    timeline = Timeline(opened.run)
    list(timeline.seek(steps=1000))
    assert tables_and_history(timeline.run) == expected["at step 1000"]

    opened.save(tmp_path / "again.run")
    run = read_run(tmp_path / "again.run")
    run.advance(6000 - run.position.steps)
    assert tables_and_history(run) == expected["at step 6000"]


@pytest.mark.parametrize("format", FORMATS)
def test_the_stands_of_a_saved_taxi_are_still_goals(format):
    saved, fresh = read_run(sample("gymnasium-taxi", format)).first_map, tui_rl.load("gym:Taxi-v4")
    assert len(saved.goals) == 4
    assert saved.tiles == fresh.tiles


def test_a_stored_map_is_not_guessed(monkeypatch):
    monkeypatch.setattr(layouts, "LAYOUTS", ())
    assert read_run(sample("other-dialect")).first_map.starts == ((1, 1),)


def test_a_stored_map_in_another_dialect_is_damage(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.run", "w") as archive:
        for name, content in members_of(mid_episode("sarsa")).items():
            archive.writestr(name, content.replace(b"X", b"#") if name == "map.txt" else content)
    with pytest.raises(tui_rl.InputError, match=r"damaged: .* is not a cell"):
        read_run(tmp_path / "a.run")


def edited_settings(path, edit):
    def both(header):
        edit(header["first_settings"])
        edit(header["settings"])

    write_edited(path, members_of(mid_episode("sarsa-lambda")), HEADER, both)
    return path


def test_a_run_from_before_a_setting_gets_its_default(tmp_path):
    run = read_run(edited_settings(tmp_path / "a.run", lambda stored: stored.pop("lambda")))
    whole = mid_episode("sarsa-lambda")
    for each in (run, whole):
        each.advance(500)
    assert run.settings == whole.settings
    assert np.array_equal(run.q, whole.q)


@pytest.mark.parametrize(
    ("key", "named"), [("colour", "the setting colour"), ("algorithm", "the algorithm blue")]
)
def test_a_run_from_after_this_release_names_what_is_new(key, named, tmp_path):
    assert "colour" not in SETTINGS
    path = edited_settings(tmp_path / "a.run", lambda stored: stored.update({key: "blue"}))
    with pytest.raises(tui_rl.InputError, match=f"has {named}, .* upgrade"):
        read_run(path)


def test_migrations_follow_one_another(monkeypatch):
    def to_the_next(contents):
        contents.header["name"] = f"origins {contents.header['origins']}"
        contents.migrated["tables.q"] = contents.array("tables.q", 10**4) + 1

    before = read_run(sample("sarsa"))
    monkeypatch.setattr(migrations, "MIGRATIONS", [*migrations.MIGRATIONS, to_the_next])
    after = read_run(sample("sarsa"))
    assert after.first_map.name == f"origins {list(before.origins)}"
    assert np.array_equal(after.q, before.q + 1)
