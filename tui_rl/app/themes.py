"""The colours that a theme gives to the styles."""

from itertools import product

from rich.color import Color as RichColor
from rich.style import Style as RichStyle
from textual.color import Color
from textual.theme import Theme

from tui_rl.drawing.styles import (
    ACTION_COLOURS,
    ANSI_SERIES,
    ON_BANDS,
    REVERSED,
    SERIES_COLOURS,
    SERIES_COUNT,
    Style,
    on_band,
    pixel_pair,
)

BAND_STRENGTH = 0.22
# What WCAG asks of text.
LEAST_CONTRAST = 4.5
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
ANSI_ACTIONS = (
    *["black on cyan"] * 3,
    *["white on blue"] * 2,
    "black on white",
    *["white on magenta"] * 2,
    *["white on red"] * 3,
)
ANSI_STYLES = {
    Style.PLAIN: "none",
    Style.DIM: "none",
    Style.FAINT: "dim",
    Style.BOLD: "bold",
    Style.WALL: "dim",
    Style.ARROW: "cyan",
    Style.GOOD: "bold green",
    Style.BAD: "bold red",
    Style.WARNING: "yellow",
    Style.KEY: "bold yellow",
    Style.TRAIL: "bold yellow",
    Style.AGENT: "bold reverse yellow",
    Style.SECOND_AGENT: "bold reverse cyan",
    Style.PATROL: "bold white on magenta",
    Style.GOAL: "black on green",
    Style.HOLE: "bold white on red",
    Style.UPDATED: "bold underline yellow",
    Style.LOOKED_AT: "underline cyan",
    Style.GOOD_ON_TRAIL: "bold green",
    Style.DIM_ON_TRAIL: "none",
    Style.ITEM: "bold magenta",
    Style.DOOR: "bold yellow",
    Style.DOOR_FRAME: "yellow",
}


def rich_styles(theme: Theme, variables: dict[str, str]) -> dict[int, RichStyle]:
    """How each Style looks in this theme, plain and reversed."""
    ansi = ANSI_STYLES, ANSI_SERIES, ANSI_HEAT + ANSI_ACTIONS
    styles, series, blocks = ansi if theme.ansi else _themed(theme, variables)
    named: dict[int, str] = {
        **{int(style): name for style, name in styles.items()},
        **dict(enumerate(series, Style.SERIES)),
        **dict(enumerate(blocks, Style.HEAT)),
    }
    parsed = {int(style): RichStyle.parse(name) for style, name in named.items()}
    for series_style in range(Style.SERIES, Style.SERIES + SERIES_COUNT):
        band, rich = on_band(series_style, None), parsed[series_style]
        # With few colours a band is its shaded glyph, and otherwise a flat tint that hides it.
        shade, behind = rich + RichStyle(dim=True), RichStyle()
        if not theme.ansi:
            back, colour = (Color.from_rich_color(each) for each in (rich.bgcolor, rich.color))
            tint = back.blend(colour, BAND_STRENGTH).hex6
            shade, behind = RichStyle(color=tint, bgcolor=tint), RichStyle(bgcolor=tint)
        parsed[band] = shade
        parsed |= {on_band(band, style): parsed[style] + behind for style in ON_BANDS if style}
    parsed |= {
        style + REVERSED: rich + RichStyle(reverse=not rich.reverse)
        for style, rich in parsed.items()
    }
    pairs = product(enumerate(_pixel_colours(theme, variables)), repeat=2)
    return parsed | {
        pixel_pair(upper, lower): RichStyle.from_color(fore, back)
        for (upper, fore), (lower, back) in pairs
        if upper >= lower
    }


def _pixel_colours(theme: Theme, variables: dict[str, str]) -> list[RichColor]:
    if theme.ansi:
        heat, actions = ([each.split()[-1] for each in row] for row in (ANSI_HEAT, ANSI_ACTIONS))
        names = ["default", "bright_black", "white", "blue", *heat, "red", "bright_magenta"]
        return [RichColor.parse(name) for name in names + actions]
    back, fore, blue, red = (
        Color.parse(variables[name]) for name in ("background", "foreground", "primary", "error")
    )
    terrain = [back, back.blend(fore, 0.15), back.blend(fore, 0.45), back.blend(blue, 0.22)]
    # The route must show on every step of a heat map.
    colours = [*terrain, *map(Color.parse, HEAT_COLOURS), red, Color.parse("#ff7a1a")]
    return [colour.rich_color for colour in [*colours, *map(Color.parse, ACTION_COLOURS)]]


def contrast(one: Color, other: Color) -> float:
    """WCAG's ratio, from 1 to 21."""

    def luminance(colour: Color) -> float:
        red, green, blue = (
            part / 12.92 if part <= 0.04045 else ((part + 0.055) / 1.055) ** 2.4
            for part in colour.normalized
        )
        return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)

    darker, lighter = sorted((luminance(one), luminance(other)))
    return (lighter + 0.05) / (darker + 0.05)


def _legible(colour: Color, behind: Color) -> str:
    """A style for text. Moving to black or white, rather than to grey, keeps the hue."""
    far = Color(0, 0, 0) if behind.brightness > 0.5 else Color(255, 255, 255)
    shades = (colour.blend(far, step / 20) for step in range(20))
    shade = next((each for each in shades if contrast(each, behind) >= LEAST_CONTRAST), far)
    return f"{shade.hex6} on {behind.hex6}"


def _themed(
    theme: Theme, variables: dict[str, str]
) -> tuple[dict[Style, str], tuple[str, ...], tuple[str, ...]]:
    back, fore = Color.parse(variables["background"]), Color.parse(variables["foreground"])
    blue, green, red, amber = (
        Color.parse(variables[name]) for name in ("primary", "success", "error", "warning")
    )
    violet, teal = Color.parse("#b07ce8"), Color.parse("#2fc0c8")
    pink, brown = Color.parse("#f08fb2"), Color.parse("#a9743c")
    trail = back.blend(amber, 0.25 if theme.dark else 0.4)

    def text(colour: Color, weight: str = "") -> str:
        return f"{weight} {_legible(colour.blend(fore, 0.15) if theme.dark else colour, back)}"

    def faded(strength: float) -> str:
        return f"{back.blend(fore, strength).hex6} on {back.hex6}"

    def block(colour: Color) -> str:
        return f"bold {'#101010' if colour.brightness > 0.5 else '#ffffff'} on {colour.hex6}"

    def tinted(colour: Color) -> str:
        return f"bold underline {fore.hex6} on {back.blend(colour, 0.35).hex6}"

    styles = {
        Style.PLAIN: faded(1.0),
        Style.DIM: _legible(back.blend(fore, 0.65), back),
        Style.FAINT: faded(0.4),
        Style.BOLD: f"bold {faded(1.0)}",
        Style.WALL: faded(0.28),
        Style.ARROW: text(blue.blend(teal, 0.5), "bold"),
        Style.GOOD: text(green, "bold"),
        Style.BAD: text(red, "bold"),
        Style.WARNING: text(amber),
        Style.KEY: text(amber, "bold"),
        Style.TRAIL: f"bold {fore.hex6} on {trail.hex6}",
        Style.AGENT: block(amber),
        Style.SECOND_AGENT: block(teal),
        Style.PATROL: block(violet),
        Style.GOAL: block(green),
        Style.HOLE: block(red),
        Style.ITEM: block(pink),
        Style.DOOR: block(brown),
        Style.DOOR_FRAME: text(brown, "bold"),
        Style.UPDATED: tinted(amber),
        Style.LOOKED_AT: tinted(blue),
        Style.GOOD_ON_TRAIL: f"bold {_legible(green, trail)}",
        Style.DIM_ON_TRAIL: _legible(back.blend(fore, 0.8), trail),
    }
    series = tuple(text(Color.parse(colour)) for colour in SERIES_COLOURS)
    blocks = (block(Color.parse(colour)) for colour in HEAT_COLOURS + ACTION_COLOURS)
    return styles, series, tuple(each.removeprefix("bold ") for each in blocks)
