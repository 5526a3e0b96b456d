"""Styled text for Textual's widgets. It is never read as markup, so users' text stays text."""

from textual.content import Content
from textual.style import Style as ContentStyle

from tui_rl.drawing.styles import Style
from tui_rl.support.text import printable

_THEME_STYLES: dict[int, str] = {
    Style.DIM: "dim",
    Style.FAINT: "dim",
    Style.BOLD: "bold",
    Style.GOOD: "bold $text-success",
    Style.BAD: "bold $text-error",
    Style.WARNING: "$text-warning",
    Style.KEY: "bold $text-warning",
}


def styled(text: str, style: int = Style.PLAIN) -> Content:
    return Content.styled(printable(text), _THEME_STYLES.get(style, ""))


def keyed(key: str, text: str, style: int = Style.PLAIN) -> Content:
    """A label, after its key if it has one."""
    return styled(f"{key} " if key else "", Style.KEY) + styled(text, style)


def link(content: Content, action: str) -> Content:
    """For a border, where there can be no button."""
    return content.stylize(ContentStyle.from_meta({"@click": action}))
