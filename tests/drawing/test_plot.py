"""Each test reads the chart as a person would: by the numbers on its axes."""

import re
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tui_rl.drawing.picture import Display, Picture
from tui_rl.drawing.plot import Band, Kind, Line, Mark, Plot, draw_plot, plot_notes
from tui_rl.drawing.scale import LogScale, scale_for
from tui_rl.drawing.styles import Style

# A Braille character's bits, as (across, down).
DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]
SUFFIXES = {"k": "e3", "M": "e6", "G": "e9", "T": "e12", "P": "e15"}


def value_of(label):
    return float("".join(SUFFIXES.get(char, char) for char in label.replace(",", "")))


class Drawn:
    def __init__(self, plot, last, size=(60, 14), marks=(), **options):
        picture = Picture(*size)
        area = draw_plot(picture, plot, last, Display(**options), marks)
        self.notes = [text for entry in plot_notes(plot, area, marks) for text, _ in entry]
        self.lines = str(picture).split("\n")
        self.rows = [row for row, line in enumerate(self.lines) if re.match("[^└]*[┤│]", line)]
        self.left, self.width, self.last = (
            self.lines[self.rows[-1] + 1].index("└") + 1,
            area.width,
            last,
        )
        (top, high), *_, (bottom, low) = self.ticks = [
            (row, value_of(line.partition("┤")[0]))
            for row, line in enumerate(self.lines)
            if "┤" in line
        ]
        self.per_row = (high - low) / (bottom - top)
        self.value = lambda row: high - (row - top) * self.per_row

    def episode(self, column):
        return (column - self.left) / (self.width - 1) * self.last

    def cells(self, symbols):
        return [
            (x, y) for y in self.rows for x, char in enumerate(self.lines[y]) if char in symbols
        ]

    @property
    def dots(self):
        """Each one's episode and value."""
        return np.array(
            [
                (self.episode(x + across / 2 - 0.25), self.value(y + down / 4 - 0.375))
                for x, y in self.cells([chr(0x2801 + bits) for bits in range(255)])
                for bit, (across, down) in enumerate(DOTS)
                if (ord(self.lines[y][x]) - 0x2800) >> bit & 1
            ]
        ).reshape(-1, 2)


def line(y, kind=Kind.SOLID, style=Style.SERIES, label="it"):
    return Line(np.arange(len(y)), np.array(y, float), style, label, kind)


@given(st.floats(-1e12, 1e12), st.floats(0, 1e12), st.integers(2, 60))
def test_ticks_are_round_and_the_scale_holds_the_data(low, span, height):
    scale = scale_for(low, low + span, height)
    assert 0 <= scale.position(low) <= scale.position(low + span) <= height
    ticks = {row: value_of(label) for row, label in scale.ticks().items()}
    assert len(ticks) >= 2
    assert f"{scale.step:.5e}"[:7] in ("1.00000", "2.00000", "5.00000")
    for row, value in ticks.items():
        assert value / scale.step == pytest.approx(round(value / scale.step), abs=1e-6)
        assert scale.position(value) == pytest.approx(height - row - 0.5, abs=1e-4)


@pytest.mark.parametrize("height", range(5, 50))
def test_the_data_fills_over_half_of_the_scale(height):
    for low, high in ((0, 1), (-137, 3), (0.61, 0.74), (-1e4, 82)):
        scale = scale_for(low, high, height)
        assert scale.position(high) - scale.position(low) > (height - 1) / 2


@pytest.mark.parametrize("seed", range(30))
def test_every_point_has_its_dot_and_every_dot_is_on_the_line(seed):
    draws = np.random.default_rng(seed)
    count, size = draws.choice([3, 40, 2000]), (draws.integers(30, 120), draws.integers(6, 40))
    y = (draws.normal(size=count).cumsum() + draws.normal(0, 20)) * 10.0 ** draws.integers(-4, 6)
    drawn = Drawn(Plot("return", [line(y)], y.min(), y.max()), count - 1, size)
    one_dot = np.array([(count - 1) / (drawn.width - 1) / 2, drawn.per_row / 4])
    points, dots = np.column_stack([np.arange(count), y]) / one_dot, drawn.dots / one_dot
    for point in points[[0, -1, y.argmin(), y.argmax()]]:
        assert np.abs(dots - point).max(axis=1).min() <= 0.51
    for across, up in dots:
        near = np.interp(np.linspace(across - 1.5, across + 1.5, 400), *points.T)
        assert near.min() - 1.5 <= up <= near.max() + 1.5
    assert drawn.notes == []


def test_the_optimum_is_drawn_at_its_own_height_and_not_at_its_rows():
    drawn = Drawn(Plot("return", [line([0.74] * 2, Kind.DOTTED, Style.GOOD)], 0, 1), 1, (60, 8))
    assert len(drawn.dots) == drawn.width
    assert drawn.dots[:, 1] == pytest.approx(0.74, abs=drawn.per_row / 8)


@pytest.mark.parametrize(("far", "arrow", "note"), [(-500, "↓", ", to -500"), (np.inf, "↑", "")])
def test_what_is_off_the_scale_is_an_arrow_and_no_plateau(far, arrow, note):
    drawn = Drawn(Plot("return", [line([5] * 30 + [far] * 40 + [5] * 31)], 0, 10), 100)
    assert not [episode for episode, _ in drawn.dots if 31 < episode < 68]
    assert np.ptp(drawn.dots[:, 0]) == pytest.approx(100, abs=2)
    episodes = [drawn.episode(x) for x, _ in drawn.cells(arrow)]
    assert (episodes[0], episodes[-1]) == pytest.approx((30, 69), abs=2.1)
    assert max(after - before for before, after in pairwise(episodes)) < 2.1
    assert drawn.notes == [f"{arrow} off scale{note}"]


def test_one_stray_point_among_many_is_not_averaged_away():
    y = np.zeros(2000)
    y[777] = 9
    episode, value = max(Drawn(Plot("ε", [line(y)], 0, 10), 1999).dots, key=lambda dot: dot[1])
    assert (episode, value) == (pytest.approx(777, abs=20), pytest.approx(9, abs=0.2))


def test_a_band_is_shaded_from_edge_to_edge_with_no_holes():
    x = np.array([0, 100])
    band = Band(x, np.array([2.0, 6.0]), np.array([4.0, 10.0]), Style.SERIES, "range")
    drawn = Drawn(Plot("return", [], 0, 10, [band]), 100)
    shaded = drawn.cells("░")
    for column in range(drawn.left, drawn.left + drawn.width):
        rows, share = [y for x, y in shaded if x == column], drawn.episode(column) / 100
        assert rows == list(range(rows[0], rows[-1] + 1))
        edges = drawn.value(rows[-1]), drawn.value(rows[0])
        assert edges == pytest.approx((2 + 4 * share, 4 + 6 * share), abs=0.51 * drawn.per_row)


@pytest.mark.parametrize("last", [7, 300, 13_776, 2_500_000])
def test_the_episodes_numbers_stand_under_their_columns(last):
    drawn = Drawn(Plot("return", [line([0, 1])], 0, 1), last, (90, 14))
    axis, numbers = drawn.lines[-2:]
    title, *labels = numbers.split()
    episodes = [drawn.episode(found.start()) for found in re.finditer("┬", axis)]
    assert (title, drawn.lines[0].split()[0]) == ("episode", "return")
    assert episodes == pytest.approx([*map(value_of, labels)], abs=0.51 * last / (drawn.width - 1))


@pytest.mark.parametrize("episode", range(85, 116, 3))
def test_a_mark_never_leaves_half_of_a_number(episode):
    marks = [Mark(episode, "▲", "change")]
    drawn = Drawn(Plot("return", [line([0, 1])], 0, 1), 300, (44, 8), marks)
    assert "▲" in drawn.lines[-1]
    assert set(re.findall(r"\d+", drawn.lines[-1])) <= {"0", "100", "200", "300"}
    assert drawn.notes == ["▲ change"]


@pytest.mark.parametrize("option", ["ascii_only", "few_colours"])
def test_without_colours_each_line_has_a_marker_of_its_own(option):
    lines = [line([1, 1], label="low"), line([9, 9], style=Style.SERIES + 1, label="high")]
    drawn = Drawn(Plot("return", lines, 0, 10), 1, **{option: True})
    assert drawn.lines[0].split() == ["return", "+", "high", "*", "low"]
    for marker, value in (("*", 1), ("+", 9)):
        (row,) = {y for _, y in drawn.cells(marker)}
        assert drawn.value(row) == pytest.approx(value, abs=drawn.per_row / 2)


@given(
    st.lists(st.floats(), max_size=20),
    st.floats(-1e12, 1e12),
    st.floats(0, 1e12),
    st.sampled_from(Kind),
)
def test_no_data_can_crash_the_chart(values, low, span, kind):
    each = line(values, kind)
    plot = Plot("return", [each], low, low + span, [Band(each.x, each.y, each.y, Style.SERIES)])
    with np.errstate(over="ignore"):
        assert len(Drawn(plot, max(len(values), 1), (40, 10)).ticks) >= 2


@pytest.mark.parametrize("size", [(0, 0), (5, 20), (9, 9), (40, 3)])
def test_nothing_is_drawn_where_there_is_no_room(size):
    picture = Picture(*size)
    assert draw_plot(picture, Plot("return", [line([0, 1])], 0, 1), 1, Display()) is None
    assert not str(picture).strip()


@given(st.floats(1, 1e4), st.floats(10, 1e4), st.integers(2, 60))
def test_a_log_scale_has_ticks_near_their_numbers(low, ratio, height):
    scale = LogScale(low, low * ratio, height)
    assert len(scale.ticks()) >= 2
    for row, label in scale.ticks().items():
        assert scale.position(value_of(label)) == pytest.approx(height - row - 0.5, abs=0.31)


def test_huge_values_have_short_ticks():
    drawn = Drawn(Plot("error", [line([0, 1e100])], 0, 1e100), 1)
    assert drawn.ticks[0][1] == 1e100
