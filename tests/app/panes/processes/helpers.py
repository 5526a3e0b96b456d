"""Draws a decision process with no app round it, and with Q* for its table."""

import numpy as np

from tui_rl import from_transitions
from tui_rl.api.training import problem_to_train
from tui_rl.app.panes.processes.kinds import drawing_of
from tui_rl.app.scene import Scene, ViewOptions
from tui_rl.drawing.picture import Picture
from tui_rl.session.snapshot import Tables

# Inside the left pane's border, on screens of 80×24 and 120×40.
USUAL, LARGE = (43, 16), (66, 29)


def random_process(states, seed=0, actions=2, outcomes=2, name="s{}"):
    """Each state leads to the next, so that all can be reached."""
    random, rows = np.random.default_rng(seed), []
    for state, action in np.ndindex(states, actions):
        following = random.integers(states, size=random.integers(outcomes) + 1)
        following[0] = following[0] if action else (state + 1) % states
        pays, chance = int(random.integers(-2, 4)), 1 / len(following)
        rows += [
            (name.format(state), f"a{action}", name.format(after), chance, pays)
            for after in following
        ]
    return from_transitions(rows, start=name.format(0))


def solved(map, policy=None):
    problem = problem_to_train(map, None, policy)
    optimum, dynamics = problem.optimum, problem.world.dynamics
    tables = Tables(problem, dynamics.action_values(optimum.values, optimum.discount), None)
    return Scene(problem.map, tables, int(dynamics.starts[0]))


class Pane:
    def __init__(self, scene, size=USUAL):
        self.scene, self.size = scene, size
        self.drawing = drawing_of(scene.tables.problem.world, scene.tables.actions)

    def state(self, name):
        return list(self.drawing.names).index(name)

    def draw(self, view="policy", cursor=None, **options):
        """Returns the text. `cursor` is a state's name."""
        focus = self.scene.state if cursor is None else self.state(cursor)
        options = ViewOptions(view, cursor=(focus, 0), following=cursor is None, **options)
        self.picture = Picture(*self.size)
        self.drawn = self.drawing.draw(self.picture, self.scene, options, focus)
        return str(self.picture)

    @property
    def legend(self):
        return "  ".join("".join(text for text, _ in entry) for entry in self.drawn.entries)
