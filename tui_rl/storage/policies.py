"""The policy of a saved prediction. The run holds its chances, and never needs its file again."""

import numpy as np

from tui_rl.maps.model import GivenPolicy
from tui_rl.storage.contents import Contents
from tui_rl.storage.damage import require
from tui_rl.support.text import printable
from tui_rl.worlds.world import MAX_OUTCOMES

# The key of its name in the header, and the name of its array.
POLICY = "policy"


def stored_policy(contents: Contents) -> GivenPolicy | None:
    if POLICY not in contents.header:
        return None
    name = printable(contents.header[POLICY])
    if not contents.has_array(POLICY):
        return GivenPolicy(name)
    chances = contents.array(POLICY, 8 * MAX_OUTCOMES)
    is_table = chances.ndim == 2 and chances.dtype == np.float64
    require(is_table and bool((chances >= 0).all()) and np.allclose(chances.sum(axis=1), 1), POLICY)
    return GivenPolicy(name, chances)
