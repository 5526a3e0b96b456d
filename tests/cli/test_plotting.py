import re

import numpy as np
import pytest
from rich.cells import cell_len

from tui_rl.cli.plotting import show_chart
from tui_rl.drawing.chart import Chart, Series

X = np.arange(1, 101)


@pytest.fixture
def shown(capsys, monkeypatch):
    def show(chart, columns=80, **environment):
        for name in ("NO_COLOR", "FORCE_COLOR", "LC_ALL"):
            monkeypatch.delenv(name, raising=False)
        size = {"COLUMNS": str(columns), "LINES": "24", "LANG": "C.UTF-8"}
        for name, value in (size | {"TERM": "xterm-256color"} | environment).items():
            monkeypatch.setenv(name, value)
        show_chart(chart)
        return capsys.readouterr().out

    return show


def levels(count, name="line {}, of many"):
    return [Series(name.format(n), X, np.full(100, float(n))) for n in range(count)]


def row_of(text, tick):
    return next(line for line in text.split("\n") if re.match(rf" *{tick}[┤+]", line))[8:]


@pytest.mark.parametrize("columns", [60, 80])
@pytest.mark.parametrize("count", [2, 10])
@pytest.mark.parametrize("environment", [{}, {"LC_ALL": "C", "LC_CTYPE": "C"}], ids=str)
def test_a_pipe_gets_every_line_with_its_own_marker(shown, columns, count, environment):
    text = shown(Chart("return", "episode", levels(count)), columns, **environment)
    markers = [re.search(rf"(\S) line {n},", text)[1] for n in range(count)]
    assert len(set(markers)) == count
    assert markers[0] in row_of(text, 0)
    assert all(text.count(marker) > 3 for marker in markers)
    assert max(map(cell_len, text.split("\n"))) <= columns
    assert "\x1b" not in text


def test_colours_come_only_where_they_are_wanted(shown):
    chart = Chart("return", "episode", levels(10))
    assert len(set(re.findall(r"38;[25];[\d;]+m", shown(chart, FORCE_COLOR="1")))) == 10
    assert "\x1b" not in shown(chart, FORCE_COLOR="1", NO_COLOR="1")


def test_percentages_marks_and_what_was_left_out_are_said(shown):
    series = [Series("it", X, np.where(X < 5, -3, 0.5))]
    chart = Chart("share", "step", series, (0, 1), ["means of 4"], [(50, "it changes")], True)
    text = shown(chart)
    assert row_of(text, "100%").index("┆") == pytest.approx(35, abs=1)
    for note in ("off scale, to -300%", "▲ it changes", "means of 4"):
        assert note in text


def test_a_log_axis_is_labelled_at_its_values_evenly(shown):
    x = np.array([0, 1, 10, 100])
    text = shown(Chart("score", "planning-steps", [Series("it", x, x / 2)], log_x=True))
    axis, numbers, title, _ = text.splitlines()[-4:]
    gaps = np.diff([found.start() for found in re.finditer("┬", axis)])
    assert (numbers.split(), title.strip()) == (["0", "1", "10", "100"], "planning-steps")
    assert np.ptp(gaps) <= 1


def test_only_a_wide_band_is_shaded(shown):
    for half, is_shaded in ((0.01, False), (0.2, True)):
        y = np.full(100, 0.5)
        text = shown(Chart("return", "episode", [Series("it", X, y, y - half, y + half)], (0, 1)))
        assert ("░" in text) == ("95% band" in text) == is_shaded


def test_names_stay_text_and_stay_within_the_width(shown):
    names = ["[bold]", "\x1b[31m", "状態" * 50]
    series = [Series(name, np.arange(3), np.arange(3.0) + n) for n, name in enumerate(names)]
    text = shown(Chart("value", "state", series, x_names=names), 60)
    assert text.count("[bold]") == 2
    assert "\x1b" not in text
    assert max(map(cell_len, text.split("\n"))) <= 60


def test_a_chart_with_no_points_prints_nothing(shown):
    assert shown(Chart("return", "episode", [])) == ""
