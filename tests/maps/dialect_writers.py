"""A writer for each dialect, for maps of walls, floor, starts and goals."""

import json
from collections.abc import Callable

import numpy as np

from tui_rl.maps.model import Map
from tui_rl.maps.writing import write_map

Writer = Callable[[Map], str]

# These cannot mark a start or a goal.
WITHOUT_ENDPOINTS = ("moving-ai",)
# These draw the floor as a space, so they need an outer wall to show where the map ends.
NEED_A_FRAME = ("common", "blocks", "double-width", "pacman", "cs50")
# These have no wall, and draw a hole in its place.
WALLS_AS_HOLES = ("frozen-lake", "frozen-lake-list")


def cells(map, floor, wall, goal, start):
    symbols = np.array([floor, wall, goal, start], object)[map.grid]
    for cell in map.starts:
        symbols[cell] = start
    return symbols.tolist()


def drawn(floor, wall, goal, start, separator="", row="{}\n", whole="{body}") -> Writer:
    def write(map):
        rows = cells(map, floor, wall, goal, start)
        body = "".join(row.format(separator.join(each)) for each in rows)
        return whole.format(body=body, rows=map.rows, cols=map.cols)

    return write


def thin_walls(map):
    """A lattice with an outer wall, whose cells keep their own symbols."""
    posts = [f"o{edge * 3}" * map.cols + "o\n" for edge in "- "]
    rows = [f"| {'   '.join(row)} |\n" for row in cells(map, " ", "X", "G", "S")]
    return posts[0] + posts[1].join(rows) + posts[0]


WRITERS: dict[str, Writer] = {
    "tui-rl": write_map,
    "unspaced": drawn(*".#GS"),
    "sized": drawn(*".XGS", whole="{rows},{cols}\n{body}"),
    "common": drawn(*" #ES"),
    "blocks": drawn(*" █gs"),
    "underscores": drawn(*"_*TS", separator=" "),
    "double-width": drawn("  ", "##", " G", "S "),
    "frozen-lake": drawn(*"FHGS"),
    "frozen-lake-list": drawn(*"FHGS", row='    "{}",\n', whole="desc = [\n{body}]\n"),
    "pacman": drawn(*" %.P"),
    "cs50": drawn(*" #BA"),
    "simple-rl": drawn(*"-wga"),
    "numbers": drawn(*"0132", separator=" "),
    "digits": drawn(*"0132"),
    "csv": drawn(*"0132", separator=","),
    "quoted-csv": drawn('"."', '"X"', '"G"', '"S"', separator=";", row="{}\r\n"),
    "tabs": drawn(*".XGS", separator="\t"),
    "savetxt": drawn(*(f"{number:.18e}" for number in (0, 1, 3, 2)), separator=" "),
    "json": lambda map: json.dumps(cells(map, 0, 1, 3, 2)),
    "numpy": drawn(*"0132", ", ", "    [{}],  # a row\n", "grid = np.array([\n{body}])\n"),
    "reward-grid": drawn("0", "X", "10", "S", separator=" "),
    "moving-ai": drawn(*".@..", whole="type octile\nheight {rows}\nwidth {cols}\nmap\n{body}"),
    "thin-walls": thin_walls,
}
