import re
import textwrap

import pytest

from tests.maps.support import read, refusal, sketch

SAMPLES = {
    "spaced": "X X X X X\nX S . G X\nX . X . X\nX X X X X\n",
    "unspaced": "#####\n#S.G#\n#.#.#\n#####\n",
    "space for floor": "#####\n#S E#\n# # #\n#####\n",
    "commas": "1,1,1,1,1\n1,2,0,3,1\n1,0,1,0,1\n1,1,1,1,1\n",
    "literal": "[[1,1,1,1,1],\n[1,2,0,3,1],\n[1,0,1,0,1],\n[1,1,1,1,1]]\n",
}
EXPECTED = "XXXXX/XS.GX/X.X.X/XXXXX"
VARIATIONS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: f"\ufeff{text}",
    "no final newline": str.rstrip,
    "blank lines around": lambda text: f"\n  \n{text}\n     \n\n",
    "double spacing": lambda text: text.replace("\n", "\n\n"),
    "trailing spaces": lambda text: text.replace("\n", "  \n", 2),
    "trailing tabs": lambda text: text.replace("\n", "\t\t\n", 2),
    "indent": lambda text: textwrap.indent(text, "    "),
    "tab indent": lambda text: textwrap.indent(text, "\t"),
    "lower case": str.lower,
    "title": lambda text: f"Maze number 3\n\n{text}",
    "title that is made of symbols": lambda text: f"Test\n{text}",
    "colours": lambda text: re.sub(r"(\w|#+)", "\x1b[1;38;5;41m\\1\x1b(B\x1b[m", text),
    "cleared screen": lambda text: f"\x1b[2J\x1b[H{text}\x1b[0m",
    "zero-width spaces": lambda text: text.replace("\n", "\u200b\n", 2),
    "heading": lambda text: f"# My maze\n{text}",
    "underlined title": lambda text: f"My first maze\n=============\n{text}",
    "remark below": lambda text: f"{text}\nDrawn by Ada\n",
    "fence": lambda text: f"Here it is:\n```text\n{text}```\n",
    "python string": lambda text: f'maze = """\n{text}"""\n',
    "settings": lambda text: f"gamma = 0.5\n[map]\n{text}",
    "fenced settings": lambda text: f"```toml\ngamma = 0.5\n[map]\n{text}```",
    "full width": lambda text: "".join(chr(ord(c) + 0xFEE0) if c > " " else c for c in text),
}


@pytest.mark.parametrize("variation", VARIATIONS)
@pytest.mark.parametrize("sample", SAMPLES)
def test_formatting_changes_nothing(sample, variation):
    assert sketch(read(VARIATIONS[variation](SAMPLES[sample]))) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        "S,.,X,\n.,.,G,\n",
        ",,,\n,S,.,X\n,.,.,G\n,,,\n",
        "S; .; X\n.; .; G",
        "sep=;\nS;.;X\n.;.;G",
        '"S","."," X"\n".",".","G"',
        '"S.X",\n"..G",',
        "2.0 0.0 1.0\n0.0 -0.0 3.0",
        "2.000e+00,0.000e+00,1.000e+00\n0.000e+00,0.000e+00,3.000e+00",
        ",0,1,2\n0,2,0,1\n1,0,0,3",
        "2 3\nS.X\n..G",
        "3x2\nS.X\n..G",
        "S . X\n. . G\n\nS = start, G = goal",
        "[2, 0, 1],\n[0, 0, 3],",
        "import numpy as np\ngrid = np.array([  # it's [mine]\n [2, 0, 1,],\n [0, 0, 3],\n], int)",
        "maze = (\n ('S', ' ', '#'),  # top\n (' ', ' ', 'G'),\n)\nprint(maze)",
        "array([[2., 0., 1.],\n       [0., 0., 3.]])",
        '{"maze": [[2, 0, 1], [0, 0, 3]]}',
        '[list("S.#"), list("..G")]',
    ],
)
def test_tables_and_pasted_code_read_as_their_cells(text):
    assert sketch(read(text)) == "S.X/..G"


@pytest.mark.parametrize("variation", VARIATIONS)
def test_formatting_leaves_thin_walls_alone(variation):
    map = read(VARIATIONS[variation]("o---o---o\n| S | G |\no   o   o\n|       |\no---o---o\n"))
    assert (sketch(map), map.thin_walls.tolist()) == ("SG/..", [[11, 11], [12, 6]])


def test_a_hash_never_starts_a_comment():
    assert sketch(read("# S .\n# . G")) == "XS./X.G"


@pytest.mark.parametrize(
    "title",
    ["Test", "TEST", "test", "Test1", "Test 2", "# Test", "Wall", "Ghost", "Hex", "The West"],
)
@pytest.mark.parametrize("picture", ["S..G\n....", "a--g\n----", "2003\n0000", "S . . G\n. . . ."])
def test_a_word_above_or_below_is_no_row_though_its_letters_are_symbols(title, picture):
    for text in (f"{title}\n{picture}", f"{picture}\n{title}"):
        map = read(text)
        assert sketch(map) == "S..G/...."
        assert repr(title) in map.reading.notes[0]


@pytest.mark.parametrize(
    ("text", "legend", "expected"),
    [
        ("Swwe\n....", "", "SXXG/...."),
        ("Sgh\nS..", "", "SGH/S.."),
        ("wal\nw-g", "", "XSH/X.G"),
        ("SET\n..G", "floor=E,hole=T", "S.H/..G"),
        ("Moop\noo##", "start=M,floor=o,goal=p", "S..G/..XX"),
        ("S\n.\nExit", "goal=Exit", "S/./G"),
    ],
)
def test_a_row_that_looks_like_a_word_stays(text, legend, expected):
    assert sketch(read(text, legend=legend)) == expected


@pytest.mark.parametrize("text", ["SET\n..G", "TTT\nS.G", "XOXH\nS..G", "Start 0 0\n0 1 0"])
def test_a_doubtful_row_is_asked_about_and_never_skipped(text):
    assert refusal(text).startswith("m.txt:1:")


@pytest.mark.parametrize(
    "text",
    [
        "\x1b[41m     \x1b[0m\n\x1b[41m \x1b[0mS G\x1b[41m \x1b[0m\n\x1b[41m     \x1b[0m",
        "\x1b[7m   \x1b[0m\nS G\n\x1b[7m   \x1b[0m",
        "\x1b[30m███\nS\x1b[37m█G",
    ],
)
def test_cells_that_differ_only_in_colour_are_refused(text):
    assert "only colour tells" in refusal(text)


def test_a_highlighted_path_is_still_floor():
    assert sketch(read("#####\n#S\x1b[44m \x1b[0mG#\n#####")) == "XXXXX/XS.GX/XXXXX"
