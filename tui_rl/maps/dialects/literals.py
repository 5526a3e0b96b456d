"""Pictures that are pasted from a program: a list of lists, or of strings. Nothing is run."""

import re
from functools import partial

from tui_rl.maps.dialects.document import Document
from tui_rl.maps.dialects.prose import refuse_settings, skipped
from tui_rl.maps.dialects.rows import read_rows
from tui_rl.maps.dialects.spelling import spell
from tui_rl.maps.picture import Picture, split_cells
from tui_rl.maps.source import Row, Source
from tui_rl.maps.symbols import Legend

_STRING = r""""[^"\n]*+"|'[^'\n]*+'"""
_GAP = r"(?:\s|#.*+|//.*+)*+"
# At the start of a line, after an assignment, or under a telling key of a JSON object.
_OPENING = re.compile(
    r"""(?:^|=|"(?:maze|grid|map|layout|desc)" *+:)[ \t]*+(?:[\w.]++\()?+"""
    rf"""(?P<bracket>[\[({{])(?={_GAP}(?:[\[({{"']|list\())(?!{_GAP}(?:{_STRING}) *+:)""",
    re.M,
)
_CODE_THEN_COMMENT = re.compile(rf"""((?:[^#/'"]++|{_STRING}|['"]|/(?!/))*+)(.*)""")
_ROW = re.compile(
    rf"""[\s,]*+(?:(?P<string>{_STRING})|list\((?P<listed>{_STRING})\)"""
    r"|(?P<list>\[[^\[\]]*+\]|\([^()]*+\)|\{[^{}]*+\}))"
)
_CLOSING = re.compile(r"[\s,]*+[\])}]")
_END_OF_CALL = re.compile(r"(?:,[\w\s=.]*+(?=\)))?[\s;,)}]*+")
_SEARCHED = 20_000


def find_opening(part: Row) -> re.Match[str] | None:
    return _OPENING.search(part.text, 0, _SEARCHED)


def read(file: Document) -> Picture:
    source, body = file.source, file.body
    bracket = opening.start("bracket") if (opening := find_opening(body)) else 0
    refuse_settings(source, body.cut(0, bracket + len("[[patrols]]")))
    above = body.cut(0, max(body.text.rfind(mark, 0, bracket) for mark in "\n,") + 1)
    picture, rest = _read_literal(source, body.cut(bracket), file.given)
    below = rest.cut(end.end() if (end := _END_OF_CALL.match(rest.text)) else 0)
    if (another := find_opening(below)) or below.text.startswith(tuple("[]*+.")):
        cause = (
            "there is more after the end of the grid. A file holds one map, written out in full."
        )
        raise source.error(cause, below.offset + (another.start("bracket") if another else 0))
    return picture.noting(*skipped(source, above), *skipped(source, below))


def without_comments(code: Row) -> Row:
    """With spaces in their place."""
    if "#" not in code.text and "//" not in code.text:
        return code
    return Row(code.offset, _CODE_THEN_COMMENT.sub(lambda at: at[1] + " " * len(at[2]), code.text))


def _read_literal(source: Source, literal: Row, given: Legend) -> tuple[Picture, Row]:
    """The picture in the literal that `literal` begins with, and the text that follows it."""
    code = without_comments(literal)
    rows: list[Row] = []
    kinds = set()
    position = 1
    while row := _ROW.match(code.text, position):
        kind = row.lastgroup or ""
        kinds.add(kind)
        rows.append(code.cut(row.start(kind) + 1, row.end(kind) - 1))
        source.check_size(len(rows), 1)
        position = row.end()
    closing = _CLOSING.match(code.text, position)
    if not (closing and rows and len(kinds) == 1):
        rest = code.text[position:]
        padding = len(rest) - len(rest.lstrip(", \t\n")) if rest.strip() else 0
        raise source.error(
            "a pasted grid must be one closed list of rows, each a list of cells or a string",
            code.offset + position + padding,
        )
    if kinds == {"list"}:
        rows = [row.cut(0, len(row.text.rstrip(", \t\n"))) for row in rows]
        # NumPy prints arrays with no commas.
        separator = "," if any("," in row.text for row in rows) else None
        picture = split_cells(source, rows, separator, partial(spell, given))
    else:
        picture = read_rows(source, rows, given)
    return picture, code.cut(closing.end())
