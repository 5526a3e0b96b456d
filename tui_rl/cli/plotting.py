"""Charts on standard output, in as many colours and symbols as it takes."""

import shutil

from rich.console import COLOR_SYSTEMS, Console
from rich.style import Style as RichStyle

from tui_rl.drawing.chart import Chart
from tui_rl.drawing.chart_picture import draw_chart
from tui_rl.drawing.picture import Display, Picture, Span, wrapped
from tui_rl.drawing.plot import MARGIN
from tui_rl.drawing.styles import ANSI_SERIES, ON_BANDS, SERIES_COLOURS, Style, on_band
from tui_rl.support.glyphs import needs_ascii, to_ascii

NARROWEST, WIDEST = 30, 120
LOWEST, HIGHEST = 14, 26
# For the notes, the conclusion and the prompt.
LINES_LEFT = 5


def show_chart(chart: Chart) -> None:
    """Prints it after an empty line. A chart with no points prints nothing."""
    if not len(chart.xs):
        return
    console, size = Console(), shutil.get_terminal_size()
    colours = None if console.no_color else console.color_system
    display = Display(few_colours=colours not in ("256", "truecolor"), ascii_only=needs_ascii())
    width = min(max(size.columns, NARROWEST), WIDEST)
    keys: list[list[Span]] = [[(f"- {each.label}", Style.PLAIN)] for each in chart.series]
    legend_lines = len(wrapped(keys, width - MARGIN - 1))
    plot = Picture(width, max(min(size.lines - LINES_LEFT, HIGHEST), LOWEST + legend_lines))
    notes = draw_chart(plot, chart, display, legend_lines + 1)
    lines = wrapped(notes, width - MARGIN - 1) if notes else []
    picture = Picture(width, 1 + plot.height + len(lines))
    picture.paste(0, 1, plot)
    for y, spans in enumerate(lines, 1 + plot.height):
        picture.spans(MARGIN + 1, y, spans)
    styles = _rich_styles(ANSI_SERIES if display.few_colours else SERIES_COLOURS)
    system = COLOR_SYSTEMS[colours] if colours else None
    for y in range(picture.height):
        text = "".join(
            style.render(text, color_system=system) if style else text
            for text, style, _ in picture.segments(y, styles)
        ).rstrip()
        print(to_ascii(text) if display.ascii_only else text, flush=True)


def _rich_styles(series: tuple[str, ...]) -> dict[int, RichStyle]:
    """They set no background, since the terminal's own is unknown."""
    styles = {int(style): RichStyle() for style in Style}
    styles |= {Style.FAINT: RichStyle(dim=True), Style.BOLD: RichStyle(bold=True)}
    styles |= {style: RichStyle(color=name) for style, name in enumerate(series, Style.SERIES)}
    for style in range(Style.SERIES, Style.SERIES + len(series)):
        band = on_band(style, None)
        styles[band] = styles[style] + RichStyle(dim=True)
        styles |= {on_band(band, above): styles[above] for above in ON_BANDS if above}
    return styles
