from contextlib import nullcontext

import numpy as np
import pytest
from click.testing import CliRunner
from matplotlib.colors import to_rgb
from PIL import Image, ImageSequence

from tests.disks import full_disk
from tests.helpers import corridor, new_run
from tui_rl import InputError, train
from tui_rl.cli import commands
from tui_rl.exporting import animation, moments, pictures
from tui_rl.exporting.animation import Animation
from tui_rl.exporting.files import export_run
from tui_rl.exporting.frames import GridFrames
from tui_rl.exporting.grid_views import Panel, panels_of
from tui_rl.exporting.moments import past_of
from tui_rl.exporting.policy_map import AGENT_COLOUR, FAINT
from tui_rl.jit.kernels import interpreting
from tui_rl.runs.events import Edit

AGENT = """
import numpy as np
class Agent:
    def __init__(self, world, settings, rng):
        self.q = np.tile([0.0, 1, 0, 0], (world.states, 1))
    def act(self, state):
        return 1
    def learn(self, *step):
        pass
"""


@pytest.fixture(autouse=True)
def few_frames(monkeypatch):
    monkeypatch.setattr(animation, "MOST_MOMENTS", 2)
    monkeypatch.setattr(animation, "MOST_STEPS", 1)
    monkeypatch.setattr(pictures, "DOTS_PER_INCH", 40)


def past(run, most=8):
    return past_of(run, GridFrames(run, run.judge().route).look, most)


def agent_column(picture):
    pixels = np.asarray(picture.convert("RGB")) / 255
    return np.nonzero(np.abs(pixels - to_rgb(AGENT_COLOUR)).max(axis=2) < 0.02)[1].mean()


def test_the_file_has_the_learning_and_then_each_step_of_the_route(monkeypatch, tmp_path):
    monkeypatch.setattr(animation, "MOST_STEPS", 3)
    result = train(corridor(3), episodes=50)
    result.export(animation=tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        frames = [frame.convert("RGB") for frame in ImageSequence.Iterator(gif)]
        assert (gif.format, gif.info["loop"], len(frames)) == ("GIF", 0, 2 + 4)
    strides = np.diff([agent_column(frame) for frame in frames[2:]])
    assert strides == pytest.approx([strides[0]] * 3, abs=2)
    assert strides[0] > 12
    first, learned, *_, last = Animation(result.run, []).frames()
    assert first.status == "Learning: 0 episodes, 0 steps"
    assert learned.status == f"Learning: 50 episodes, {result.run.position.steps} steps"
    assert last.remark == "Greedy route: 3 steps, return 8. Optimal."


def test_each_moment_is_the_table_as_it_was_and_most_fall_while_it_learns():
    run = train("tutorial-5x5", steps=200_000).run
    kept, cut_at = past(run)
    assert (len(kept), kept[0].steps, kept[-1].steps, cut_at) == (8, 0, 200_000, None)
    assert kept[4].steps < 20_000
    for moment in kept[1:4]:
        then = train("tutorial-5x5", steps=moment.steps)
        (view,) = moment.look.picture
        shown = ~np.isnan(view.values.ravel())
        assert view.values.ravel()[shown].tolist() == then.q.max(axis=1)[shown].tolist()
    assert not kept[0].look.picture[0].chosen.any()


def test_an_edit_and_a_scripted_change_appear_at_their_steps():
    run = new_run("blocking-maze", algorithm="q-learning", steps=3000)
    run.advance(2000)
    run.apply(Edit((0, 0), "wall"))
    run.advance(1000)
    kept = past(run, 12).moments
    assert {moment.changed_at for moment in kept} == {None, 1000, 2000}
    for moment in kept:
        walls = moment.look.picture[0].map.roles == 1
        assert (walls[3, 8], walls[0, 0]) == (moment.steps > 1000, moment.steps > 2000)


def test_a_long_replay_stops_and_says_what_it_left_out(monkeypatch, tmp_path):
    monkeypatch.setattr(moments, "REPLAY_SECONDS", 0)
    (note,) = export_run(train(corridor(2), steps=5000).run, {"animation": tmp_path / "a.gif"})
    assert note.endswith("jumps from step 0 to step 5,000.")


@pytest.mark.parametrize(
    ("map", "settings", "route"),
    [
        ("team", {}, "Greedy route"),
        ("motorbike", {}, "Greedy route"),
        ("keys-and-doors", {}, "Greedy route"),
        pytest.param(corridor(50), {}, "Greedy route", id="too large for arrows"),
        ("racecar", {}, "One sample of the greedy route"),
        ("random-walk", {"policy": "random"}, "One episode of the random policy"),
    ],
)
def test_every_kind_of_world_moves_and_keeps_its_size(map, settings, route):
    # These have few states, and would each have a loop compiled for them alone.
    with interpreting() if map in ("motorbike", "racecar") else nullcontext():
        frames = list(Animation(train(map, steps=60, **settings).run, []).frames())
    assert len({frame.picture.size for frame in frames}) == 1
    assert frames[0].picture.tobytes() != frames[1].picture.tobytes()
    assert frames[-1].status.startswith(f"{route}: step")
    assert len(frames) <= 2 + 2


def test_what_was_walked_with_another_holding_is_faint(monkeypatch):
    drawn = []
    monkeypatch.setattr("tui_rl.exporting.frames.draw_route", lambda *args: drawn.append(args[2:]))
    result = train("keys-and-doors")
    next(GridFrames(result.run, result.route).following([result.route.steps]))
    last = panels_of(result.route)[-1]
    assert drawn == [(Panel(0, 0, last.first), FAINT), (last,)]


def test_an_agents_run_has_the_route_alone_and_says_so(tmp_path):
    (tmp_path / "mine.py").write_text(AGENT)
    train(corridor(2), agent=tmp_path / "mine.py", episodes=2).save(tmp_path / "mine.run")
    arguments = ["export", str(tmp_path / "mine.run"), "--animation", str(tmp_path / "a.gif")]
    printed = CliRunner().invoke(commands, arguments, catch_exceptions=False)
    assert "The animation has the route alone." in printed.stderr
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 2


def test_a_file_that_would_be_too_large_has_fewer_frames(monkeypatch, tmp_path):
    monkeypatch.setattr(animation, "MOST_BYTES", 1)
    train(corridor(3)).export(animation=tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == 2


def test_a_refused_failed_or_interrupted_write_keeps_the_old_file(monkeypatch, tmp_path):
    result, path = train(corridor(1), episodes=0), tmp_path / "a.gif"
    path.write_text("old")
    with pytest.raises(InputError, match=r"an animation is written as \.gif"):
        result.export(animation=tmp_path / "a.mp4")
    with pytest.raises(InputError, match="exists already"):
        result.export(animation=path)
    with full_disk(), pytest.raises(OSError, match=r"a\.gif"):
        result.export(animation=path, force=True)

    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr(animation, "past_of", interrupt)
    with pytest.raises(KeyboardInterrupt):
        result.export(animation=path, force=True)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]
