from tests.session.helpers import launched, map_of
from tui_rl.session.launch import Launch

ROWS = "start = 'a'\n[transitions]\na near end 1 {}\na far b 1 0\nb near end 1 5\n"


def test_a_policy_outlasts_saving_the_map_unless_the_names_have_changed(tmp_path):
    path = tmp_path / "two.txt"
    path.write_text(ROWS.format(1))
    with launched(Launch(map_of(path), policy="near")) as client:
        client.rewrite(path, ROWS.format(3))
        assert client.snapshot.problem.prediction.values[0] == 3
        path.write_text(ROWS.format(3).replace("near", "close"))
        client.until(lambda: client.errors)
        assert "the policy near no longer fits" in client.errors[0]


def test_a_change_of_settings_keeps_the_policy_and_the_earlier_errors():
    with launched(Launch(map_of("small-gridworld", episodes=5), policy="random")) as client:
        client.finish()
        client.change(diagonal=True, algorithm="monte-carlo")
        assert client.snapshot.problem.prediction.chances.shape == (16, 8)
        assert client.snapshot.reference.record.errors.x.tolist() == [0, 1, 2, 3, 4, 5]
