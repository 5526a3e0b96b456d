"""Telling a picture from the text around it. A row or a setting must never pass for a title."""

import re

from tui_rl.maps.dialects.legends import DIALECTS, OURS, given_role
from tui_rl.maps.dialects.spelling import plain_symbol
from tui_rl.maps.header import KEYS, spelt
from tui_rl.maps.source import Row, Source, quoted
from tui_rl.maps.symbols import Legend, value_of

_SETTING = re.compile(
    r"^[ \t]*+(?:(?P<key>[a-z][\w-]++) *+(?P<sign>[=:])|\[++(?P<table>\w++)\])", re.I | re.M
)
_WORD = re.compile(r"[^\W\d_]{2,}")
_HEADING = re.compile(r"(?:#++ )?(?P<word>[A-Za-z]{3,})\d*+(?: \w++){0,3}[:!?]?")
_SEARCHED = 20_000
_MAX_REMARKS = 40
_BELOW = {"map": "picture", "transitions": "rows"}


def refuse_settings(
    source: Source, part: Row, signs: str = "=:", any_key: bool = False, divider: str = "map"
) -> None:
    """Raises at a line that sets one of our keys, or with `any_key` a misspelt one too."""
    for line in _SETTING.finditer(part.text, 0, _SEARCHED):
        key, sign = spelt(line["key"] or line["table"]), line["sign"] or "="
        if sign == ":":
            is_setting = key in KEYS and key not in ("title", "description", "legend")
        else:
            # Excel writes sep=; above a table.
            is_setting = key in KEYS or (any_key and key != "sep")
        if is_setting and sign in signs:
            raise source.error(
                "this looks like a setting. Settings go at the top, like gamma = 0.9, "
                f"with a line [{divider}] between them and the {_BELOW[divider]}.",
                part.offset + line.start(),
            )


def skipped(source: Source, part: Row) -> list[str]:
    """A note on text that is no part of the map, if there is any."""
    text = part.text.strip()
    if not text:
        return []
    line = source.place(part.offset + part.text.index(text[0])).line
    more, beginning = text.count("\n"), text.partition("\n")[0].strip()
    where = f"lines {line} to {line + more}" if more else f"line {line}"
    return [f"skipped {where}: {quoted(beginning)}"]


def without_prose(source: Source, lines: list[Row], given: Legend) -> tuple[list[Row], list[str]]:
    """`lines` without a title above the picture or remarks below it, and a note on each."""
    filled = [index for index, line in enumerate(lines) if line.text.strip(" \t,;")]
    ends = {*filled[:_MAX_REMARKS], *filled[-_MAX_REMARKS:]}
    wordy = {index for index in ends if _is_wordy(lines[index].text, given)}
    headings = _headings(lines, filled, ends, wordy, given)
    wordy |= headings
    underlines = {index for index in ends if index - 1 in wordy and _underlines(lines, index)}
    drawn = [lines[at].text for at in filled if at not in wordy and at not in underlines]
    if not drawn:
        for index in sorted(wordy):
            refuse_settings(source, lines[index])
        return lines, []
    alphabet = set("SGHX#.").union(*(text[:200].upper() for text in drawn[:200]))
    typical = drawn[len(drawn) // 2][:_SEARCHED]
    prose = {at for at in wordy if not _resembles(lines[at].text, typical, alphabet)}
    prose |= underlines | headings

    rows = [index for index in filled if index not in prose]
    above = [index for index in filled if index < rows[0]]
    below = [index for index in filled if index > rows[-1]]
    notes = []
    for index in above + below:
        refuse_settings(source, lines[index], any_key=True)
        notes += skipped(source, lines[index])
    return lines[above[-1] + 1 if above else 0 : below[0] if below else None], notes


def _is_wordy(text: str, given: Legend) -> bool:
    """Whether a line has a word that is not a run of any dialect's symbols."""
    if len(text) > _SEARCHED:
        return False
    if "=" not in given and (setting := _SETTING.match(text)) and setting["sign"] == "=":
        return True
    words = {frozenset(word) for word in _WORD.findall(text) if not given_role(given, word)}
    for word in words:
        letters = [char for char in word if not given_role(given, char)]
        is_run = any(all(each.role_of(char) for char in letters) for each in DIALECTS)
        if not is_run and len(word) >= (3 if all(map(str.isascii, word)) else 2):
            return True
    return False


def _headings(
    lines: list[Row], filled: list[int], ends: set[int], wordy: set[int], given: Legend
) -> set[int]:
    """Lines such as `Test` or `Wall 2`, which are words although their letters could be cells."""
    headings = {at: _HEADING.fullmatch(lines[at].text.strip(" \t,;")) for at in ends}
    words = {at: line for at, line in headings.items() if line and _is_word(line["word"], given)}
    if not words:
        return set()
    rows = [lines[at].text for at in filled if at not in words and at not in wordy]
    symbols = set("".join(rows))
    widths = {len(row.split()) for row in rows[:1]} - {1}
    return {
        at
        for at, found in words.items()
        if rows
        and len(found[0].split()) not in widths
        and not _may_be_cells(found["word"], symbols)
    }


def _is_word(letters: str, given: Legend) -> bool:
    are_cells = all(given_role(given, char) or OURS.role_of(char) for char in letters)
    is_named = are_cells or given_role(given, letters)
    distinct = set(letters.lower())
    return len(distinct) >= 3 and not distinct.isdisjoint("aeiouy") and not is_named


def _may_be_cells(word: str, symbols: set[str]) -> bool:
    """Whether `word` could be a row in a picture whose other rows hold `symbols`."""
    needs_no_start = not (symbols.isdisjoint("SsAaP") and symbols.isdisjoint("012"))
    if word.istitle():
        holds_the_start = word[0] in "SAP" and not needs_no_start
        return holds_the_start or 2 * sum(char in symbols for char in word) > len(word) - 1
    # A word in one case is taken for a title only where it would add a start and new symbols.
    ends = "SsAaGg"
    adds_a_start = needs_no_start and not set(word).isdisjoint("SsAa")
    is_new = symbols.isdisjoint(char for char in word if char not in ends)
    return not (adds_a_start and is_new and (word.isupper() or word.islower()))


def _underlines(lines: list[Row], index: int) -> bool:
    return lines[index].text.strip() == "=" * len(lines[index - 1].text.strip())


def _resembles(text: str, row: str, alphabet: set[str]) -> bool:
    """Whether wordy `text` may be a row like `row`, with a slip, a bad cell or a comment in it."""
    text, row = text.strip().upper(), row.strip()
    if "=" in text:
        return False
    visible = text.replace(" ", "")
    is_familiar = 2 * sum(char in alphabet for char in visible) >= len(visible)
    begins_as_row = len(text) > len(row) > 1 and alphabet.issuperset(text[: len(row)])
    if begins_as_row or (is_familiar and abs(len(text) - len(row)) <= 1):
        return True
    separator = next((each for each in "\t;," if each in row), None)
    tokens, width = text.split(separator), len(row.split(separator))
    symbols = [plain_symbol(token) for token in tokens if token.strip()]
    cells = sum(len(symbol) == 1 or value_of(symbol) is not None for symbol in symbols)
    is_mostly_cells = 2 * cells >= max(width, len(tokens))
    return width > 1 and (is_mostly_cells or bool(separator and cells and len(tokens) == width))
