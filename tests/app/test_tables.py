import numpy as np

import tui_rl
from tests.app.driver import Launch, launched
from tests.session.helpers import map_of
from tui_rl.session.launch import TableFile
from tui_rl.storage.store import saved_paths


async def test_a_table_is_shown_judged_played_and_read_again(tmp_path):
    np.save(path := tmp_path / "q.npy", tui_rl.solve("tutorial-5x5", gamma=0.8).q[:, [0, 2, 3, 1]])
    async with launched(Launch(map_of(), table=TableFile(path, "up,down,left,right"))) as user:
        await user.see("8 steps, return 3. Optimal.")
        await user.see("with Q*")
        await user.see("read as Q-values for up, down, left, right")
        await user.click("Judge it with gamma 0.8")
        await user.see("Error against Q*: at most 0")
        await user.press("g", "end")
        await user.see("End: goal")
        await user.press("escape", "n")
        assert "can be looked at but not trained" in user.errors[-1]
        np.save(path, np.zeros((25, 4)))
        await user.see("Not optimal")
        await user.press("o", *"two-p", "enter")
        await user.see("two-pits · Q-learning")
    assert all(each.name.startswith("two-pits") for each in saved_paths())


async def test_a_policy_opens_too(tmp_path):
    (path := tmp_path / "policy.txt").write_text("R R G\nU U U\n")
    async with launched(Launch(map_of("S . G\n. . .\n"), table=TableFile(path))) as user:
        await user.see("2 steps, return 9. Optimal.")
        await user.see("0 wrong states")
