import math

import numpy as np
import pyte
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tui_rl.app.panes.plot import Series, plot
from tui_rl.app.picture import Picture
from tui_rl.app.styles import Style
from tui_rl.app.terminal import Terminal
from tui_rl.session.background import Background
from tui_rl.session.pace import Pace
from tui_rl.support.glyphs import to_ascii
from tui_rl.support.text import number_within

STYLES = ["", "1", "31", "1;7;92;104", "38;5;7;48;5;100", "4;38;2;1;2;3;48;2;40;41;42", "39;49"]
paints = st.tuples(
    st.integers(1, 3),
    st.integers(1, 12),
    st.sampled_from(STYLES),
    st.text("ab →█", min_size=1, max_size=8),
)


def appearance(screen):
    """The colour of a space's text cannot be seen."""
    return [
        char._replace(fg="") if char.data == " " and not (char.reverse or char.underscore) else char
        for y in range(screen.lines)
        for char in (screen.buffer[y][x] for x in range(screen.columns))
    ]


@given(st.lists(st.lists(paints, min_size=1, max_size=5), max_size=6))
def test_the_difference_has_the_effect_of_the_whole_frame(frames):
    whole, thrifty, terminal = pyte.Screen(20, 3), pyte.Screen(20, 3), Terminal(ascii_only=False)
    for frame in frames:
        data = "".join(
            f"\x1b[{y};{x}H\x1b[{style or 0}m{text}\x1b[0m" for y, x, style, text in frame
        )
        pyte.Stream(whole).feed(data)
        pyte.Stream(thrifty).feed(terminal.difference(data))
        assert appearance(thrifty) == appearance(whole)
        assert terminal.difference(data) == ""


def test_wide_characters_keep_their_columns():
    screen, terminal = pyte.Screen(10, 1), Terminal(ascii_only=False)
    for text in ("迷路abc", "迷宮abd", "xy宮abd"):
        pyte.Stream(screen).feed(terminal.difference(f"\x1b[1;1H{text}"))
        assert screen.display[0].rstrip() == text
    assert to_ascii("迷é→α") == "??e>a"


@given(st.floats(), st.integers(3, 12))
def test_a_number_always_fits_its_column(value, width):
    assert len(number_within(value, width)) <= width


@given(st.lists(st.floats(), min_size=1, max_size=20), st.floats(-1e12, 1e12), st.floats(0, 1e12))
def test_no_data_can_crash_the_chart(values, low, span):
    picture, series = (
        Picture(40, 10),
        Series(np.arange(len(values)), np.array(values), Style.SERIES),
    )
    with np.errstate(over="ignore"):
        plot(picture, [series], len(values), low, low + span, ascii_only=False)
    assert "└" in str(picture)


def test_one_terrible_episode_does_not_flatten_the_chart():
    from tests.helpers import finished_run
    from tui_rl.app.panes.reward import chart_series
    from tui_rl.session.training import Training

    run = finished_run("tutorial-5x5", episodes=60)
    run.history.buckets[0, [0, 3, 4]] = -1e6
    _, low, high = chart_series(
        Training(run, Pace(None), Background()).snapshot(1, ""), "return", 60, 60
    )
    assert -200 < low < high == 3


@pytest.mark.parametrize("steps", [9_000, 34_000])
def test_the_default_pace_starts_slowly_and_ends_a_tutorial_in_about_15_seconds(steps, monkeypatch):
    now = 0.0
    monkeypatch.setattr("time.monotonic", lambda: now)
    pace, taken = Pace(None), 0
    pace.begin(steps * 0.85)
    assert 5 <= pace.rate <= 12
    while taken < steps:
        due = int(pace.due())
        taken, now = taken + due, now + max(pace.spend(due), 0.01)
    assert 12 < now < 18
    pace.shift(1)
    assert pace.rate > 1000
    pace.choose_max()
    assert math.isinf(pace.due())
