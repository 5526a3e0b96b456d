import csv
import json

import pytest

from tests.comparing.test_command import invoke
from tui_rl import InputError, compare

FLAGS = ("tutorial-5x5", "--epsilon=0.1,0.3", "--episodes=20", "--seeds=3", "--study=alpha")


def test_a_study_has_a_line_for_each_value_of_the_others(tmp_path):
    out = tmp_path / "study.csv"
    report = json.loads(invoke(*FLAGS, "--alpha=0.9,0.1,0.5", "--json", "--out", out).stdout)
    scores = {each["label"]: each["score"] for each in report["results"]}
    lines = report["study"]["lines"]
    assert report["study"]["setting"] == "alpha"
    assert [line["label"] for line in lines] == ["epsilon 0.1", "epsilon 0.3"]
    for line in lines:
        assert line["x"] == [0.1, 0.5, 0.9]
        assert line["mean"] == [scores[f"{line['label']}, alpha {x}"] for x in line["x"]]
    written = [float(row["score"]) for row in csv.DictReader(out.read_text().splitlines())]
    assert written == lines[0]["mean"] + lines[1]["mean"]


def test_a_wide_study_is_printed_within_80_columns():
    alphas = ",".join(str(n / 20) for n in range(1, 21))
    lines = invoke(*FLAGS, f"--alpha={alphas}").stdout.splitlines()
    table = [line for line in lines if line.startswith("epsilon 0.1 ")]
    assert max(map(len, table)) <= 80
    assert sum(len(line.split()) - 2 for line in table) == 20
    assert "".join(table).count("*") == 1


@pytest.mark.parametrize(
    ("lists", "message"),
    [
        ({"study": "alpha", "alpha": 0.1}, "at least two values"),
        ({"study": "alhpa"}, "Did you mean alpha"),
        ({"study": "episodes"}, "cannot be studied"),
        ({"study": "algorithm", "algorithm": "sarsa,q-learning"}, "algorithm sarsa is not one"),
        ({"study": "epsilon", "epsilon": "0.1,exp:1:0.1:0.9"}, "exp:1:0.1:0.9 is not one"),
    ],
)
def test_only_a_list_of_numbers_can_be_studied(lists, message):
    with pytest.raises(InputError, match=message):
        compare("tutorial-5x5", **lists)
