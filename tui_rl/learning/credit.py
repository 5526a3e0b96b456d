"""What a learner can tell of the updates that a step has made, so that they can be written out."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tui_rl.jit.kernels import inlined
from tui_rl.learning.agent import Update
from tui_rl.learning.position import LastUpdate
from tui_rl.learning.schedules import Record
from tui_rl.support.arrays import are_numbers
from tui_rl.worlds.dynamics import Floats

UPDATE = np.dtype([(name, "f8") for name in Update._fields])
# Of an episode that is learned from as a whole, the updates of so many moves are kept.
KEPT_UPDATES = 1000


class Credit(NamedTuple):
    """One update, to the entry of the move of `back` steps ago. Its target began with `rewards`.

    With `others`, the step has moved other entries too. With `from_return`, what followed the
    rewards was the return of the next move, and no estimate. A visit that `is_repeat` does not
    count, and has moved nothing.
    """

    state: int
    action: int
    update: Update
    rewards: Floats
    back: int = 0
    others: bool = False
    trace: float | None = None
    from_return: bool = False
    is_repeat: bool = False


def own_credit(step: LastUpdate, others: bool = False) -> Credit:
    """The update that the loop has noted, as one to the step's own entry."""
    update = Update(step.ahead, step.target, step.old, step.new, step.alpha)
    return Credit(step.state, step.action, update, np.array([step.reward]), others=others)


@inlined
def keep(record: Record, ahead: float, update: Update) -> None:
    record["ahead"] = ahead
    _, record["target"], record["old"], record["new"], record["alpha"] = update


def update_in(record: Record) -> Update:
    return Update(*record.item())


def are_updates(records: NDArray[np.void]) -> bool:
    return are_numbers(records.view(np.float64))
