from types import SimpleNamespace

from tests.app.driver import using
from tests.helpers import finished_run
from tui_rl.app.modes.driving import Driving
from tui_rl.app.scene import live_scene
from tui_rl.session.background import Background
from tui_rl.session.pace import Pace
from tui_rl.session.training import Training


def test_the_agent_is_drawn_where_its_next_move_begins():
    run = finished_run("tutorial-5x5", steps=40)
    snapshot = Training(run, Pace(None), Background()).snapshot(1, "")
    worker, panes = SimpleNamespace(snapshot=snapshot), SimpleNamespace(options=None)
    scene = Driving(SimpleNamespace(worker=worker, panes=panes)).scene()
    assert scene.state == run.position.state != live_scene(snapshot).state


async def test_driving_teaches_an_off_policy_learner_only():
    async with using(pace=0.1) as user:
        await user.press("d", "up", "up", "right")
        await user.see("driven: 2,0 right → 2,1")
        assert user.snapshot.q[10].tolist() == [0, -0.1, 0, 0]
    async with using(pace=0.1, algorithm="sarsa") as user:
        await user.press("d")
        assert "choose an off-policy learner" in user.errors[0]
        assert "driving" not in user.text


async def test_a_move_in_the_past_gets_a_verdict_of_its_own():
    async with using("S G\n", pace="max", steps=1, initial_q=0, seed=1) as user:
        await user.see("return 10. Optimal.")
        await user.press("b", "d", "left", "escape")
        await user.see("Not optimal")
