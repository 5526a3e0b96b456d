"""A real terminal for a real process: a pty, with pyte to read its screen."""

import contextlib
import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import termios
import threading
import time
from pathlib import Path

import pyte

INSTALLED = str(Path(sys.executable).with_name("tui-rl"))
PATIENCE = 90


def eventually(condition, what=lambda: "", seconds=PATIENCE):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, what()
        time.sleep(0.002)
    return found


class Screen(pyte.Screen):
    def restore_cursor(self):
        """pyte takes the end of the kitty keyboard protocol for this."""


class Terminal:
    """With `bytes_per_second` and `delay` it stands at the far end of a slow link."""

    def __init__(self, command, size=(120, 40), env=(), cwd=None, bytes_per_second=None, delay=0):
        self.received = bytearray()
        self.arrivals = []
        self.stalled = False
        self._rate, self._delay, self._parsed = bytes_per_second, delay, 0
        self.screen = Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        self.master, slave = pty.openpty()
        self.resize(*size)
        self.modes_before = termios.tcgetattr(slave)
        plain = {"TERM": "xterm-256color", "COLORTERM": "truecolor", "LANG": "C.UTF-8"}
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name not in ("LC_ALL", "NO_COLOR", "COLUMNS", "LINES")
        }
        self.began = time.perf_counter()
        self.process = subprocess.Popen(
            command,
            stdin=slave,
            stdout=slave,
            stderr=slave,
            cwd=cwd,
            env=inherited | plain | dict(env),
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(slave)
        self._open = True
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()
        self.hang_up()

    @property
    def text(self):
        return self.text_after(len(self.received))

    def text_after(self, count):
        """The screen as that many bytes left it. It cannot go back."""
        self._stream.feed(bytes(self.received[self._parsed : count]))
        self._parsed = max(self._parsed, count)
        return "\n".join(self.screen.display)

    def see(self, wanted):
        eventually(lambda: wanted in self.text, lambda: f"no {wanted!r} in\n{self.text}")

    def type(self, keys):
        time.sleep(self._delay)
        os.write(self.master, keys if isinstance(keys, bytes) else keys.encode())

    def resize(self, width, height):
        self.screen.resize(height, width)
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", height, width, 0, 0))

    def hang_up(self):
        if self._open:
            self._open = False
            self._reader.join()
            os.close(self.master)

    def finish(self):
        """The exit status, once all of the output has arrived."""
        status = self.process.wait(PATIENCE)
        self._reader.join(5)
        return status

    def is_restored(self):
        left_screen = self.received.rfind(b"\x1b[?1049l") > self.received.rfind(b"\x1b[?1049h")
        return left_screen and termios.tcgetattr(self.master) == self.modes_before

    def _read(self):
        with contextlib.suppress(OSError):
            while self._open:
                if self.stalled:
                    time.sleep(0.02)
                elif select.select([self.master], [], [], 0.02)[0]:
                    data = os.read(self.master, 512 if self._rate else 65536)
                    time.sleep(len(data) / self._rate if self._rate else 0)
                    self.received += data
                    self.arrivals.append((time.perf_counter(), len(self.received)))
