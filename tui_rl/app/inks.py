"""What the panes draw with. An ink is a meaning, and the theme gives it a colour."""

from enum import IntEnum, auto

from rich.style import Style
from textual.color import Color
from textual.theme import Theme

HEAT_STEPS = 8
SERIES_COUNT = 6
# Added to an ink for the cursor. Reversed text shows on every terminal.
REVERSED = 128


class Ink(IntEnum):
    PLAIN = 0
    DIM = auto()
    FAINT = auto()
    BOLD = auto()
    WALL = auto()
    ARROW = auto()
    GOOD = auto()
    BAD = auto()
    WARNING = auto()
    KEY = auto()
    TRAIL = auto()
    AGENT = auto()
    SECOND_AGENT = auto()
    PATROL = auto()
    GOAL = auto()
    HOLE = auto()
    UPDATED = auto()
    LOOKED_AT = auto()
    SERIES = 32
    HEAT = SERIES + SERIES_COUNT


# Ordered by lightness, so the steps stay apart for the colour-blind and in grey.
HEAT_COLOURS = (
    "#3b1f66",
    "#443a83",
    "#31688e",
    "#21908c",
    "#35b779",
    "#7ccf55",
    "#c2df23",
    "#fde725",
)
ANSI_HEAT = (
    ("white on blue",) * 2
    + ("black on cyan",) * 2
    + ("black on green",) * 2
    + ("black on yellow",) * 2
)
ANSI_SERIES = ("cyan", "yellow", "green", "magenta", "red", "blue")
ANSI_INKS = {
    Ink.PLAIN: "none",
    Ink.DIM: "none",
    Ink.FAINT: "dim",
    Ink.BOLD: "bold",
    Ink.WALL: "dim",
    Ink.ARROW: "cyan",
    Ink.GOOD: "bold green",
    Ink.BAD: "bold red",
    Ink.WARNING: "yellow",
    Ink.KEY: "bold yellow",
    Ink.TRAIL: "bold yellow",
    Ink.AGENT: "bold reverse yellow",
    Ink.SECOND_AGENT: "bold reverse cyan",
    Ink.PATROL: "bold white on magenta",
    Ink.GOAL: "black on green",
    Ink.HOLE: "bold white on red",
    Ink.UPDATED: "bold underline yellow",
    Ink.LOOKED_AT: "underline cyan",
}


def palette(theme: Theme, variables: dict[str, str]) -> dict[int, Style]:
    """A style for every ink, plain and reversed."""
    inks, series, heat = (
        (ANSI_INKS, ANSI_SERIES, ANSI_HEAT) if theme.ansi else _themed(theme, variables)
    )
    named: dict[int, str] = {
        **{int(ink): name for ink, name in inks.items()},
        **dict(enumerate(series, Ink.SERIES)),
        **dict(enumerate(heat, Ink.HEAT)),
    }
    styles = {int(ink): Style.parse(name) for ink, name in named.items()}
    return styles | {
        ink + REVERSED: style + Style(reverse=not style.reverse) for ink, style in styles.items()
    }


def _themed(
    theme: Theme, variables: dict[str, str]
) -> tuple[dict[Ink, str], tuple[str, ...], tuple[str, ...]]:
    paper, pen = Color.parse(variables["background"]), Color.parse(variables["foreground"])
    blue, green, red, amber = (
        Color.parse(variables[name]) for name in ("primary", "success", "error", "warning")
    )
    violet, teal = Color.parse("#b07ce8"), Color.parse("#2fc0c8")

    def text(colour: Color, weight: str = "") -> str:
        return f"{weight} {colour.blend(pen, 0.15 if theme.dark else 0.35).hex6} on {paper.hex6}"

    def faded(strength: float) -> str:
        return f"{paper.blend(pen, strength).hex6} on {paper.hex6}"

    def block(colour: Color) -> str:
        return f"bold {'#101010' if colour.brightness > 0.5 else '#ffffff'} on {colour.hex6}"

    def tinted(colour: Color) -> str:
        return f"bold underline {pen.hex6} on {paper.blend(colour, 0.35).hex6}"

    inks = {
        Ink.PLAIN: faded(1.0),
        Ink.DIM: faded(0.65),
        Ink.FAINT: faded(0.4),
        Ink.BOLD: f"bold {faded(1.0)}",
        Ink.WALL: faded(0.28),
        Ink.ARROW: text(blue.blend(teal, 0.5), "bold"),
        Ink.GOOD: text(green, "bold"),
        Ink.BAD: text(red, "bold"),
        Ink.WARNING: text(amber),
        Ink.KEY: text(amber, "bold"),
        Ink.TRAIL: f"bold {pen.hex6} on {paper.blend(amber, 0.3).hex6}",
        Ink.AGENT: block(amber),
        Ink.SECOND_AGENT: block(teal),
        Ink.PATROL: block(violet),
        Ink.GOAL: block(green),
        Ink.HOLE: block(red),
        Ink.UPDATED: tinted(amber),
        Ink.LOOKED_AT: tinted(blue),
    }
    series = tuple(
        text(colour) for colour in (blue.blend(teal, 0.3), amber, green, violet, red, teal)
    )
    return (
        inks,
        series,
        tuple(block(Color.parse(colour)).removeprefix("bold ") for colour in HEAT_COLOURS),
    )
