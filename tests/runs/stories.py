"""A run with every kind of event in it."""

from tests.helpers import RIGHT, UP, new_run
from tui_rl.learning.registry import LEARNERS
from tui_rl.runs.events import Change, Drive, Edit
from tui_rl.runs.run import NEVER
from tui_rl.settings.choices import parse_choices

EVENTS = [
    (0, Change(parse_choices({"alpha": 0.5}))),
    (400, Edit((2, 1), "wall")),
    (900, Change(parse_choices({"epsilon": "linear:0.8:0.1:20"}))),
    (900, Drive(UP)),
    (901, Drive(RIGHT)),
    (1500, Edit((1, 1), "floor")),
    (1500, Edit((4, 4), "start")),
]
LAST_STEP = 2500


def blank(algorithm="q-learning"):
    return new_run("tutorial-5x5", algorithm=algorithm, steps=LAST_STEP)


def play_out(player, run, steps=LAST_STEP, episodes=NEVER):
    """Takes `player`, which is `run` or its timeline, to the first moment with those totals."""
    first = run.position.steps
    for due, event in [*EVENTS, (NEVER, None)]:
        while run.position.steps < min(due, steps) and run.position.episodes < episodes:
            player.advance(min(37, min(due, steps) - run.position.steps), to_episode=episodes)
        if run.position.steps >= steps or run.position.episodes >= episodes:
            break
        is_refused = isinstance(event, Drive) and LEARNERS[run.settings.algorithm].on_policy
        if due >= first and not is_refused:
            player.apply(event)
    return run


def told(algorithm="q-learning", **until):
    run = blank(algorithm)
    return play_out(run, run, **until)
