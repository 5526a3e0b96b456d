"""Attaches the policy that the user has named to a map, as chances that need no file any more."""

from dataclasses import replace
from pathlib import Path

from tui_rl.exporting.policies import RANDOM, policy_from
from tui_rl.exporting.reading import TableSource
from tui_rl.maps.model import GivenPolicy, Map
from tui_rl.problems.defaults import rules_of
from tui_rl.support.text import printable, shortened
from tui_rl.worlds.building import build_world

LONGEST_NAME = 60


def with_policy(map: Map, source: TableSource | None) -> Map:
    if source is None:
        return map
    if isinstance(source, str) and source == RANDOM:
        # It has no chances of its own, so that it follows an edit or a new action.
        return replace(map, policy=GivenPolicy(RANDOM))
    policy = policy_from(source, build_world(map, rules_of(map, map.settings)))
    typed = str(source) if isinstance(source, str | Path) else ""
    name = Path(typed).name if Path(typed).is_file() else typed
    name = policy.named(shortened(printable(name), LONGEST_NAME)) or "that was given"
    return replace(map, policy=GivenPolicy(name, policy.chances))
