import io
import re
from base64 import b64decode
from html import unescape

import matplotlib
import numpy as np
import pytest
from PIL import Image

from tests.helpers import RIGHT, corridor, maze
from tui_rl import compare, from_transitions, judge, load, notebook, plan, solve, train
from tui_rl.exporting import pictures


def cells(html):
    rows = re.findall("<tr>(.*?)</tr>", html)
    return [[unescape(cell) for cell in re.findall("<t[dh].*?>(.*?)</t", row)] for row in rows]


def picture(bundle):
    return Image.open(io.BytesIO(b64decode(bundle["image/png"])))


@pytest.fixture
def few_pixels(monkeypatch):
    monkeypatch.setattr(pictures, "DOTS_PER_INCH", 30)


@pytest.fixture
def no_matplotlib(monkeypatch):
    monkeypatch.setattr(notebook, "has_extra", lambda extra: False)


SHOWN = {
    "map": (lambda: load("patrol"), "Read as tui-rl"),
    "solution": (lambda: solve("blocking-maze"), "the world before the change at step 1,000"),
    "process": (lambda: solve("racecar"), "Optimal value:"),
    "result": (lambda: train(corridor(3)), "Greedy route: 3 steps, return 8. Optimal."),
    "untrained": (lambda: train(corridor(1), episodes=0), "Not optimal"),
    "prediction": (lambda: train("random-walk", policy="random"), "RMS error"),
    "judgement": (lambda: judge(corridor(3), ["L", "R", "R", "R"]), "(✗) in 1 state."),
    "plan": (lambda: plan("small-gridworld", policy="random", sweeps=3), "greedy ones"),
    "comparison": (lambda: compare(corridor(3), alpha=[0.1, 1], seeds=2, episodes=9), "<table"),
}


@pytest.mark.parametrize("kind", SHOWN)
def test_each_has_a_picture_and_its_words_or_without_matplotlib_a_table(
    kind, monkeypatch, few_pixels
):
    make, words = SHOWN[kind]
    shown = make()
    bundle = shown._repr_mimebundle_()
    assert words in bundle["text/html"]
    assert '<img src="data:image/png' in bundle["text/html"]
    assert len(picture(bundle).getcolors(2**16)) > 20
    monkeypatch.setattr(notebook, "has_extra", lambda extra: False)
    (html,) = shown._repr_mimebundle_().values()
    assert words in html
    assert re.search("<table|<pre", html)


def test_a_table_has_the_values_and_every_best_action_in_the_maps_shape(no_matplotlib):
    html = solve("S.\n.G\n", gamma=1)._repr_mimebundle_()["text/html"]
    assert cells(html) == [["V*", "0", "1"], ["0", "9 →↓", "10 ↓"], ["1", "10 →", "G"]]


def test_a_policy_shows_no_values_that_it_does_not_have(no_matplotlib):
    html = judge(corridor(2), [RIGHT, 3, RIGHT])._repr_mimebundle_()["text/html"]
    assert cells(html)[1] == ["0", "→", "← ✗", "G"]


def test_users_text_stays_text(few_pixels):
    name = "<b>$x^$&"
    process = from_transitions([(name, "<i>", "终", 1, 1), (name, "stay", name, 1, 0)], gamma=0.5)
    assert cells(process._repr_mimebundle_()["text/html"])[1] == [name, "<i>", "终", "1", "1"]
    grid = load('title = "<script>$a{$"\n[cells]\n"$" = { reward = 1, once = true }\n[map]\nS$G\n')
    assert "&lt;script&gt;$a{$" in solve(grid)._repr_mimebundle_()["text/html"]
    assert name not in solve(process)._repr_mimebundle_()["text/html"]


def test_a_large_world_stays_small(monkeypatch):
    best = solve(maze(101))
    bundle = best._repr_mimebundle_()
    assert max(picture(bundle).size) <= 960
    assert len(bundle["text/html"]) < 600_000
    monkeypatch.setattr(notebook, "has_extra", lambda extra: False)
    rows = cells(best._repr_mimebundle_()["text/html"])
    assert [row[0] for row in rows[1:]] == [best.states[s] for s in best.route.states[:25]]


def test_a_dark_style_of_matplotlibs_changes_nothing(few_pixels):
    best = solve(corridor(2))
    with matplotlib.style.context("dark_background"):
        dark = picture(best._repr_mimebundle_())
    assert np.array_equal(dark, picture(best._repr_mimebundle_()))


def test_a_terminal_waits_for_no_picture():
    assert load("patrol")._repr_mimebundle_(include=["text/plain"]) == {}
