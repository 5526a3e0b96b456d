import pyte
from hypothesis import given
from hypothesis import strategies as st

from tui_rl.app.terminal import Terminal
from tui_rl.support.glyphs import to_ascii

STYLES = ["", "1", "31", "1;7;92;104", "38;5;7;48;5;100", "4;38;2;1;2;3;48;2;40;41;42", "39;49"]


paints = st.tuples(
    st.integers(1, 3),
    st.integers(1, 12),
    st.sampled_from(STYLES),
    st.text("ab →█", min_size=1, max_size=8),
)


def appearance(screen):
    """The colour of a space's text cannot be seen."""
    return [
        char._replace(fg="") if char.data == " " and not (char.reverse or char.underscore) else char
        for y in range(screen.lines)
        for char in (screen.buffer[y][x] for x in range(screen.columns))
    ]


@given(st.lists(st.lists(paints, min_size=1, max_size=5), max_size=6))
def test_the_difference_has_the_effect_of_the_whole_frame(frames):
    whole, thrifty, terminal = pyte.Screen(20, 3), pyte.Screen(20, 3), Terminal(ascii_only=False)
    for frame in frames:
        data = "".join(
            f"\x1b[{y};{x}H\x1b[{style or 0}m{text}\x1b[0m" for y, x, style, text in frame
        )
        pyte.Stream(whole).feed(data)
        pyte.Stream(thrifty).feed(terminal.difference(data))
        assert appearance(thrifty) == appearance(whole)
        assert terminal.difference(data) == ""


def test_wide_characters_keep_their_columns():
    screen, terminal = pyte.Screen(10, 1), Terminal(ascii_only=False)
    for text in ("迷路abc", "迷宮abd", "xy宮abd"):
        pyte.Stream(screen).feed(terminal.difference(f"\x1b[1;1H{text}"))
        assert screen.display[0].rstrip() == text
    assert to_ascii("迷é→α") == "??e>a"


def test_a_late_frame_for_a_larger_screen_leaves_nothing_on_the_edge():
    screen, model = pyte.Screen(3, 1), Terminal(ascii_only=False)
    model.resize(3, 1)
    for frame in ("\x1b[1;1Habcd\nefgh", "\x1b[1;1Habc"):
        pyte.Stream(screen).feed(model.difference(frame))
    assert screen.display == ["abc"]
