"""Whose table it is, where none of our learners made it."""

from typing import Any, NamedTuple

from tui_rl.worlds.dynamics import Floats

# The user's class in our loop; their own loop, which `Watch` follows; and a table from a file.
AGENT, LOOP, TABLE = KINDS = ("agent", "loop", "table")
# How a note of Watch's begins, among those on the reading of the map.
LOOP_NOTE = "Watch noted that "
AGENT_BUDGET = 2_000_000


class Author(NamedTuple):
    """`holds` is what the table came from: q, values or policy.

    Only an agent that the user has just named has `code`, and perhaps a rule to `check` it by.
    Neither is ever saved.
    """

    kind: str
    name: str
    holds: str = "q"
    code: type | None = None
    check: str = ""
    # Of an agent from a file: makes a call with the modules beside that file in reach.
    neighbours: Any = None
    # Of a table that has just been read: its own Q-values or state values, and how it was read.
    numbers: Floats | None = None
    reading: str = ""

    @property
    def why_not_trainable(self) -> str:
        """Empty if it is."""
        if self.code:
            return ""
        return {
            AGENT: f"This run is {self.name}'s, and a saved run never runs code by itself. "
            "To go on with it, name the agent again: tui-rl resume --agent FILE",
            LOOP: "This run was trained by your own loop, so only that can train it.",
            TABLE: f"This is the table {self.name}, which can be looked at but not trained.",
        }[self.kind]

    def refusal(self, doing: str) -> str:
        """For what needs a replay, such as rewinding."""
        whose = {AGENT: "your agent's", LOOP: "your loop's", TABLE: "a table's"}[self.kind]
        return f"{doing} works only with the built-in learners: {whose} past cannot be replayed."
