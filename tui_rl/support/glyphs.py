"""An ASCII stand-in of the same width for every symbol, for terminals that need one."""

import locale
import os
import sys
import unicodedata

# ruff: noqa: RUF001 - look-alikes are the point here
_STAND_INS = {
    "^": "↑▲",
    ">": "→▸▶►❯⭘",
    "v": "↓▼",
    "<": "←◀◂◄",
    "/": "↗↙╱",
    "\\": "↘↖╲",
    "-": "−─╌┄–—▔▁",
    "=": "━═",
    "|": "│┃║▏▕▊▎▌▐┆",
    "#": "█▓",
    "%": "▒",
    ":": "░",
    ".": "·…",
    "*": "•●",
    "o": "○↺",
    "x": "×✗",
    "a": "α",
    "g": "γ",
    "e": "ε",
    "l": "λ",
    "~": "±",
    "'": "′",
    "1": "₁",
    "2": "₂",
    "E": "Σ",
    "p": "π",
}
_ASCII = {symbol: plain for plain, symbols in _STAND_INS.items() for symbol in symbols}


def to_ascii(text: str) -> str:
    return text if text.isascii() else "".join(map(_stand_in, text))


def needs_ascii() -> bool:
    """Python reads the C locale as UTF-8, which says nothing about the terminal."""
    chosen = next((os.environ[name] for name in ("LC_ALL", "LANG") if os.environ.get(name)), "")
    coerced = chosen in ("C", "POSIX") and (
        sys.flags.utf8_mode or "UTF" not in os.environ.get("LC_CTYPE", "").upper()
    )
    narrow_locale = (
        os.name == "posix" and bool(chosen) and "utf" not in locale.getencoding().lower()
    )
    return bool(coerced) or narrow_locale or "utf" not in (sys.stdout.encoding or "").lower()


def _stand_in(symbol: str) -> str:
    if symbol.isascii():
        return symbol
    if symbol in _ASCII:
        return _ASCII[symbol]
    if "\u2500" <= symbol <= "\u257f":
        return "+"
    if "\u2580" <= symbol <= "\u259f":
        return "#"
    if unicodedata.combining(symbol):
        return ""
    base = unicodedata.normalize("NFD", symbol)[0]
    return base if base.isascii() else "??" if unicodedata.east_asian_width(symbol) in "WF" else "?"
