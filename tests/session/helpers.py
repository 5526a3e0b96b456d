"""Uses a worker as the app does, without a screen."""

import queue
import threading
from contextlib import contextmanager

import pytest

from tests.helpers import new_run
from tests.terminals import PATIENCE, eventually
from tui_rl.problems.sources import open_map
from tui_rl.session.events import Answered, Failed, Remarked
from tui_rl.session.launch import Launch
from tui_rl.session.worker import Worker
from tui_rl.settings.choices import parse_choices
from tui_rl.storage.saver import Saver
from tui_rl.support.progress import report

RING = "S . . . G\n. X X X .\n. . . . .\n"
# Slower than a user may ask for, so that no step falls due before a test has timed out.
CRAWL = 0.001


class Client:
    def __init__(self, saving, paused=False):
        self._posted, self.events = queue.SimpleQueue(), []
        self.worker = Worker(saving, self._posted.put, paused)

    @property
    def snapshot(self):
        return self.worker.snapshot

    @property
    def run(self):
        return self.worker.session.training.run

    @property
    def errors(self):
        return [str(event.error) for event in self.events if isinstance(event, Failed)]

    @property
    def remarks(self):
        return [event.text for event in self.events if isinstance(event, Remarked)]

    def until(self, condition):
        """Takes the worker's events meanwhile."""

        def is_met():
            while not self._posted.empty():
                self.events.append(event := self._posted.get())
                if isinstance(event, Answered):
                    event.callback()
            return condition()

        eventually(is_met, lambda: self.errors)

    def do(self, request):
        """The result, or None if the request fails."""
        answers = []
        self.worker.ask(request, answers.append, otherwise=lambda: answers.append(None))
        self.until(lambda: answers and not self.worker.is_busy and not self.worker.activity)
        return answers[0]

    def settle(self):
        self.do(lambda session: None)

    def cancel(self, began):
        """Cancels work that is `held_up`, and returns the activity that it was."""
        self.until(lambda: began.is_set() and self.worker.activity)
        activity, remarks = self.worker.activity, len(self.remarks)
        self.worker.cancel()
        self.until(lambda: len(self.remarks) > remarks)
        self.settle()
        return activity

    def train(self, method, *arguments, **keywords):
        self.do(lambda session: getattr(session.training, method)(*arguments, **keywords))

    def run_until(self, *moment):
        self.train("run_until", *moment)
        self.until(lambda: self.snapshot.paused)

    def finish(self):
        self.do(lambda session: session.training.pace.choose_max())
        self.train("set_paused", False)
        self.until(lambda: self.snapshot.ending)

    def change(self, *dropped, **settings):
        self.do(lambda session: session.change_settings(parse_choices(settings), set(dropped)))

    def rewrite(self, path, text):
        """Saves a map's file, and waits for the run that this starts."""
        before = self.snapshot.run_number
        path.write_text(text)
        self.until(lambda: self.snapshot.run_number > before)


@contextmanager
def held_up(owner, name, reports=False):
    """Makes a function wait, like a slow one that `reports` or not. Gives the event of its call."""
    began, released, function = threading.Event(), threading.Event(), getattr(owner, name)

    def slow(*arguments, **keywords):
        began.set()
        while not released.wait(0.005):
            if reports:
                report(0.5)
        return function(*arguments, **keywords)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(owner, name, slow)
        try:
            yield began
        finally:
            released.set()


@contextmanager
def launched(launch):
    def begin(session):
        if not (offered := session.begin(launch)):
            session.training.pace.chosen = CRAWL
        return offered

    client = Client(launch.saving)
    client.worker.start()
    try:
        client.offered = client.do(begin)
        yield client
    finally:
        client.worker.close(interrupted=False, timeout=PATIENCE)


def map_of(source="tutorial-5x5", **settings):
    return open_map(source, parse_choices(settings))


def crawling(source="tutorial-5x5", **settings):
    return launched(Launch(map_of(source, **settings)))


def left_behind(status, steps=500):
    run, saver = new_run("tutorial-8x8"), Saver.new("tutorial-8x8")
    run.advance(steps)
    saver.save(run, status)
    return run, saver
