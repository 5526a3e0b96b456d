from tests.app.panes.processes.helpers import random_process, solved
from tui_rl.app.panes.table_layouts import layout_for
from tui_rl.app.picture import Picture


def table(scene, state=0, width=40, with_optimum=False):
    layout, picture = layout_for(scene, scene.tables, width, with_optimum), Picture(width, 3)
    layout.draw_heading(picture)
    layout.draw_row(picture, 1, state)
    return [line.split() for line in str(picture).split("\n") if line.strip()]


def test_an_action_that_is_not_allowed_has_no_value():
    heading, ours, optimal = table(solved("recycling-robot"), with_optimum=True)
    assert heading == ["state", "search", "wait", "recharge"]
    assert (len(ours), optimal) == (2, ["Q*", *ours])


def test_many_actions_are_listed_best_first():
    scene = solved(random_process(3, actions=150))
    heading, row = table(scene, width=60)
    q = scene.tables.q[0]
    assert " ".join(heading) == "state action: Q, best first"
    assert row[:2] == [f"a{q.argmax()}:", f"{q.max():.2f}*"]
    assert [float(each.rstrip("*")) for each in row[1::2]] == sorted(q.round(2))[:-4:-1]


def test_a_prediction_has_the_estimate_the_truth_and_the_error():
    scene = solved("random-walk")
    scene.tables.q[scene.state] = 0.25
    assert table(scene, scene.state) == [
        ["state", "V", "true", "error"],
        ["0.250", "0.500", "-0.250"],
    ]
