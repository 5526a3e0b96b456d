"""Uses the app through Textual's pilot: real keys in, the screen's text out."""

import asyncio
import time
from contextlib import asynccontextmanager

import numpy as np
from textual.events import MouseDown, MouseMove, MouseUp
from textual.geometry import Offset

from tui_rl.app.trainer import TrainerApp
from tui_rl.problems.sources import open_map
from tui_rl.session.launch import Launch
from tui_rl.settings.choices import parse_choices, public_name
from tui_rl.settings.declarations import SETTINGS

PATIENCE = 90
ONE_OF_EACH_KIND = (
    *("four-by-three", "motorbike", "patrol", "chase", "book-grid", "gridworld"),
    *("racecar", "gambler", "car-rental", "random-walk"),
)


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
        app = self.app
        await self.until(lambda: not (app.typed_ahead or app.worker.is_busy or app.worker.activity))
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
        await self.press("s")
        await self.fill(public_name(name), value)
        await self.press("enter")

    async def fill(self, field, value):
        """In an open form, at or below the focus."""
        for _ in range(len(SETTINGS)):
            if self.app.focused.name != field:
                await self.press("down")
        assert self.app.focused.name == field
        await self.press(*value)

    def place_of(self, text):
        lines = enumerate(self.text.split("\n"))
        return next((line.index(text), y) for y, line in lines if text in line)

    async def click(self, text, times=1):
        await self.until(lambda: text in self.text)
        await self.pilot.click(offset=self.place_of(text), times=times)
        await self.settle()

    def offset_of(self, cell):
        maze = self.main.panes.maze
        if maze.drawing:
            y, x = np.argwhere(maze._spots == cell[0]).mean(axis=0).astype(int).tolist()
            return maze.content_region.offset + Offset(x, y)
        rows, cols, _ = maze.geometry
        return maze.content_region.offset + Offset(cols.middle(cell[1]), rows.middle(cell[0]))

    async def click_cell(self, cell, times=1):
        await self.pilot.click(offset=self.offset_of(cell), times=times)
        await self.settle()

    async def drag(self, first, last):
        for kind, cell in ((MouseDown, first), (MouseMove, last), (MouseUp, last)):
            x, y = self.offset_of(cell)
            self.app.post_message(kind(None, x, y, 0, 0, 1, False, False, False))
            await self.pilot.pause()
        await self.settle()


@asynccontextmanager
async def launched(launch, size=(120, 40), **options):
    async with TrainerApp(launch, **options).run_test(size=size, notifications=True) as pilot:
        user = User(pilot)
        await user.settle()
        yield user


def using(source="tutorial-5x5", size=(120, 40), **settings):
    return launched(Launch(open_map(source, parse_choices(settings)), offers_any_run=True), size)
