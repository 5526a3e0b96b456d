"""The bundled maps. Each is a map file, or where that would be too long, a Python module."""

from importlib import import_module, resources
from importlib.resources.abc import Traversable
from typing import NamedTuple

from tui_rl.maps.model import Map
from tui_rl.maps.processes.placing import with_choices
from tui_rl.maps.reading import NO_CHOICES, read_map
from tui_rl.settings.choices import Choices
from tui_rl.support.errors import InputError, suggestion

PACKAGE = "tui_rl.bundled"
# By where they come from, in the order in which a course meets them.
SOURCES = {
    "Tutorials": (
        *("tutorial-5x5", "tutorial-8x8", "treasure-hunt"),
        *("two-pits", "motorbike", "six-rooms"),
    ),
    "Sutton and Barto": (
        *("recycling-robot", "gridworld", "small-gridworld", "car-rental", "gambler", "blackjack"),
        *("random-walk", "windy", "cliff-walking", "maximization-bias", "random-walk-19"),
        *("dyna-maze", "blocking-maze", "shortcut-maze"),
    ),
    "Berkeley CS188": ("racecar", "book-grid", "bridge-grid", "discount-grid"),
    "Russell and Norvig": ("four-by-three",),
    "Gymnasium": ("frozen-lake-4x4", "frozen-lake-8x8"),
    "Our own": (
        *("four-rooms", "patrol", "keys-and-doors", "coins", "pacman"),
        *("team", "chase", "labyrinth"),
    ),
}
_SOURCE_OF = {name: source for source, names in SOURCES.items() for name in names}


class Summary(NamedTuple):
    """A grid has `rows` and `cols`, and any other world a number of named `states`."""

    name: str
    source: str
    title: str
    description: str
    rows: int | None = None
    cols: int | None = None
    states: int | None = None


def bundled_names() -> list[str]:
    return list(_SOURCE_OF)


def is_program(name: str) -> bool:
    """Such a module has a TITLE, a DESCRIPTION, its STATES, and `build`, which returns the map."""
    return _file(name).name.endswith(".py")


def bundled_text(name: str) -> str:
    return _file(name).read_text("utf-8")


def load_bundled(name: str, choices: Choices = NO_CHOICES) -> Map:
    if not is_program(name):
        return read_map(bundled_text(name), name, choices)
    return with_choices(import_module(f"{PACKAGE}.{_module_name(name)}").build(), choices)


def summary_of(name: str) -> Summary:
    """Runs no `build`."""
    if is_program(name):
        module = import_module(f"{PACKAGE}.{_module_name(name)}")
        words = (module.TITLE, module.DESCRIPTION)
        return Summary(name, _SOURCE_OF[name], *words, states=len(module.STATES))
    map = load_bundled(name)
    summary = Summary(name, _SOURCE_OF[name], map.title, map.description)
    if map.transitions:
        return summary._replace(states=len(map.transitions.states))
    return summary._replace(rows=map.rows, cols=map.cols)


def _module_name(name: str) -> str:
    return name.replace("-", "_")


def _file(name: str) -> Traversable:
    if name not in _SOURCE_OF:
        raise InputError(f"there is no bundled map {name}.{suggestion(name, _SOURCE_OF)}")
    folder = resources.files(PACKAGE)
    text = folder / f"{name}.txt"
    return text if text.is_file() else folder / f"{_module_name(name)}.py"
