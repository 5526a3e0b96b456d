"""The widget that shows a Picture, and repaints only the lines that changed."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

from rich.cells import cell_len
from rich.style import Style as RichStyle
from rich.text import Text
from textual.content import Content
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from tui_rl.app.controls.text import keyed, link, styled
from tui_rl.app.themes import rich_styles
from tui_rl.drawing.picture import Picture, Span
from tui_rl.drawing.styles import Style
from tui_rl.support.text import printable

Link = tuple[str, str, str]
"""A key or nothing, a word, and the action that a click on them runs."""
_BY_THEME: dict[str, dict[int, RichStyle]] = {}


def links_to(option: str, key: str, words: Mapping[str, str]) -> list[Link]:
    """To each of these views or charts, by name, after the one key that goes through them."""
    return [
        ("" if index else key, word, f"panes.choose({option!r}, {name!r})")
        for index, (name, word) in enumerate(words.items())
    ]


class Canvas(Widget):
    ALLOW_SELECT = False

    class Resized(Message):
        """Whoever draws on the canvas must draw again."""

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.picture = Picture(0, 0)
        self._titles: tuple[str, str | list[Span], Sequence[Link]] = ("", "", ())

    def blank(self) -> Picture:
        return Picture(*self.size)

    def show(self, picture: Picture) -> None:
        before, self.picture = self.picture, picture
        if before.chars.shape != picture.chars.shape:
            self.refresh()
        elif lines := picture.changed_lines(before):
            self.refresh(*(Region(0, y, picture.width, 1) for y in lines))

    def label(self, title: str, subtitle: str | list[Span] = "", *choices: Sequence[Link]) -> None:
        """After the title go the first links that all fit, or else those of the last that do."""
        room, fitting = self.size.width - 4 - cell_len(title), []
        for links in choices:
            ends = accumulate(2 + len(f"{key} {text}".strip()) for key, text, _ in links)
            fitting = [each for each, end in zip(links, ends, strict=True) if end <= room]
            if len(fitting) == len(links):
                break
        if (title, subtitle, fitting) != self._titles:
            self._titles = (title, subtitle, fitting)
            self._show_titles()

    def content(self, spans: list[Span]) -> Content:
        """For Textual's own widgets, in just the colours that a picture has."""
        parts = ((printable(text), self._rich_styles[style]) for text, style in spans)
        return Content.from_rich_text(Text.assemble(*parts))

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda theme: self._show_titles())

    def _show_titles(self) -> None:
        title, subtitle, links = self._titles
        self.border_title = Content.assemble(
            styled(title, Style.BOLD),
            *(
                Content("  ") + link(keyed(key, text, Style.DIM), action)
                for key, text, action in links
            ),
        )
        if isinstance(subtitle, str):
            self.border_subtitle = Content(printable(subtitle))
        else:
            self.border_subtitle = self.content(subtitle)

    def render_line(self, y: int) -> Strip:
        styles = self._rich_styles
        line = Strip(self.picture.segments(y, styles) if y < self.picture.height else [])
        return line.adjust_cell_length(self.size.width, styles[Style.PLAIN])

    @property
    def _rich_styles(self) -> dict[int, RichStyle]:
        if (theme := self.app.theme) not in _BY_THEME:
            _BY_THEME[theme] = rich_styles(self.app.current_theme, self.app.theme_variables)
        return _BY_THEME[theme]

    def on_resize(self) -> None:
        self.post_message(self.Resized())
