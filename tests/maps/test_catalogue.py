import runpy
from importlib import resources
from pathlib import Path

import pytest
from tui_rl.bundled import blackjack, car_rental, gambler

from tui_rl import api
from tui_rl.maps.catalogue import PACKAGE, bundled_names, bundled_text, is_program, summary_of
from tui_rl.maps.loading import load_map
from tui_rl.maps.model import NAMED_NOTE

MANUAL = Path(__file__).parents[2] / "docs" / "maps.md"


def test_every_file_is_listed():
    files = [Path(file.name) for file in resources.files(PACKAGE).iterdir()]
    names = [file.stem.replace("_", "-") for file in files if not file.name.startswith("_")]
    assert sorted(names) == sorted(bundled_names())


@pytest.mark.parametrize("name", bundled_names())
def test_a_bundled_map_is_complete_and_as_its_summary_says(name):
    map, summary = load_map(name), summary_of(name)
    assert all((map.title, map.description, map.is_complete))
    assert (map.name, map.path) == (name, None)
    assert set(map.reading.notes) <= {NAMED_NOTE}
    assert (summary.title, summary.description) == (map.title, map.description)
    if rows := map.transitions:
        assert summary.states == len(rows.states)
        assert all(len(word.split()) == 1 for word in (*rows.states, *rows.actions))
    assert f"`{name}`" in MANUAL.read_text("utf-8")


def test_a_summary_builds_nothing(monkeypatch):
    for module in (blackjack, car_rental, gambler):
        monkeypatch.delattr(module, "build")
    sizes = [summary_of(name).states for name in bundled_names() if is_program(name)]
    assert sizes == [441, 101, 204]


def test_a_program_can_be_copied_and_changed(tmp_path):
    copy = tmp_path / "fair.py"
    copy.write_text(bundled_text("gambler").replace("HEADS = 0.4", "HEADS = 0.5"), "utf-8")
    assert api.solve(runpy.run_path(copy)["build"](), start="30").value == pytest.approx(0.3)


def test_flags_apply_to_a_world_that_a_program_builds():
    map = api.load("blackjack", start="soft13,2", gamma=0.5)
    assert [map.transitions.states[start] for start in map.transitions.starts] == ["soft13,2"]
    assert map.settings == {"gamma": 0.5}
