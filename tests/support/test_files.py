import os
import stat

import pytest

from tests.disks import full_disk
from tui_rl import InputError, judge, open_run, train
from tui_rl.support.files import write_files, write_text

NOT_UTF8 = os.fsdecode(b"caf\xe9")


@pytest.fixture(scope="module")
def result():
    return train("tutorial-5x5", episodes=200)


def test_two_writers_never_share_a_partial_file(tmp_path):
    path = tmp_path / "a.txt"

    def interleaved(file):
        file.write(b"the first, ")
        file.flush()
        write_text(path, "the second", force=True)
        assert path.read_text() == "the second"
        file.write(b"whole")

    write_files({path: interleaved})
    assert [(each, each.read_text()) for each in tmp_path.iterdir()] == [(path, "the first, whole")]


@pytest.mark.parametrize("mode", [0o600, 0o664, 0o444], ids=oct)
def test_a_replaced_file_keeps_its_mode_and_gets_a_new_time(result, tmp_path, mode):
    paths = run, table, text = [tmp_path / name for name in ("a.run", "q.csv", "map.txt")]
    for path in paths:
        path.touch()
        path.chmod(mode)
        os.utime(path, (0, 0))
    result.save(run, force=True)
    result.export(q_table=table, force=True)
    write_text(text, "S.G", force=True)
    for found in map(os.stat, paths):
        assert (stat.S_IMODE(found.st_mode), found.st_mtime > 0) == (mode, True)


def test_a_new_file_follows_the_umask_and_a_link_stays_a_link(tmp_path):
    (tmp_path / "link").symlink_to("target")
    (tmp_path / "usual").touch()
    write_text(tmp_path / "link", "text", force=False)
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "target").stat().st_mode == (tmp_path / "usual").stat().st_mode


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize(
    ("kind", "name"),
    [("q_table", f"q.{extension}") for extension in ("npy", "csv", "json")]
    + [("episodes", "e.csv"), ("chart", "c.pdf")],
)
def test_a_full_disk_is_reported_and_the_old_file_stays(result, tmp_path, kind, name):
    (path := tmp_path / name).write_text("old")
    with full_disk(room=300), pytest.raises(OSError, match=f"File too large: '{path}'"):
        result.export(**{kind: path}, force=True)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_if_the_second_file_does_not_fit_the_first_is_not_written(result, tmp_path):
    with full_disk(room=1500), pytest.raises(OSError, match=r"e\.csv"):
        result.export(q_table=tmp_path / "q.npy", episodes=tmp_path / "e.csv")
    assert [*tmp_path.iterdir()] == []


@pytest.mark.parametrize("stem", [NOT_UTF8, "é" * 125, "~nouser", "~/at-home"], ids=ascii)
def test_any_name_that_the_system_takes_works(result, tmp_path, monkeypatch, stem):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    result.save(f"{stem}.run")
    open_run(f"{stem}.run").export(q_table=f"{stem}.npy")
    assert judge("tutorial-5x5", f"{stem}.npy").value == result.verdict.performance.value
    assert open_run().q.tolist() == result.q.tolist()


@pytest.mark.parametrize(
    "stem", ["~nouser/a", "a\0", "~\0/a", "\ud800", "a" * 300, "loop"], ids=repr
)
def test_any_other_name_is_refused(result, tmp_path, monkeypatch, stem):
    monkeypatch.chdir(tmp_path)
    for name in ("loop.run", "loop.csv"):
        (tmp_path / name).symlink_to(name)
    for use in (
        lambda: result.save(f"{stem}.run", force=True),
        lambda: result.export(q_table=f"{stem}.csv", force=True),
        lambda: open_run(f"{stem}.run"),
        lambda: judge("tutorial-5x5", f"{stem}.csv"),
    ):
        with pytest.raises(InputError) as refusal:
            use()
        assert str(refusal.value).isprintable()
    assert len([*tmp_path.iterdir()]) == 2
