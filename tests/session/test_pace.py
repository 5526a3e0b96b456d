import math

import pytest

from tui_rl.session.pace import Pace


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
