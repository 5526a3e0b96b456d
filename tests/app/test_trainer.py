import tui_rl
from tests.app.driver import launched, using
from tests.helpers import fingerprint, finished_run
from tests.session.helpers import left_behind
from tui_rl.session.launch import Launch
from tui_rl.storage.summary import OPEN


async def test_an_interrupted_run_is_offered_and_goes_on_exactly():
    left_behind(OPEN)[1].close()
    async with using() as user:
        await user.see("interrupted with a run on tutorial-8x8 open")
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


async def test_a_folder_that_cannot_be_written_is_reported_and_training_goes_on(state_home):
    state_home.write_text("a file where the folder should be")
    async with using(pace="max") as user:
        await user.see("Cannot save")
        await user.see("Optimal.")
