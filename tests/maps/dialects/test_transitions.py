import csv
import io

import pytest

from tests.maps.processes.support import RACECAR_ROWS, named, rows_of
from tests.maps.support import read, refusal

HEADINGS = ("state", "action", "next", "chance", "reward")


def table(rows=RACECAR_ROWS, headings=HEADINGS, order=range(5), **format):
    file = io.StringIO()
    csv.writer(file, **format).writerows([row[at] for at in order] for row in [headings, *rows])
    return file.getvalue()


CSV = table()
MARKDOWN = "".join(f"| {line.replace(',', ' | ')} |\n" for line in CSV.split())


@pytest.mark.parametrize(
    "text",
    [
        CSV,
        table(order=(4, 2, 0, 3, 1), delimiter="\t"),
        table(delimiter=" ").replace("next", "next state"),
        table(quoting=csv.QUOTE_ALL).replace(",", ", "),
        table(headings=("State", "Action", "Next State", "P(s'|s,a)", "Reward")),
        table(headings=("s", "a", "s'", "p", "r")),
        table(headings=("idstatefrom", "idaction", "idstateto", "probability", "reward")),
        table([(*row, n) for n, row in enumerate(RACECAR_ROWS)], (*HEADINGS, ""), (5, *range(5))),
        "\ufeffsep=;\r\n" + table(delimiter=";").replace(".", ","),
        "My racecar,,,,\n,,,,\n" + CSV + ",,,,\n, ,,,\n",
        CSV.replace("\r\n", ",,\r\n").replace(",", " , "),
        "# " + CSV,
        MARKDOWN.replace("\n", "\n|---|:--|---|--:|--:|\n", 1),
        table(delimiter=";").replace(";1;1", ";1.000;1.000"),
        CSV.replace("warm,slow,cool", f"# warm\n{','.join(HEADINGS)}\nwarm,slow,cool"),
        "[transitions]\n# from the sheet\n" + table(order=(1, 0, 4, 3, 2)),
    ],
)
def test_a_table_reads_by_its_headings(text):
    assert rows_of(read(text)) == RACECAR_ROWS


def test_the_layout_reads_rows_that_have_no_headings():
    text = "1,0,0,1,2\n0,0,1,1,3\n"
    assert rows_of(read(text, layout="csv")) == [("1", "0", "0", 1, 2), ("0", "0", "1", 1, 3)]
    assert rows_of(read("room 1\t0\t1\t1\t2\n", layout="tsv")) == [("room 1", "0", "1", 1, 2)]


def test_a_name_may_hold_the_separator():
    rows = [('a, "b"', "#1", "\uff21", 1, 0), ("#2", "go", 'a, "b"', 1, 0)]
    assert rows_of(read(table(rows))) == rows


def test_whole_numbers_that_are_written_as_floats_are_one_state():
    map = read(table([("1.0", "0.000000e+00", 0, 1, 0), ("0.0", "0.000000e+00", 1, 1, 0)]))
    assert map.transitions[:2] == (("0", "1"), ("0",))
    assert read(table([("1.0", 0, "0.5", 1, 0)])).transitions.states == ("1.0", "0.5")


def test_action_and_chance_may_be_left_out_and_deviation_blank():
    text = "from,to,reward,std\na,b,1,\nb,c,2,0.5\nc,d,3"
    assert rows_of(read(text)) == [
        ("a", "go", "b", 1, 1, 0), ("b", "go", "c", 1, 2, 0.5), ("c", "go", "d", 1, 3, 0)
    ]  # fmt: skip


def test_another_column_is_skipped_with_a_note():
    map = read(
        table([(*row, "x, y") for row in RACECAR_ROWS], (*HEADINGS, "why"), range(6)), start="warm"
    )
    assert (rows_of(map), named(map, "starts")) == (RACECAR_ROWS, ["warm"])
    assert map.reading == ("CSV", (), ("skipped the column 'why'",))


def test_a_move_that_is_done_ends_the_episode():
    text = "state,action,next_state,reward,done\n0,0,1,0,False\n1,0,2,1,True\n2,0,2,0,True\n"
    assert rows_of(read(text)) == [("0", "0", "1", 1, 0), ("1", "0", "2", 1, 1)]
    assert rows_of(read(f"{text}1,1,0,5,True"))[2] == ("1", "1", "end", 1, 5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CSV.replace("reward", "cost"), "1:26: no column has the heading reward"),
        (CSV.replace("chance", "probabilty"), "1:19: no column has the heading chance"),
        (CSV.replace("reward", "prob"), "1:26: 'chance' and 'prob' mean the same"),
        (CSV.replace("0.5", "0,5"), "3:20: this row has 6 fields, but there are 5 headings"),
        (CSV.replace(",-10", ","), "7:24: the reward is missing"),
        (CSV.replace("overheated", ""), "7:11: a name is missing"),
        (CSV.replace("overheated", '"overheated'), "7:23: this row has 3 fields"),
        (table(order=(3, 4, 0, 1, 2)).replace("0.5,1", "0.4,1"), "5:1: the chances of action slow"),
        (table(delimiter="\t").replace(".", ","), "Write decimals with a point"),
        (table(delimiter=";").replace(".", ",").replace("-10", "1.000"), "7:24: this file has"),
        ("state;next;reward\na;b;1.000", "2:5: this file has semicolons"),
        (MARKDOWN.replace("-10", "x"), "7:34: the reward is 'x'"),
        (f"gamma = 0.9\n{CSV}", "with a line [transitions] between them and the rows"),
        (f"a,b,c,1,0\n{CSV}", "1:1: this row is above the headings"),
        (CSV.partition("\n")[2], "this looks like a row of a decision process"),
        (",".join(HEADINGS), "there are no transitions"),
        ("state,next,reward,done\na,b,1,maybe", "2:7: whether a move ends the episode must be"),
    ],
)
def test_refusals(text, message):
    assert message in refusal(text)
