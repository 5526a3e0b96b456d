from tests.app.panes.processes.helpers import random_process, solved
from tui_rl import from_transitions
from tui_rl.app.panes.table_layouts import layout_for
from tui_rl.drawing.picture import Picture
from tui_rl.support.text import number_within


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


def test_columns_give_way_where_names_or_figures_would_be_lost():
    names = ["Study", "Facebook", "Quit", "Sleep", "Pub"]
    rows = [("ab"[at > 1], name, "end", 1, 6 - at) for at, name in enumerate(names)]
    row = table(solved(from_transitions(rows)), width=38)[1]
    assert row == ["Study:", "6.000*", "Facebook:", "5.000"]
    rows = [("s", str(at), "end", 1, 42.6 - at / 20) for at in range(6)]
    assert table(solved(from_transitions(rows)), width=38)[1] == ["0:", "42.60*", "1:", "42.55"]
    assert number_within(-0.04, 4, 2) == "0.0"
