import pytest

import tui_rl
from tests.maps.processes.support import RACECAR, RACECAR_ROWS, everything, named, process, rows_of
from tests.maps.support import read, refusal
from tui_rl.maps.processes import limits
from tui_rl.problems.sources import adjust_map
from tui_rl.settings.choices import parse_choices
from tui_rl.support.errors import InputError


def test_the_racecar():
    map = read(RACECAR)
    assert rows_of(map) == RACECAR_ROWS
    assert map.transitions[:2] == (("cool", "warm", "overheated"), ("slow", "fast"))
    assert (named(map, "starts"), map.settings) == (["cool"], {"gamma": 0.9})
    assert map.reading == ("transitions", (), ())


@pytest.mark.parametrize(
    "change",
    [
        lambda text: "\ufeff" + text.replace("\n", " \r\n"),
        lambda text: text.replace("  ", "\t"),
        lambda text: text.replace("  ", "\N{NO-BREAK SPACE} ").replace("-1", "\N{MINUS SIGN}1"),
        lambda text: f"My car\n```toml\n{text}```\n",
        lambda text: text.replace("# state", "state"),
        lambda text: text.replace("1/2", "50%").replace("2\n", "2  # fast\n\n"),
        lambda text: text.replace("warm ", '"warm" ').rstrip(),
        lambda text: text.replace("[transitions]", " [ Transitions ] # rows"),
        lambda text: (
            text[: text.index("#")]
            + "\n".join(str(row)[1:-1] for row in RACECAR_ROWS).replace("'", "")
        ),
    ],
)
def test_formatting_changes_nothing(change):
    assert everything(read(change(RACECAR))) == everything(read(RACECAR))


@pytest.mark.parametrize(
    ("lines", "states", "actions"),
    [
        (["2 1 0 1 0", "1 0 2 1 0"], "0 1 2", "0 1"),
        (["10 5 9 1 0", "9 1 0 1 0"], "0 9 10", "1 5"),
        (["2 1 end 1 0", "1 -1 2 1 0"], "2 end 1", "1 -1"),
        (["10 b 01 1 0", "00 a 10 1 0"], "10 01 00", "b a"),
    ],
)
def test_numbering(lines, states, actions):
    assert read(process(*lines)).transitions[:2] == (tuple(states.split()), tuple(actions.split()))


def test_a_header_may_state_the_order():
    map = read(process("b 2 a 1 0", header='states = ["a", "c", "b"]\nactions = 3'))
    assert map.transitions[:2] == (("a", "c", "b"), ("0", "1", "2"))
    assert rows_of(map) == [("b", "2", "a", 1, 0)]


def test_rows_add_their_chances_only_where_nothing_else_differs():
    lines = ["a x b 1/8 1", "a x b 1/8 2", "a x c 0 5", "a x b 1/4 1 3", "a x b 1/2 1"]
    expected = [("a", "x", "b", *each) for each in [(5 / 8, 1, 0), (1 / 8, 2, 0), (1 / 4, 1, 3)]]
    map = read(process(*lines))
    assert (rows_of(map), map.transitions.states) == (expected, ("a", "b", "c"))


def test_ten_tenths_make_a_sure_move():
    assert rows_of(read(process(*["a x b 0.1 1"] * 10))) == [("a", "x", "b", 1, 1)]


@pytest.mark.parametrize("chances", [[0.333] * 3, [0.167] * 6, [0.666, 0.333], [0.9999]])
def test_rounded_chances_are_scaled_with_a_note(chances):
    map = read(process(*(f"a x {n} {chance} 0" for n, chance in enumerate(chances))))
    assert map.transitions.chance == pytest.approx([each / sum(chances) for each in chances], 1e-15)
    assert map.reading.notes == (
        f"the chances of action x in state a sum to {sum(chances):g}, and are scaled to 1",
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "warm        1/2     1",
            "warm 0.4 1",
            "9:30: the chances of action slow in state warm sum to 0.9,",
        ),
        ("warm        1/2     2", "warm 0.495 2", "sum to 0.995, not 1. If they are rounded"),
        ("1       -10", "0 1", "sum to 0, not 1. Its rewards do"),
        ("1       -10", "-1 1", "11:30: the chance is -1, but must be a number from 0 to 1\n"),
        ("1       -10", "1/0 1", "11:30: the chance is '1/0', but must be a number"),
        ("-10", "nan", "11:38: the reward is nan"),
        ("-10", "-inf", "11:38: the reward is -inf"),
        ("-10", "1,5", "Write decimals with a point"),
        ("-10", "1 -2", "11:40: the deviation is -2"),
        ("-10", "", "11:1: this row has 4 fields"),
        ("overheated", "x" * 101, "11:18: a name may have at most 100 characters"),
        ("overheated", "a\x07", "has a character that cannot be printed"),
        ("overheated", '""', "11:18: a name is missing"),
        ('"cool"', '"Col"', "2:1: the start 'Col' is not a state. Did you mean cool?"),
        ('"cool"', '"overheated"', "2:1: the start 'overheated' has no row"),
        ("gamma = 0.9", 'goal = "cool"', "2:1: the start 'cool' is a goal"),
        ("gamma = 0.9", "goal = 7", "1:1: the goal '7' is not a state. There are cool, warm,"),
        ("gamma", "step_reward", "1:1: step-reward is only for grids"),
        ("gamma = 0.9", "wind = { up = [1] }", "1:1: wind is only for grids"),
        ("gamma = 0.9", 'states = ["cool", "warm"]', "11:18: 'overheated' is not among the states"),
        ("gamma = 0.9", 'actions = ["a", "a"]', "'a' is in it twice"),
        ("gamma = 0.9", "gamma = x", "the settings above [transitions] are not valid TOML"),
        (
            "[transitions]",
            "[map]\ncool\n[transitions]",
            "6:1: [transitions] must come before [map]",
        ),
        ("[transitions]", "", "with a line [transitions] between"),
        ("-10", "0\n[map]\n", "there is no picture below [map]"),
        ("-10", "0\n[map]\ncool wram", "13:6: 'wram' is not a state. Did you mean warm?"),
        ("-10", "0\n[map]\ncool cool", "13:6: the state 'cool' is in the picture twice"),
        ("-10", "0\n[map]\ncool .\nwarm", "14:5: this row has 1 cell, but the first has 2"),
    ],
)
def test_a_refusal_has_the_line_and_the_cause(old, new, message):
    assert message in refusal(RACECAR.replace(old, new))


def test_an_error_far_down_has_its_line():
    lines = [f"s{n} go s{n + 1} 1 0\n# a comment" for n in range(5000)]
    assert refusal(process(*lines, "z go s0 1 x")).startswith("m.txt:10003:11: the reward is 'x'")


def test_too_many_lines_are_refused_unread():
    assert "at most 10,000,000 rows, and this has" in refusal(RACECAR + "x\n" * 10_200_000)


def test_no_rows():
    assert "there are no transitions" in refusal("[transitions]\n# state\n")


@pytest.mark.parametrize("slip", ["wram", "warn", "Warm", "wam", "warmm"])
def test_a_misspelt_next_state_gets_a_note(slip):
    [note] = read(RACECAR.replace("fast    warm", f"fast {slip}")).reading.notes
    assert note.startswith(f"the name {slip} appears only once, as a next state on line 8,")
    assert note.endswith("(did you mean warm?)")


@pytest.mark.parametrize("names", ["A B C", "cell1 cell2 cell12", "0,0 0,1 0,2", "x-1 x1 x+1"])
def test_an_ending_in_a_series_of_names_gets_no_note(names):
    one, two, three = names.split()
    assert not read(process(f"{one} go {two} 1 0", f"{two} go {three} 1 0")).reading.notes


@pytest.mark.parametrize("slip", ["Warm", "wram", "warmm"])
def test_a_misspelt_state_gets_a_note(slip):
    (note,) = read(RACECAR.replace("warm     fast", f"{slip} fast")).reading.notes
    assert note == f"no move leads to {slip}, which has a row on line 11 (did you mean warm?)"


def test_starts_in_a_series_of_names_get_no_note():
    lines = ["room go roomA 1 0", "roomB go roomA 1 0", "roomA go roomA 1 1"]
    assert not read(process(*lines)).reading.notes


def test_an_accent_may_be_stored_either_way():
    joined, apart = "caf\N{LATIN SMALL LETTER E WITH ACUTE}", "cafe\N{COMBINING ACUTE ACCENT}"
    map = read(process(f"{joined} go {apart} 1 0", "[map]", apart), start=apart)
    assert list(map.transitions.states) == named(map, "starts") == [joined]


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("gamma = 0.9", "Settings go above [transitions]."),
        ("low battery wait high 1 0", "A name with a space goes in double quotes."),
        ("room 1 go 2 1 0", "A name with a space goes in double quotes."),
    ],
)
def test_a_line_that_is_no_row_gets_the_likely_slip(line, hint):
    assert hint in refusal(RACECAR + line)


def test_a_picture_may_have_gaps_and_leave_states_out():
    text = process('"." x "a b" 1 0', "c x d 1 0", "[map]", '"a b" . "."', "", ". . d # two")
    assert read(text).transitions.places.tolist() == [[1, -1, 0], [-1, -1, 3]]


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("low battery", ["low battery"]),
        (["low battery", "0"], ["low battery", "0"]),
        (0, ["0"]),
        ([0, 1], ["(0, 1)"]),
        ("1 0", ["1", "0"]),
        ("1,0", ["1", "0"]),
        ("0,1", ["(0, 1)"]),
        ("anywhere", []),
    ],
)
def test_a_flag_names_the_starts(start, expected):
    lines = ['"low battery" x 0 1 0', "0 x 1 1 0", '1 x "(0, 1)" 1 0', '"(0, 1)" x 0 1 0']
    text = process(*lines, header="start = 1")
    assert named(read(text, start=start), "starts") == expected
    assert named(adjust_map(read(text), parse_choices({"start": start})), "starts") == expected


def test_a_list_in_the_header_is_taken_name_by_name():
    lines = ["a x b 1 0", 'b x "a b" 1 0', '"a b" x a 1 0']
    assert named(read(process(*lines, header='start = ["a", "b"]')), "starts") == ["a", "b"]


def test_a_goal_can_be_moved_after_reading():
    map = adjust_map(read(RACECAR, goal="warm"), {"goal": ("overheated",), "gamma": 0.5})
    assert map.transitions.playable.tolist() == [True, True, False]
    assert (map.settings, set(map.flags)) == ({"gamma": 0.5}, {"goal", "gamma"})


@pytest.mark.parametrize("setting", [{"slip": 0.1}, {"continuing": True}, {"legend": "wall=a"}])
def test_the_settings_of_grids_are_refused(setting):
    assert f"{next(iter(setting))} is only for grids" in refusal(RACECAR, **setting)
    with pytest.raises(InputError, match="is only for grids"):
        tui_rl.load(read(RACECAR), **setting)


def test_a_grid_has_no_list_of_states():
    assert "1:1: states lists the names in [transitions]" in refusal("states = 2\n[map]\nS G\n")


@pytest.mark.parametrize(
    ("limit", "message"),
    [
        ("MAX_ROWS", "at most 1 rows"),
        ("MAX_STATES", "at most 1 states"),
        ("MAX_ACTIONS", "at most 1 actions"),
        ("MAX_PAIRS", "3 states and 2 actions are too many together"),
    ],
)
def test_limits(limit, message, monkeypatch):
    monkeypatch.setattr(limits, limit, 1)
    assert message in refusal(RACECAR)
