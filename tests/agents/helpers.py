from pathlib import Path

import tui_rl

STARTER = (Path(tui_rl.__file__).parent / "agents" / "starter.txt").read_text("utf-8")
UPDATE = "self.q[state, action] += self.settings.alpha * (target - self.q[state, action])"
AHEAD = "0.0 if terminated else self.q[next_state].max()"
SARSA = STARTER.replace(
    "    def act(self, state):\n",
    """    chosen = None

    def act(self, state):
        action, self.chosen = self.chosen, None
        return self.choose(state) if action is None else action

    def choose(self, state):
""",
).replace(
    f"ahead = {AHEAD}",
    """following = self.choose(next_state)
        self.chosen = None if terminated or truncated else following
        ahead = 0.0 if terminated else self.q[next_state, following]""",
)


def written(folder, old="", new="", name="mine.py", text=STARTER):
    """The starter, with one change."""
    assert old in text
    (path := folder / name).write_text(text.replace(old, new) if old else text)
    return path


def before_update(folder, line):
    return written(folder, UPDATE, f"{line}\n        {UPDATE}")
