import pytest

import tui_rl
from tests.session.helpers import Client, crawling
from tui_rl.session.playback import END, RoutePlayer
from tui_rl.storage.saving import Saving


def started(kind, client, on_refusal=pytest.fail):
    player = kind(client.worker, lambda: None, on_refusal)
    player.start()
    client.settle()
    return player


def test_the_route_has_a_frame_for_each_step_and_a_trail():
    with crawling() as client:
        client.finish()
        player = started(RoutePlayer, client)
        _, route, trail = player.recording
        assert (player.frame, player.last, route.outcome) == (0, 8, "goal")
        in_order = trail.left_at.argsort()
        assert trail.left_at[in_order].tolist() == list(range(8))
        assert trail.cells[in_order].tolist() == route.states[:-1]
        assert trail.actions[in_order].tolist() == route.actions
        for wanted, shown in [(3, 3), (END, 8), (-1, 0)]:
            player.go_to(wanted)
            assert player.frame == shown
        for faster, stride in [(False, 1), (True, 2), (True, 4), (False, 2)]:
            player.change_stride(faster)
            assert player.stride == stride


def test_training_waits_until_the_player_closes():
    with crawling() as client:
        player = started(RoutePlayer, client)
        client.do(lambda session: session.training.pace.choose_max())
        assert client.do(lambda session: session.work()) is None
        assert client.snapshot.position.steps == 0
        player.close()
        client.until(lambda: client.snapshot.optimal)


def test_with_no_run_playback_is_refused():
    client, refusals = Client(Saving()), []
    client.worker.start()
    started(RoutePlayer, client, lambda: refusals.append(True))
    client.worker.close(interrupted=False)
    assert (refusals, client.errors[0]) == ([True], "There is no run yet.")


def test_leaving_playback_while_the_first_run_loads_lets_it_train():
    client = Client(Saving(never=True))
    client.worker.ask(lambda session: session.open_map(tui_rl.load("tutorial-5x5", pace="max")))
    RoutePlayer(client.worker, lambda: None, pytest.fail).close()
    client.worker.start()
    try:
        client.until(lambda: client.snapshot and client.snapshot.ending)
    finally:
        client.worker.close(interrupted=False)
    assert client.snapshot.optimal
