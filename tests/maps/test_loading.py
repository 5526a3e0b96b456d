import io
import os
import re
from pathlib import Path

import pytest

from tests.maps.support import refusal, sketch
from tui_rl.maps.loading import load_map
from tui_rl.maps.reading import read_map
from tui_rl.maps.source import MAX_BYTES
from tui_rl.support.errors import InputError

MANUAL = Path(__file__).parents[2] / "docs" / "maps.md"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_file_beats_a_bundled_name():
    Path("windy").write_text("S.G")
    map = load_map("windy")
    assert (sketch(map), map.path) == ("S.G", Path("windy").resolve())


def test_the_name_is_the_printable_stem():
    Path("a\x1b[1m.txt").write_bytes("S.G".encode("utf-8-sig"))
    assert load_map(Path("a\x1b[1m.txt")).name == "a?[1m"


def test_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"S.G")))
    assert sketch(load_map("-")) == "S.G"


def test_a_pipe_is_read_and_has_no_path():
    reader, writer = os.pipe()
    os.write(writer, b"S.G")
    os.close(writer)
    map = load_map(f"/dev/fd/{reader}")
    os.close(reader)
    assert (sketch(map), map.path) == ("S.G", None)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("tutorial5x5", "Did you mean tutorial-5x5"),
        ("wide.tx", r"Did you mean wide\.txt"),
        (".", "folder"),
        ("empty.txt", "empty"),
        ("wide.txt", "save it as UTF-8"),
        ("huge.txt", "at most 32 MiB"),
        ("x" * 5000, "cannot read"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_no_map_is_refused(source, words):
    Path("empty.txt").touch()
    Path("wide.txt").write_text("S.G", "utf-16")
    with Path("huge.txt").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    with pytest.raises(InputError, match=words):
        load_map(source)


@pytest.mark.parametrize("cell", [".", ". ", "0,", "# "])
def test_too_many_cells_are_refused(cell):
    assert "at most 4,194,304 cells" in refusal((cell * 2050 + "\n") * 2050)


def test_every_example_in_the_manual_is_a_complete_map():
    examples = re.findall(r"```toml\n(.*?)```", MANUAL.read_text("utf-8"), re.S)
    assert len(examples) >= 8
    for example in examples:
        map = read_map(example)
        assert map.is_complete
