"""A card as HTML. It names no colour, so its text is that of the notebook's theme."""

from base64 import b64encode
from collections.abc import Sequence
from html import escape

from tui_rl.notebook.cards import Card
from tui_rl.notebook.tables import Table
from tui_rl.support.text import printable, shortened

LONGEST_TEXT, LONGEST_TITLE, MOST_FINDINGS = 1000, 120, 10
# Or else MathJax would take what lies between two dollar signs for a formula.
NO_MATHS = "tex2jax_ignore mathjax_ignore"
BESIDE = "display:flex;flex-wrap:wrap;gap:0.5em 1.5em;align-items:flex-start"
WORDS = "flex:1 1 18em;min-width:0;max-width:48em;overflow-wrap:anywhere"


def as_html(card: Card, pictures: Sequence[bytes], table: Table) -> str:
    """`pictures` are PNG files. The first lies beside the words, any other below them, and
    the table below both.
    """
    images = [_image(picture, card) for picture in pictures]
    words = [
        _paragraph(f"<b>{_text(card.title, LONGEST_TITLE)}</b>"),
        *[_paragraph(f"<b>{_text(card.verdict)}</b>")] * bool(card.verdict),
        *(paragraph(detail) for detail in card.details),
        *(
            _paragraph(f"<code>{_text(found.code)}</code> {_text(found.message)}")
            for found in card.findings[:MOST_FINDINGS]
        ),
    ]
    first, below = (images[0], _table(table)) if images else (_table(table), "")
    beside = [
        f'<div style="max-width:100%;overflow-x:auto">{first}</div>' * bool(first),
        f'<div style="{WORDS}">{"".join(words + images[1:])}</div>',
    ]
    return f'<div class="{NO_MATHS}"><div style="{BESIDE}">{"".join(beside)}</div>{below}</div>'


def paragraph(text: str) -> str:
    return _paragraph(_text(text))


def _text(text: str, longest: int = LONGEST_TEXT) -> str:
    return escape(printable(shortened(text, longest)))


def _paragraph(html: str) -> str:
    return f'<p style="margin:0 0 0.5em;text-align:left">{html}</p>'


def _image(png: bytes, card: Card) -> str:
    source, name = (
        f"data:image/png;base64,{b64encode(png).decode()}",
        _text(card.title, LONGEST_TITLE),
    )
    return f'<img src="{source}" alt="{name}" style="max-width:100%;height:auto;margin:0">'


def _table(table: Table) -> str:
    if lines := "<br>".join(_text(line) for line in table.text.splitlines()):
        return f'<pre style="font-family:monospace">{lines}</pre>'
    if not table.rows:
        return ""

    def line(cells: list[str], tag: str) -> str:
        style = 'style="white-space:nowrap"'
        return f"<tr>{''.join(f'<{tag} {style}>{_text(cell, 80)}</{tag}>' for cell in cells)}</tr>"

    heading, *rows = table.rows
    body = "".join(line(row, "td") for row in rows)
    notes = [
        table.note,
        f"These are {len(rows)} of {table.total:,} rows." * (table.total > len(rows)),
    ]
    note = "".join(paragraph(each) for each in notes if each)
    return (
        '<div style="overflow-x:auto"><table style="margin:0.5em 0;table-layout:auto">'
        f"<thead>{line(heading, 'th')}</thead><tbody>{body}</tbody></table></div>{note}"
    )
