"""The widget that shows a Picture, and repaints only the lines that changed."""

from rich.style import Style as RichStyle
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from tui_rl.app.picture import Picture
from tui_rl.app.styles import Style, rich_styles
from tui_rl.support.text import printable

_BY_THEME: dict[str, dict[int, RichStyle]] = {}


class Canvas(Widget):
    ALLOW_SELECT = False

    class Resized(Message):
        """Whoever draws on the canvas must draw again."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.picture = Picture(0, 0)
        self._titles = ("", "")

    def blank(self) -> Picture:
        return Picture(*self.size)

    def show(self, picture: Picture) -> None:
        before, self.picture = self.picture, picture
        if before.chars.shape != picture.chars.shape:
            self.refresh()
        elif lines := picture.changed_lines(before):
            self.refresh(*(Region(0, y, picture.width, 1) for y in lines))

    def label(self, title: str, subtitle: str = "") -> None:
        if (title, subtitle) != self._titles:
            self._titles = (title, subtitle)
            self.border_title, self.border_subtitle = (
                Content(printable(title)),
                Content(printable(subtitle)),
            )

    def render_line(self, y: int) -> Strip:
        theme = self.app.theme
        if theme not in _BY_THEME:
            _BY_THEME[theme] = rich_styles(self.app.current_theme, self.app.theme_variables)
        styles = _BY_THEME[theme]
        line = self.picture.strip(y, styles) if y < self.picture.height else Strip([])
        return line.adjust_cell_length(self.size.width, styles[Style.PLAIN])

    def on_resize(self) -> None:
        self.post_message(self.Resized())
