import numpy as np
import pytest

from tui_rl.comparing.tally import Tally, smoothed_curves
from tui_rl.comparing.trial import Outcome


def row_of(*lengths, bucket=1):
    """Episode n of seed s returns n + 10 s."""
    tally = Tally(0, "", None)
    for seed, length in enumerate(lengths):
        ends = np.minimum(np.arange(bucket, length + bucket, bucket), length)
        means = (ends + np.append(0, ends[:-1]) + 1) / 2 + 10 * seed
        tally.add(Outcome(ends, means, 0.0, 0.0, 0.0))
    return tally.row()


def test_rows_of_different_lengths_share_one_window():
    window, curves = smoothed_curves([row_of(700, 650), row_of(3001, 3100, bucket=2)])
    assert (window, [curve.episodes[-1] for curve in curves]) == (64, [640, 2944])
    for episodes, mean, low, high in curves:
        assert np.diff(episodes, prepend=0).tolist() == [64] * len(episodes)
        assert mean == pytest.approx(episodes - 31.5 + 5)
        # Student's t for one degree of freedom.
        assert (high - low) / 2 == pytest.approx(12.7062 * 5, rel=1e-4)


@pytest.mark.parametrize(("short", "window", "points"), [(40, 8, 5), (3, 4, 0), (0, 128, 0)])
def test_a_short_row_holds_the_window_down_as_far_as_the_buckets_allow(short, window, points):
    found, (_, curve) = smoothed_curves([row_of(8000, bucket=4), row_of(short)])
    assert (found, len(curve.episodes), len(curve.mean)) == (window, points, points)


def test_a_row_stays_as_it_was_when_more_seeds_come():
    tally, ends = Tally(0, "", None), np.arange(1, 11)
    tally.add(Outcome(ends, np.ones(10), 0.0, 0.0, 0.0))
    row = tally.row()
    tally.add(Outcome(ends, np.zeros(10), 0.0, 0.0, 0.0))
    assert smoothed_curves([row])[1][0].mean.tolist() == [1] * 10
