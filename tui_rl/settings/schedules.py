"""How α, ε or the temperature changes in the course of a run."""

import math
from typing import NamedTuple

FORMS = {
    "exp": "exp:START:FLOOR:FACTOR",
    "linear": "linear:START:END:COUNT",
    "inverse": "inverse:START:HALF_LIFE",
}
CLOCKS = ("episode", "step", "visit")


class Schedule(NamedTuple):
    """`pace` is the factor, the count or the half-life, by `form`."""

    form: str
    start: float
    end: float
    pace: float
    clock: str = "episode"

    @classmethod
    def constant(cls, value: float) -> Schedule:
        return cls("constant", value, value, 0.0)

    @property
    def settles_at(self) -> float:
        """The tick of its clock from which the schedule stays at `end`."""
        if self.start == self.end:
            return 0.0
        if self.form == "linear":
            return self.pace
        if self.form == "exp" and self.pace < 1:
            # The floor of 0 is reached where float64 runs out.
            return float(math.ceil(math.log(max(self.end / self.start, 1e-300), self.pace)))
        return math.inf

    def __str__(self) -> str:
        numbers = {"constant": [self.start], "inverse": [self.start, self.pace]}
        parts = [
            repr(float(part)).removesuffix(".0")
            for part in numbers.get(self.form, [self.start, self.end, self.pace])
        ]
        if self.form == "constant":
            return parts[0]
        return ":".join([self.form, *parts]) + ("" if self.clock == "episode" else f"/{self.clock}")


def parse_schedule(text: str) -> Schedule:
    """Raises ValueError with the form that was expected."""
    body, slash, clock = text.strip().lower().partition("/")
    form, *parts = (part.strip() for part in body.split(":"))
    if form not in FORMS:
        try:
            return Schedule.constant(_finite(text))
        except ValueError:
            raise ValueError(f"must be a number or one of {', '.join(FORMS.values())}") from None
    if slash and clock not in CLOCKS:
        raise ValueError("must end in /episode, /step or /visit")
    try:
        numbers = [_finite(part) for part in parts]
        start, end, pace = [numbers[0], 0.0, *numbers[1:]] if form == "inverse" else numbers
    except ValueError, IndexError:
        raise ValueError(f"must be written {FORMS[form]}") from None
    if form == "exp" and not (0 < pace <= 1 and end <= start):
        raise ValueError("must have a FACTOR above 0 and up to 1, and a FLOOR no higher than START")
    if pace <= 0:
        raise ValueError(f"must have a {FORMS[form].rpartition(':')[2]} above 0")
    return Schedule(form, start, end, pace, clock or "episode")


def _finite(text: str) -> float:
    value = float(text)
    if not math.isfinite(value):
        raise ValueError(text)
    return value
