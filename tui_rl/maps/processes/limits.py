"""How large a decision process may be."""

MAX_PROCESS_BYTES = 256 * 2**20
MAX_ROWS = 10_000_000
MAX_STATES = 2**22
MAX_ACTIONS = 4096
# A Q-table has an entry for each state and action, whether or not it is allowed.
MAX_PAIRS = 2**24
MAX_NAME_LENGTH = 100


def excess(states: int, actions: int, rows: int = 0) -> str:
    """The limit that these counts pass, in words, or nothing."""
    for count, limit, noun in (
        (rows, MAX_ROWS, "rows"),
        (states, MAX_STATES, "states"),
        (actions, MAX_ACTIONS, "actions"),
    ):
        if count > limit:
            return f"a decision process may have at most {limit:,} {noun}"
    if states * actions > MAX_PAIRS:
        return (
            f"{states:,} states and {actions:,} actions are too many together: "
            f"a Q-table may have at most {MAX_PAIRS:,} entries"
        )
    return ""
