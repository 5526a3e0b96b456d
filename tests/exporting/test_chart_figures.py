import numpy as np
import pytest
from matplotlib.figure import Figure

from tui_rl.drawing.chart import Chart, Series
from tui_rl.exporting.figures import draw_chart, rendered
from tui_rl.exporting.line_labels import LineLabels

X = np.arange(1.0, 51)


def drawn(chart):
    """The axes, and the figure as SVG, which has each text in a comment."""
    figure = Figure(layout="constrained")
    draw_chart(axes := figure.subplots(), chart)
    return axes, rendered(figure, "svg").decode()


def labels_of(axes):
    (labels,) = axes.findobj(LineLabels)
    return labels


def test_each_name_is_nearest_to_its_own_line():
    series = [Series(f"alpha 0.{n}", X, n * X) for n in (1, 2, 3)]
    axes, svg = drawn(Chart("total reward", "step", series))
    labels = labels_of(axes)
    assert len(labels.placed) == 3
    for index, text in enumerate(labels.texts.values()):
        x, y = axes.transLimits.inverted().transform(text.get_position())
        assert np.abs(np.array([1, 2, 3]) * x - y).argmin() == index
    assert "α = 0.2" in svg
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("Step", "Total reward")


@pytest.mark.parametrize("count", [2, 12])
def test_lines_that_cannot_be_named_in_place_are_in_a_legend(count):
    names = [rf"_$\no{n}$" for n in range(count)]
    axes, svg = drawn(Chart("return", "episode", [Series(name, X, X) for name in names]))
    assert not any(each.placed for each in axes.findobj(LineLabels))
    assert all(svg.count(name) == 1 for name in names)


def test_what_is_cut_off_is_said_whoever_chose_the_limits():
    series = [Series("near", X, -1000 / X), Series("far", X, np.full(50, np.inf))]
    axes, _ = drawn(Chart("return", "episode", series, (-100, 0), ["means of 4 episodes"]))
    assert " ".join(axes.texts[-1].get_text().split()) == (
        "Means of 4 episodes. Off the scale below, to -1,000. Off the scale above, to inf. "
        "Wholly off it: far."
    )


def test_a_study_has_bars_and_a_place_for_zero_on_its_log_axis():
    x, y = np.array([0, 1, 10, 100.0]), np.array([0.2, 0.4, 0.6, 0.8])
    series = [Series("it", x, y, y - 0.1, y + 0.1)]
    axes, svg = drawn(Chart("share", "n-steps", series, percent=True, log_x=True, points=True))
    assert (axes.get_xscale(), axes.get_xlabel()) == ("log", "n")
    assert axes.get_xticks() == pytest.approx([0.1, 1, 10, 100])
    assert [label.get_text() for label in axes.get_xticklabels()] == ["0", "1", "10", "100"]
    assert axes.collections[0].get_segments()[2] == pytest.approx(np.array([[10, 0.5], [10, 0.7]]))
    assert "%" in axes.get_yticklabels()[1].get_text()
    assert "Bars: 95% intervals" in svg


def test_a_mark_is_an_upright_line_with_its_name():
    axes, svg = drawn(Chart("return", "step", [Series("it", X, X)], marks=[(20, "it changes")]))
    assert list(axes.lines[-1].get_xdata()) == [20, 20]
    assert "it changes" in svg
