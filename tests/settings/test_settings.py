import json
import math
import re
from pathlib import Path

import pytest

from tests.helpers import drawn
from tui_rl import api
from tui_rl.settings.algorithms import ALGORITHMS
from tui_rl.settings.choices import (
    overlay,
    parse_choices,
    parse_setting,
    plain_choices,
    public_name,
    written_value,
)
from tui_rl.settings.declarations import SETTINGS, Settings
from tui_rl.settings.schedules import parse_schedule
from tui_rl.support.errors import InputError

MANUAL = Path(__file__).parents[2] / "docs" / "learners.md"


@pytest.mark.parametrize(
    ("key", "typed", "parsed"),
    [
        ("slip", "2/3", ("slip", 2 / 3)),
        ("max-steps", "1e3", ("max_steps", 1000)),
        ("lambda", 0.9, ("lambda_", 0.9)),
        ("episodes", " Auto", ("episodes", None)),
        ("algorithm", "Double_Q", ("algorithm", "double-q")),
        ("wait", True, ("wait", True)),
        ("pace", "max", ("pace", math.inf)),
        ("start", "0, 1; 2,3", ("start", ("0,1", "2,3"))),
        ("goal", [(0, 1), "H"], ("goal", ("0,1", "H"))),
        ("legend", "wall=,,floor=space", ("legend", (("wall", ","), ("floor", " ")))),
    ],
)
def test_values_are_read_and_written_back(key, typed, parsed):
    assert parse_setting(key, typed) == parsed
    assert parse_setting(key, written_value(*parsed)) == parsed


@pytest.mark.parametrize(
    ("key", "typed", "complaint"),
    [
        ("gama", 1, "no setting gama. Did you mean gamma"),
        ("gamma", 1.5, "gamma is '1.5', but must be a number from 0 to 1"),
        ("gamma", "nan", "from 0 to 1"),
        ("gamma", True, "from 0 to 1"),
        ("slip", "1/0", "from 0 to 1"),
        ("goal-reward", "inf", "must be a number"),
        ("seed", 1.5, "whole number"),
        ("episodes", -1, "or auto"),
        ("algorithm", "sarssa", "Did you mean sarsa"),
        ("alpha", 0, "above 0"),
        ("alpha", "exp:1:0.1", "must be written exp:START:FLOOR:FACTOR"),
        ("epsilon", "exp:0.1:0.5:0.9", "FLOOR no higher than START"),
        ("epsilon", "linear:1:0:0", "COUNT above 0"),
        ("epsilon", "inverse:1:10/visit", "which is for alpha"),
        ("epsilon", "inverse:1:10/day", "/episode, /step or /visit"),
        ("legend", "wal=1", "Did you mean wall"),
        ("pace", 0, "from 0.1 up"),
    ],
)
def test_a_bad_value_is_named_with_what_was_expected(key, typed, complaint):
    with pytest.raises(InputError, match=re.escape(complaint)):
        parse_setting(key, typed)


@pytest.mark.parametrize(
    ("text", "settles_at"),
    [
        ("0.1", 0),
        ("exp:1:0.01:0.9", 44),
        ("exp:1:0.01:1/step", math.inf),
        ("linear:1:0.2:50/step", 50),
        ("inverse:1:100/visit", math.inf),
    ],
)
def test_a_schedule_prints_as_it_was_typed(text, settles_at):
    schedule = parse_schedule(text)
    assert (str(schedule), schedule.settles_at) == (text, settles_at)


def test_a_flag_beats_the_map_which_beats_the_default():
    text = drawn("S.G", "gamma = 0.5\ngoal-reward = 3")
    settings = api.solve(text, gamma=0.7).problem.settings
    assert (settings.gamma, settings.goal_reward, settings.step_reward) == (0.7, 3, -1)


def test_either_length_replaces_both():
    assert overlay({"episodes": 5, "seed": 1}, {"steps": 9}) == {"seed": 1, "steps": 9}


@pytest.mark.parametrize("name", ["tutorial-5x5", "motorbike", "frozen-lake-8x8", "chase"])
def test_the_settings_in_force_survive_json(name):
    settings = api.solve(name).problem.settings
    plain = json.loads(json.dumps(plain_choices(vars(settings))))
    assert Settings(**parse_choices(plain)) == settings


def test_the_manual_covers_every_setting_and_learner():
    manual = MANUAL.read_text("utf-8")
    names = [*map(public_name, SETTINGS), *ALGORITHMS]
    assert [name for name in names if f"`{name}`" not in manual] == []
