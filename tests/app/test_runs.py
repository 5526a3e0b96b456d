import numpy as np

import tui_rl
from tests.app.driver import launched, using
from tests.helpers import fingerprint, finished_run, new_run
from tui_rl.session.launch import Launch
from tui_rl.storage.saver import Saver
from tui_rl.storage.store import saved_runs
from tui_rl.storage.summary import OPEN, TRAINING


def left_behind(status, steps=500):
    run, saver = new_run("tutorial-8x8"), Saver.new("tutorial-8x8")
    run.advance(steps)
    saver.save(run, status)
    return run, saver


async def test_quitting_saves_and_the_picker_opens_the_run_again():
    async with using(pace=0.1) as user:
        await user.press("n", "n", "n")
        await user.pilot.press("q")
    (saved,) = saved_runs()
    assert (saved.steps, saved.status) == (3, "stopped")
    async with using("two-pits", pace=0.1) as user:
        await user.press("o", *saved.id)
        await user.see("3 steps")
        await user.press("enter")
        await user.see("tutorial-5x5 ·")
        assert user.snapshot.position.steps == 3


async def test_an_interrupted_run_is_offered_and_goes_on_exactly():
    left_behind(OPEN)[1].close()
    async with using() as user:
        await user.see("A run on tutorial-8x8 was interrupted")
        await user.press("y", "m")
        await user.finish()
        assert fingerprint(user.run) == fingerprint(finished_run("tutorial-8x8"))


async def test_declining_the_offer_starts_afresh_and_deletes_nothing():
    _, saver = left_behind(OPEN)
    saver.close()
    async with using(pace="max") as user:
        await user.see("Resume?")
        await user.press("escape")
        await user.see("Greedy route: 8 steps")
    assert tui_rl.open_run(saver.id).run.position.steps == 500


async def test_play_opens_in_playback_and_leaves_the_file_alone(tmp_path):
    path = tmp_path / "a.run"
    tui_rl.train("tutorial-8x8").save(path)
    before = path.read_bytes()
    async with launched(Launch(run=path, plays=True)) as user:
        await user.see("frame 0/14")
    assert path.read_bytes() == before


async def test_watch_follows_another_writer_and_cannot_change_its_run():
    run, saver = left_behind(TRAINING)
    async with launched(Launch(run=saver.path, watches=True)) as user:
        await user.see("watching")
        await user.press("n", "r")
        assert user.snapshot.position.steps == 500
        run.advance()
        saver.save(run, TRAINING)
        await user.see("Greedy route: 14 steps")
        assert np.array_equal(user.snapshot.q, run.q)
    saver.close()
    assert len(saved_runs()) == 1


async def test_watch_says_when_the_trainer_has_gone_and_the_run_can_be_taken_over():
    _, saver = left_behind(TRAINING)
    async with launched(Launch(run=saver.path, watches=True)) as user:
        await user.see("Another process trains this run")
        saver.close()
        await user.see("No process is training this run now")
        await user.press("o", *saver.id, "enter", "m")
        await user.see("Greedy route: 14 steps")


async def test_a_resumed_run_keeps_its_flags_when_its_file_is_saved_again(tmp_path):
    path = tmp_path / "open.txt"
    path.write_text(". . G\n")
    tui_rl.train(path, algorithm="sarsa", start="0,0").save(tmp_path / "a.run")
    async with launched(Launch(run=tmp_path / "a.run", choices={"pace": 1e9})) as user:
        path.write_text(". . . G\n")
        await user.see("Greedy route: 3 steps")
        assert user.run.settings.algorithm == "sarsa"


async def test_a_folder_that_cannot_be_written_is_reported_and_training_goes_on(state_home):
    state_home.write_text("a file where the folder should be")
    async with using(pace="max") as user:
        await user.see("Cannot save")
        await user.see("Optimal.")


async def test_export_writes_the_table_and_asks_before_replacing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    async with using(pace="max") as user:
        await user.finish()
        await user.press("x")
        await user.enter("q.npy")
        await user.see("Wrote q.npy, tutorial-5x5-episodes.csv")
        assert np.array_equal(np.load("q.npy"), user.snapshot.q)
        await user.press("x", "enter")
        await user.see("This exists already: tutorial-5x5-episodes.csv")


async def test_a_preset_comparison_ranks_and_a_row_opens_that_run():
    async with using(size=(80, 24), pace="max") as user:
        await user.press("C")
        await user.see("Choose a comparison")
        await user.press("1")
        await user.see("80/80 runs, done")
        await user.press("down", "down", "down", "enter")
        await user.see("α 0.01")
        await user.finish()
        assert np.array_equal(user.run.q, tui_rl.train("tutorial-5x5", alpha=0.01).q)


async def test_own_lists_are_compared_and_bad_ones_named():
    async with using(pace=0.1) as user:
        await user.press("C", "s", "3", "down", "down", *"0.5,9", "enter")
        await user.see("alpha is '9'")
        await user.press("end", "backspace", "1", "enter")
        await user.see("6/6 runs, done")
