import pytest

from tests.helpers import fingerprint, finished_run, new_run
from tests.session.helpers import crawling


def test_pace_pauses_and_single_steps_never_change_the_run():
    with crawling(seed=3) as client:
        client.train("step")
        client.run_until("episode")
        for _ in range(6):
            client.do(lambda session: session.training.pace.shift(1))
            client.train("toggle_pause")
        client.train("step")
        client.finish()
        assert fingerprint(client.run) == fingerprint(finished_run("tutorial-5x5", seed=3))


@pytest.mark.parametrize(("algorithm", "count"), [("q-learning", 1), ("expected-sarsa", 4)])
def test_a_step_is_explained_with_the_values_that_it_looked_at(algorithm, count):
    with crawling(algorithm=algorithm) as client:
        client.train("step")
        assert client.snapshot.explanation[0].startswith("Step 1")
        assert len(client.snapshot.looked_at) == count
        client.train("toggle_pause")
        client.finish()
        assert not client.snapshot.looked_at
        assert not client.snapshot.q.flags.writeable


def test_rewinding_shows_that_moment_and_going_on_replays_the_rest():
    fresh = new_run("tutorial-5x5")
    fresh.advance(to_episode=40)
    with crawling() as client:
        client.finish()
        end = fingerprint(client.run)
        client.train("step")
        assert client.errors[0].startswith("The run is over.")
        client.train("seek", episodes=40)
        assert client.snapshot.rewound
        assert client.snapshot.q.tobytes() == fresh.q.tobytes()
        client.train("step_back")
        assert client.snapshot.position.steps == fresh.position.steps - 1
        client.train("episode_back")
        client.train("episode_back")
        assert (client.snapshot.position.episodes, client.snapshot.tip.episodes) == (38, 1000)
        client.finish()
        assert fingerprint(client.run) == end
