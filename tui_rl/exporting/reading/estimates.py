"""A table as estimates of a given policy's state values."""

import numpy as np

from tui_rl.exporting.actions import Order
from tui_rl.exporting.reading.contents import TableSource, naming, read_contents
from tui_rl.exporting.reading.table import check_arrangement
from tui_rl.problems.prediction import Prediction
from tui_rl.support.errors import InputError
from tui_rl.support.text import counted
from tui_rl.worlds.dynamics import Floats


def read_estimates(
    source: TableSource, prediction: Prediction, actions: Order | None, transposed: bool
) -> tuple[Floats, str]:
    """By state, with a sentence on how they were read."""
    world, chances = prediction.world, prediction.chances
    check_arrangement(world, actions, transposed)
    with naming(source):
        contents = read_contents(source, world, actions, transposed, expected="values")
        if contents.kind == "policy":
            raise InputError(
                f"this is a policy, and not the values of {prediction.called}. "
                "To judge a policy, leave out --policy."
            )
    values, what, notes = contents.array, "state values", [*contents.notes]
    if contents.kind == "q":
        values = (chances * np.where(chances > 0, values, 0.0)).sum(axis=1)
        names = ", ".join(world.actions[action].name for action in contents.order)
        what = f"Q-values for {names:.120}, and averaged over the policy's actions"
    if count := int(contents.absent[prediction.scored].sum()):
        notes.append(f"It lacks {counted(count, 'value')}, taken as 0.")
    turned = ", with the states counted column by column" * transposed
    return values, " ".join([f"The table was read as {what}{turned}.", *notes])
