"""A comparison's rows as a table and as a sentence, the same for every front end."""

import math
from collections.abc import Sequence

from tui_rl.comparing.tally import Row
from tui_rl.support.text import number

HEADING = ("settings", "seeds", "mean return", "±95%", "last 100", "optimal", "by episode")


def table_rows(rows: Sequence[Row]) -> list[list[str]]:
    """The heading, and then a line for each row."""
    return [list(HEADING), *map(_cells, rows)]


def _cells(row: Row) -> list[str]:
    share = row.optimal_share
    # Rounding must not pass a few seeds off as none, or most as all.
    shown_share = min(max(share, 0.01), 0.99) if 0 < share < 1 else share
    return [
        row.label,
        f"{row.seeds:,}",
        number(row.mean_return),
        number(row.mean_return_ci[1] - row.mean_return, 2) if row.seeds > 1 else "-",
        number(row.mean_return_last_100),
        f"{shown_share:.0%}",
        "-" if row.episodes_to_optimal is None else f"{row.episodes_to_optimal:,.0f}",
    ]


def conclude(rows: Sequence[Row], varied: Sequence[str]) -> str:
    """`rows` are ranked. A winner's interval lies wholly above those of all the others."""
    rows = [row for row in rows if not math.isnan(row.mean_return)]
    if not rows:
        return "No run has finished an episode."
    best, *others = rows
    if not others:
        return f"{best.label} has a mean return of {number(best.mean_return)}, and no rival."
    if any(row.seeds < 2 for row in rows):
        return "No winner: one seed cannot tell a difference from luck."
    rivals = [row for row in others if row.mean_return_ci[1] >= best.mean_return_ci[0]]
    if rivals:
        named = rivals[0].label if len(rivals) == 1 else f"{len(rivals)} others"
        return f"No clear winner: the 95% interval of {best.label} overlaps with {named}."
    rewards_differ = any(name.endswith("_reward") for name in varied)
    caveat = ", but the rewards themselves differ" if rewards_differ else ""
    return (
        f"{best.label} has the highest mean return, {number(best.mean_return)}, "
        f"with a 95% interval clear of the rest{caveat}."
    )
