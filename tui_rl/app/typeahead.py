"""Keeps keys in order when several arrive at once, as they do over a slow link."""

import asyncio
import time
from collections import deque

from textual import events
from textual.app import App

# These work on every screen, and never wait.
URGENT_KEYS = ("ctrl+c", "ctrl+q", "ctrl+l", "ctrl+z")
LONGEST_WAIT = 1.0


class TypeaheadApp(App[None], inherit_bindings=False):
    """Textual gives each key at once to whatever has the focus, and looks up its binding later.
    So the keys after one that opens a dialog would be lost, and letters would overtake Backspace.
    """

    def __init__(self, ansi_color: bool | None) -> None:
        super().__init__(ansi_color=ansi_color)
        self.typed_ahead: deque[events.Key | events.Paste] = deque()
        self._handed_out_at = 0.0

    async def on_event(self, event: events.Event) -> None:
        is_urgent = isinstance(event, events.Key) and event.key in URGENT_KEYS
        if isinstance(event, events.Key | events.Paste) and not (event.is_forwarded or is_urgent):
            self.typed_ahead.append(event)
            if len(self.typed_ahead) == 1:
                await self._hand_out()
        else:
            await super().on_event(event)

    async def _hand_out(self) -> None:
        if time.monotonic() > self._handed_out_at + LONGEST_WAIT or not self._is_busy():
            await super().on_event(self.typed_ahead.popleft())
            self._handed_out_at = time.monotonic()
        if self.typed_ahead:
            # The other widgets' turn. The app itself would never give it up.
            await asyncio.sleep(0.001)
            self.call_later(self._hand_out)

    def _is_busy(self) -> bool:
        widgets = self.screen.walk_children(with_self=True)
        return any(node.message_queue_size for node in (self, *widgets))
