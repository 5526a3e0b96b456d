"""The axes of Gymnasium's Taxi: state = (cell × 5 + passenger) × 4 + destination"""

from tui_rl.worlds.states import Actor, Actors, Names

TAXI_STANDS = {"R": (0, 0), "G": (0, 4), "Y": (4, 0), "B": (4, 3)}


class Stands(Names):
    """Something that is at one of the stands, or with any later value at none."""

    def __init__(self, actor: Actor, label: str, *values: str) -> None:
        super().__init__(len(values), tuple(f"{label} {value}" for value in values))
        self._actor = actor

    def actors(self, value: int, others: Actors) -> Actors:
        return [(stand, self._actor) for stand in [*TAXI_STANDS.values()][value:][:1]] + others


TAXI_AXES = (
    Stands(Actor.PASSENGER, "passenger", *TAXI_STANDS, "aboard"),
    Stands(Actor.DESTINATION, "to", *TAXI_STANDS),
)
