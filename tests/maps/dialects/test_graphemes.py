import pytest

from tests.maps.support import read, refusal, sketch

SELECTOR = "\N{VARIATION SELECTOR-16}"
LEGEND = "start=🐭,wall=⬛,floor=⬜,goal=🧀"


@pytest.mark.parametrize("legend", [LEGEND, LEGEND.replace("⬜", f"⬜{SELECTOR}")])
@pytest.mark.parametrize("gap", ["", " ", ",", "\t"])
def test_a_selector_makes_no_difference(gap, legend):
    rows = [["🐭", f"⬜{SELECTOR}", f"⬛{SELECTOR}"], ["⬜", "⬜", "🧀"]]
    assert sketch(read("\n".join(gap.join(row) for row in rows), legend=legend)) == "S.X/..G"


@pytest.mark.parametrize("layout", ["{}.#\n..G", "{} . #\n. . G", "{} #\n  G", "['{}.#', '..G']"])
@pytest.mark.parametrize(
    "symbol",
    ["🧑\u200d🚀", "🏃🏽", "🇫🇷", f"1{SELECTOR}\u20e3", "e\u0301", "🏴\U000e0067\U000e007f"],
)
def test_a_grapheme_is_one_cell(symbol, layout):
    assert sketch(read(layout.format(symbol), legend=f"start={symbol}")) == "S.X/..G"


def test_an_accent_may_be_composed_or_not():
    assert sketch(read("Sée\u0301G", legend="floor=é")) == "S..G"


def test_letters_of_flags_are_cells_where_the_legend_names_them():
    assert sketch(read("🇸🇬\n..", legend="start=🇸,goal=🇬")) == "SG/.."


def test_a_custom_symbol_keeps_its_spelling_and_matches_the_other():
    map = read(f'[cells]\n"❄{SELECTOR}" = {{ reward = -5 }}\n[map]\nS❄{SELECTOR}❄G')
    assert [map.tiles[code].symbol for code in map.grid[0, 1:3]] == [f"❄{SELECTOR}"] * 2


def test_a_short_row_is_counted_in_graphemes():
    floor = f"⬜{SELECTOR}"
    message = refusal(f"🐭{floor}{floor}\n{floor}🧀\n{floor * 3}", legend=LEGEND)
    assert message.startswith("m.txt:2:4: this row has 2 cells, but line 1 has 3")


def test_an_error_points_at_its_symbol():
    assert refusal(f"🐭⬜{SELECTOR}⬜{SELECTOR}?🧀", legend=LEGEND).startswith("m.txt:1:6: '?'")
