import pytest
from textual import events

from tests.app.driver import using
from tui_rl.app.controls.keys import bindings_of
from tui_rl.app.key_sections import key_sections
from tui_rl.app.trainer import TrainerApp


@pytest.mark.parametrize("key", ["escape", "g", "i", "w", "d"])
async def test_a_mode_has_its_own_keys_and_those_of_no_other(key):
    async with using(pace=0.1) as user:
        await user.press(key)
        usable = {key: each.binding.action for key, each in user.main.usable_bindings.items()}
        own = {each.key: each.action for each in bindings_of(type(user.main.mode))}
        assert {key: action for key, action in usable.items() if "mode." in action} == own


async def test_every_key_of_the_main_screen_is_in_the_help():
    listed = {each.key for section in key_sections(TrainerApp).values() for each in section}
    async with using(pace=0.1) as user:
        assert {each.key for each in bindings_of(type(user.main))} <= listed


async def test_the_help_opens_at_the_present_tab_and_no_tab_overflows():
    async with using(size=(80, 24), pace=0.1) as user:
        await user.press("w", "?")
        await user.see("Undo the last change")
        for _ in key_sections(TrainerApp):
            await user.press("right")
            assert user.app.screen.query_one("Text").max_scroll_y == 0


@pytest.mark.parametrize("width", [60, 71, 80, 100])
async def test_the_footer_and_the_tabs_are_never_cut_off(width):
    async with using(size=(width, 24), pace="max", episodes=3) as user:
        await user.finish()
        for keys in ("a", "b", "g", "i", "w", "d", "C"):
            await user.press(keys)
            await user.until(lambda: user.text.rstrip().endswith("? help  q quit"))
            assert "Why" in user.text.split("\n")[1]


async def test_keys_that_arrive_together_keep_their_order():
    async with using(pace=0.1) as user:
        for key in ["s", "down", *"0.77", "backspace", "5", "enter", "n", "n"]:
            user.app.post_message(events.Key(key, key if len(key) == 1 else None))
        await user.see("α 0.75")
        await user.see("Step 2")
