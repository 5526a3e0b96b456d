"""No navigation key may end the app, in any dialog, with any list and in any room."""

import pytest
from textual import events
from textual.command import CommandList

from tests.app.driver import using

KEYS = [
    *("pagedown", "pageup", "down", "up", "left", "right", "home", "end"),
    *("ctrl+home", "ctrl+end", "tab", "shift+tab"),
]
# The keys that open each dialog. No entry matches zz.
DIALOGS = [":", ": z z", "?", "o", "o z z", "s", "u", "J", "y", "x", "C", "C s", "L", "s space"]


async def navigate(user):
    for key in KEYS:
        user.app.post_message(events.Key(key, None))
    await user.pilot.pause()
    assert user.app.screen is not user.main
    while user.app.screen is not user.main:
        await user.press("escape")


@pytest.mark.parametrize("size", [(60, 16), (12, 4)])
async def test_every_dialog_takes_every_navigation_key(size):
    async with using(size=size, pace="max", episodes=5) as user:
        await user.finish()
        for keys in DIALOGS:
            await user.press(*keys.split())
            await navigate(user)
        user.app.action_change_theme()
        await navigate(user)


async def test_the_palette_pages_once_it_is_shown():
    async with using(pace="max", episodes=5) as user:
        await user.press(":")
        await user.see("Ask why")
        await user.press("pagedown")
        assert user.app.screen.query_one(CommandList).highlighted > 1
