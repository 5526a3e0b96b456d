import pytest

from tests.helpers import drawn
from tui_rl import api
from tui_rl.analysis.narration import describe_reading, idle_parts
from tui_rl.analysis.training_findings import alpha_warning
from tui_rl.support.errors import InputError


def test_unknown_letters_may_be_a_key_and_a_door():
    with pytest.raises(InputError, match="For keys and doors"):
        api.load(drawn("K . S D G/. . . X ."))


def test_a_cell_that_pays_at_every_visit_may_be_meant_as_a_coin():
    (found,) = api.solve(drawn("$ . S . G", '[cells]\n"$" = { reward = 5 }')).findings
    assert "$ pays at every visit" in found.message
    assert "once = true" in found.message


def test_a_change_is_compared_with_the_map_as_it_then_is():
    header = '[[changes]]\nstep = 5\nwall = ["1,1"]\n[[changes]]\nstep = 9\n{} = ["1,1"]'
    assert not idle_parts(api.load(drawn("S.G/...", header.format("floor"))))
    (note,) = idle_parts(api.load(drawn("S.G/...", header.format("wall"))))
    assert note.startswith("The change at step 9 leaves 1,1 as it is, since it is a wall already")


def test_the_reading_has_the_wind_and_its_gusts():
    assert describe_reading(api.load("windy", gusts=True)).endswith("wind blowing up with gusts.")
    assert "gusts has no effect" in describe_reading(api.load(drawn("S.G"), gusts=True))


def test_only_a_constant_alpha_under_chance_gets_a_warning():
    def warning(**settings):
        return alpha_warning(api.solve("windy", **settings).problem)

    assert warning(gusts=True).endswith("Try --alpha inverse:1:100/visit.")
    assert not warning()
    assert not warning(gusts=True, alpha="inverse:1:100/visit")
