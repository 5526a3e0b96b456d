import pytest

from tests.maps.support import read, refusal, sketch

LATTICE = """\
+---+---+---+
| S     |   |
+---+   +   +
|         G |
+---+---+---+
"""


@pytest.mark.parametrize(
    ("text", "dialect", "expected"),
    [
        ("S . H\nC # G", "tui-rl", "S.H/CXG"),
        ("S X\nX G", "tui-rl", "SX/XG"),
        ("S\n.\n+1", "tui-rl", "S/./G"),
        ("S . +1\n. X -0.5", "tui-rl", "S.G/.XH"),
        ("SFH\nFFG", "FrozenLake", "S.H/..G"),
        ("S F H\nF F G", "FrozenLake", "S.H/..G"),
        ("['SFH', 'FFG']", "FrozenLake", "S.H/..G"),
        ("%%%%%%\n%PG .%\n%%%%%%", "Pacman", "XXXXXX/XS..GX/XXXXXX"),
        ("%%%%%%%%\n%P12 34.\n%%%%%%%%", "Pacman", "XXXXXXXX/XS.....G/XXXXXXXX"),
        ("%%%%%%%%%\n% P 1 . %\n% % 2 % %", "Pacman", "XXXXXXXXX/X.S...G.X/X.X...X.X"),
        ("+#+#+\n#S G#\n+#+#+", "common maze", "XXXXX/XS.GX/XXXXX"),
        ("##B#\n#\nA ##", "CS50", "XXGX/X.../S.XX"),
        ("A # B\n  #  \n     ", "CS50", "S.X.G/..X../....."),
        (" #B\n   \n A#", "CS50", ".XG/.../.SX"),
        ("a-w\nl-g", "simple_rl", "S.X/H.G"),
        ("S.*\n#.G", "MushroomRL", "S.H/X.G"),
        ("S.*\n*.G", "common maze", "S.X/X.G"),
        ("S_F\nS+F", "common maze", "S.G/SXG"),
        ("########\nS   ####\n####  GG\n########", "common maze", "XXXX/S.XX/XX.G/XXXX"),
        ("S,,X\n,,G\n,,", "common maze", "S.X/..G/..."),
        ("2 0 1\n4 0 3\n4 3 0", "numbers", "S.X/H.G/HG."),
        ("0 1\n0 2", "numbers", ".X/.G"),
        ("0110\n0000", "numbers", ".XX./...."),
        ("2 3\n0 1", "numbers", "SG/.X"),
        ("[2, 0, 3]", "numbers", "S.G"),
        ("[[2 0 1]\n [0 0 3]]", "numbers", "S.X/..G"),
        ("[['S' '.']\n ['#' 'G']]", "tui-rl", "S./XG"),
        ("int m[2][2] = {\n {2, 0}, // top\n {1, 3}\n};", "numbers", "S./XG"),
        ("S 0 5\nX 1 -2", "reward grid", "S.G/XGH"),
        ("height 2\nwidth 3\nmap\n.G@\nTS.", "Moving AI", "..X/X.."),
        ("Arena\nheight 1\nwidth 3\nmap\n.T.", "Moving AI", ".X."),
        ("\t #B\n\t   \n\tA #", "CS50", ".XG/.../S.X"),
        (LATTICE, "thin walls", "S../..G"),
        ("+-+-+\n|S|G|\n+ + +\n|   |\n+-+-+", "thin walls", "SG/.."),
        ("+++++\n+s g+\n+++++", "common maze", "XXXXX/XS.GX/XXXXX"),
    ],
)
def test_each_dialect_is_recognised(text, dialect, expected):
    map = read(text)
    assert (map.reading.dialect, sketch(map)) == (dialect, expected)


def test_thin_walls_close_edges_from_both_sides():
    up, right, down, left = 1, 2, 4, 8
    assert read(LATTICE).thin_walls.tolist() == [
        [up | down | left, up | right, up | right | left],
        [up | down | left, down, right | down],
    ]


def test_numbers_pay_what_they_say():
    map = read("S 0 5\nX 1.50 -2")
    assert [map.tiles[code].reward for code in map.grid[:, 1:].flat] == [None, 5, 1.5, -2]


def test_the_reading_lists_the_symbols_that_occur_and_what_was_skipped():
    reading = read("Level one\n3,5\n%%%%%\n%PG.%\n%%%%%").reading
    assert reading.legend == (("wall", "%"), ("floor", "G"), ("start", "P"), ("goal", "."))
    assert reading.notes == (
        "skipped line 1: 'Level one'",
        "skipped the size line '3,5'",
        "G is a ghost, read as floor",
    )


@pytest.mark.parametrize(
    ("text", "where", "legend", "expected"),
    [
        ("S.F\n#.G", "1:3", "floor=F", "S../X.G"),
        ("#S**\n##*G", "1:3", "floor=*", "XS../XX.G"),
        ("SCT\nWCG", "1:3", "floor=C,hole=T", "S.H/X.G"),
        ("S o o\nX o G", "1:3", "floor=o", "S../X.G"),
        ("S 0 1\n0 0 G", "1:5", "wall=1", "S.X/..G"),
        ("S 0 1\n0 0 0", "1:5", "goal=1", "S.G/..."),
        ("S 0 -1\n0 0 G", "1:5", "wall=-1", "S.X/..G"),
        ("0 1 9\n0 0 0", "1:5", "goal=9", ".XG/..."),
        ("S. #\n#..G", "1:3", "floor=.,floor=space", "S..X/X..G"),
        ("00000\n02130\n00000", "1:1", "wall=0,floor=1", "XXXXX/XS.GX/XXXXX"),
        ("00000\n21113\n00000", "1:1", "wall=0,floor=1", "XXXXX/S...G/XXXXX"),
        ("0,1,2,3\n0,0,0,0", "1:1", "start=2,goal=3", ".XSG/...."),
        ("🐭🧱\n⬜🧀", "1:1", "start=🐭,wall=🧱,floor=⬜,goal=🧀", "SX/.G"),
    ],
)
def test_a_doubt_is_refused_until_a_legend_settles_it(text, where, legend, expected):
    message = refusal(text)
    assert message.startswith(f"m.txt:{where}: ")
    assert "--legend" in message
    assert sketch(read(text, legend=legend)) == expected


def test_half_of_a_swap_is_questioned():
    assert "--legend wall=0,floor=1" in refusal("2 1 0\n0 1 3", legend="wall=0")


def test_ghosts_do_not_claim_the_digits_of_other_dialects():
    assert sketch(read("1 % 2\n1 % 3", legend="floor=%")) == "X.S/X.G"
    assert sketch(read('[cells]\n"%%" = { reward = -1 }\n[map]\nS %% +1')) == "S.G"


def test_a_legend_may_be_parted_by_spaces_as_the_reading_is():
    assert sketch(read("2 1 0\n0 1 3", legend="wall=0 floor=1")) == "S.X/X.G"


def test_a_legend_must_agree_with_itself_and_is_noted_if_unused():
    assert "both wall and floor" in refusal("S.G", legend="wall=.,floor=.")
    assert "'Z', which is not in the picture" in read("S.G", legend="wall=Z").reading.notes[0]


def test_an_error_quotes_the_line_with_a_caret():
    assert refusal("S . .\n. ? G").splitlines()[1:] == ["  . ? G", "    ^"]


@pytest.mark.parametrize(
    ("text", "beginning"),
    [
        ("S . .\n. .\n. . G", "m.txt:2:4: this row has 2 cells, but line 1 has 3"),
        ("S..\n....\n..G", "m.txt:2:4: this row has 4 cells"),
        ("2,0,0\n0,0\n0,0,3", "m.txt:2:4: this row has 2 cells"),
        ("S,,.\n.,.,G", "m.txt:1:3: both '.' and a space"),
        ("S . .\n. .. G\n. . .", "m.txt:2:3: '..' has no known meaning"),
        ("SFQF\nFFFF\nFFFG", "m.txt:1:3: 'Q' has no known meaning"),
        ("S,0,#VALUE!\n0,0,5", "m.txt:1:5: '#VALUE!' has no known meaning"),
        ("S wall .\n. . G", "m.txt:1:3: 'wall' has no known meaning"),
        ("S..# <- begin here\n....\n...G", "m.txt:1:5: this row has 18 cells"),
        ("S . 10", "m.txt:1:5: '10' has no known meaning"),
        ("S..\n...\n\n..G\n...", "m.txt:3:1: an empty row"),
        ("####\n#S #\n####\n\n####\n# G#\n####", "m.txt:4:1: an empty row"),
        ("3,3\nS..\n..G", "m.txt:1:1: this gives the size as 3 by 3"),
        ("height 3\nwidth 2\nmap\n..\n..", "m.txt:1:8: this gives the size as 3 by 2"),
        (LATTICE.replace("+---+   +", "+- -+   +"), "m.txt:3:3: the lattice has a space"),
        (LATTICE.replace("S     |", "S    | "), "m.txt:2:8: '|' has no known meaning"),
        ("[[2, 0],\n [0, 3]", "m.txt:2:8: a pasted grid must be"),
        ("[[2, 0],\n [0]]", "m.txt:2:4: this row has 1 cell"),
        ("[[0] * 3 for _ in range(3)]", "m.txt:1:6: a pasted grid must be"),
        ("a = [[2, 3]]\nb = [[3, 2]]", "m.txt:2:5: there is more after"),
        ("a = [[2, 3]] * 2", "m.txt:1:14: there is more after"),
        ("[" * 100_000, "m.txt:1:2: a pasted grid must be"),
        (" \n\n", "m.txt: the file is empty"),
        ("S\0.\0G\0", "m.txt: this is not UTF-8"),
    ],
    ids=lambda value: value[:30],
)
def test_a_broken_picture_is_refused_at_its_place(text, beginning):
    assert refusal(text).startswith(beginning)


def test_escape_codes_never_reach_a_message():
    assert "\x1b" not in refusal("S . \x1b[3C\n. . G")
