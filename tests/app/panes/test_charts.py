import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tests.helpers import finished_run
from tui_rl.app.panes.charts import CHARTS, EpisodeAxis
from tui_rl.app.panes.plot import Series, plot
from tui_rl.app.picture import Picture
from tui_rl.app.styles import Style
from tui_rl.session.background import Background
from tui_rl.session.pace import Pace
from tui_rl.session.training import Training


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
    run = finished_run("tutorial-5x5", episodes=60)
    run.history.buckets[0, [0, 3, 4]] = -1e6
    snapshot = Training(run, Pace(None), Background()).snapshot(1, "")
    _, low, high = CHARTS["return"].draw(snapshot, EpisodeAxis(60, 60))
    assert -200 < low < high == 3
