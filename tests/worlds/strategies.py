"""Small random worlds of every kind."""

from hypothesis import reject
from hypothesis import strategies as st

from tests.helpers import drawn
from tui_rl import api
from tui_rl.support.errors import InputError

KINDS = ("plain", "wind", "custom", "starts", "roads", "patrol", "team", "chase")
REFUSALS = ("cannot be reached", "has no bound", "risks a trap")


@st.composite
def road_maps(draw):
    names = "ABCDEF"
    pairs = [f"{one}-{other}" for one in names for other in names if one < other]
    chosen = draw(st.lists(st.sampled_from(pairs), min_size=5, max_size=9, unique=True))
    roads = [f"{pair} = {draw(st.integers(1, 9))}" for pair in chosen]
    header = f'start = "A"\ngoal = "F"\nroads = {{ {", ".join(roads[2:])} }}\n'
    return drawn("A B C/D E F", header + f"one-way-roads = {{ {', '.join(roads[:2])} }}")


@st.composite
def grid_maps(draw, kind):
    largest = 3 if kind in ("team", "chase") else 5
    rows, cols = draw(st.integers(2, largest)), draw(st.integers(3, largest))
    symbols = [*"......XHC", *(["~", "T", "$", "+3", "-2"] if kind == "custom" else [])]
    grid = [[draw(st.sampled_from(symbols)) for _ in range(cols)] for _ in range(rows)]
    start, goal, other, spare, *_ = draw(
        st.permutations([(row, col) for row in range(rows) for col in range(cols)])
    )
    marks = {start: "S", goal: "G", other: "S" if kind == "starts" else "."}
    place, header = f'"{other[0]},{other[1]}"', ""
    if kind == "wind":
        way = draw(st.sampled_from(["up", "down", "left", "right"]))
        count = cols if way in ("up", "down") else rows
        header = f"wind = {{ {way} = {[draw(st.integers(0, 2)) for _ in range(count)]} }}"
    elif kind == "custom":
        toll = draw(st.sampled_from([-5, 0, 0.25]))
        header = f'[cells]\n"~" = {{ reward = {toll} }}\n"$" = {{ reward = 20, ends = true }}\n'
        header += f"T = {{ teleport = {place} }}"
    elif kind == "patrol":
        row, ends = other[0], draw(st.sampled_from(["true", "false\nreward = -5"]))
        grid[row] = ["."] * cols
        header = f'[[patrols]]\nroute = ["{row},0", "{row},{cols - 1}"]\nends = {ends}'
    elif kind in ("team", "chase"):
        marks[spare] = "G"
        header = f'second-agent = {{ start = {place}, game = "{kind}" }}'
    for (row, col), symbol in marks.items():
        grid[row][col] = symbol
    return drawn("/".join(map(" ".join, grid)), header)


def maps(kind):
    return road_maps() if kind == "roads" else grid_maps(kind)


def rules(kind, **more):
    """Each setting is there or left to its default."""
    gammas = [0, 0.5, 0.9] if kind == "chase" else [0, 0.5, 0.9, 1]
    choices = {
        "slip": [0.2, 2 / 3, 1],
        "gamma": gammas,
        "step_reward": [-2, -0.04, 0, 0.5],
        "goal_reward": [0, 1, 100],
        "hole_reward": [-10, 0],
        "bump_reward": [-3, 0],
        "bump_ends": [True],
        "diagonal": [True],
        "wait": [True],
    } | more
    optional = {name: st.sampled_from(values) for name, values in choices.items() if values}
    return st.fixed_dictionaries({}, optional=optional)


def solved(text, settings):
    """Its problem, unless it is refused for a good reason."""
    try:
        return api.solve(text, **settings).problem
    except InputError as error:
        if any(reason in str(error) for reason in REFUSALS):
            reject()
        raise
