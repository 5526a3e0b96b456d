"""Uses the app through Textual's pilot: real keys in, the screen's text out."""

import asyncio
import time
from contextlib import asynccontextmanager

from tui_rl.app.trainer import TrainerApp
from tui_rl.problems.sources import open_map
from tui_rl.session.launch import Launch
from tui_rl.settings.choices import parse_choices
from tui_rl.settings.declarations import SETTINGS

PATIENCE = 90


class User:
    def __init__(self, pilot):
        self.pilot, self.app, self.main = pilot, pilot.app, pilot.app.main

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    @property
    def snapshot(self):
        return self.app.worker.snapshot

    @property
    def run(self):
        return self.app.worker.session.training.run

    @property
    def errors(self):
        return [notification.message for notification in self.app._notifications]

    async def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, f"{self.text}\n{self.errors}"
            assert self.app.is_running
            await asyncio.sleep(0.01)

    async def see(self, wanted):
        """Line breaks and padding do not count."""
        await self.until(lambda: " ".join(wanted.split()) in " ".join(self.text.split()))

    async def settle(self):
        await self.until(lambda: not self.app.worker.is_busy and not self.app.worker.activity)
        await self.pilot.pause()

    async def press(self, *keys):
        await self.pilot.press(*keys)
        await self.settle()

    async def enter(self, text):
        await self.press(*text, "enter")

    async def finish(self):
        await self.until(lambda: self.snapshot and self.snapshot.ending)
        await self.settle()

    async def set(self, name, value):
        await self.press("s", *["down"] * list(SETTINGS).index(name), *value, "enter")


@asynccontextmanager
async def launched(launch, size=(120, 40)):
    async with TrainerApp(launch).run_test(size=size, notifications=True) as pilot:
        user = User(pilot)
        await user.settle()
        yield user


def using(source="tutorial-5x5", size=(120, 40), **settings):
    return launched(Launch(open_map(source, parse_choices(settings)), offers_any_run=True), size)
