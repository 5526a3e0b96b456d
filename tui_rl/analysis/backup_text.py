"""One state's Bellman backup, written out with its numbers."""

import math
from typing import NamedTuple

import numpy as np

from tui_rl.analysis.reports import Report
from tui_rl.solving.sweeps import Sweep, Sweeps
from tui_rl.support.text import bracketed, columns, counted, number, printable, shortened
from tui_rl.worlds.dynamics import ENDS

LONGEST_NAME = 24
ROUNDING = 1e-14
MOST_ACTIONS, MOST_TERMS, DIGITS = 6, 6, 6


class Term(NamedTuple):
    """One outcome of an action. `ahead` is the value of its next state, as the sweep saw it."""

    next: int
    chance: float
    reward: float
    ahead: float


class ActionBackup(NamedTuple):
    """`share` is the policy's chance of the action, or None where the best is taken."""

    name: str
    share: float | None
    terms: list[Term]
    value: float

    @property
    def label(self) -> str:
        return _name(self.name)


class Backup(NamedTuple):
    """That of sweep `number`, which moves the value from `old` to `new`. Terms go by chance."""

    sweeps: Sweeps
    state: int
    number: int
    old: float
    new: float
    actions: list[ActionBackup]

    @classmethod
    def of(cls, sweeps: Sweeps, before: Sweep, after: Sweep, state: int) -> Backup:
        world, actions = sweeps.world, []
        for action, direction in enumerate(world.actions):
            share = None if before.policy is None else float(before.policy[state, action])
            if share == 0 or not world.allows(state, action):
                continue
            following, reward, event, chance, _ = world.dynamics.outcomes_of(state, action)
            is_swept = (following < state) & sweeps.in_place
            ahead = np.where(is_swept, after.values[following], before.values[following])
            ahead[event >= ENDS] = 0.0
            order = (-chance).argsort(kind="stable")[: np.count_nonzero(chance)]
            parts = (part[order].tolist() for part in (following, chance, reward, ahead))
            terms = [*map(Term, *parts, strict=True)]
            value = float(chance @ (reward + sweeps.discount * ahead))
            actions.append(ActionBackup(direction.name, share, terms, value))
        old, new = (float(sweep.values[state]) for sweep in (before, after))
        return cls(sweeps, state, after.number, old, new, actions)

    @property
    def takes_best(self) -> bool:
        return self.actions[0].share is None

    def leading(self, most: int) -> list[ActionBackup]:
        """The best actions, or the policy's likeliest, in their own order."""
        ranked = sorted(self.actions, key=lambda each: -(each.share or each.value))
        kept = {id(each) for each in ranked[:most]}
        return [each for each in self.actions if id(each) in kept]

    def name_of(self, state: int) -> str:
        return _name(self.sweeps.world.space.name(state))

    def product(self, term: Term, digits: int) -> str:
        """In a chase the next state's value is the opponent's."""
        discount = self.sweeps.discount
        reward, ahead = number(term.reward, digits), bracketed(number(term.ahead, digits))
        total = f"{reward} {'−' if discount < 0 else '+'} {abs(discount):g} × {ahead}"
        return total if term.chance == 1 else f"{number(term.chance, digits)} × ({total})"

    def result(self, most: int, digits: int) -> str:
        """How the values of the actions, of which it shows the `most`, give that of the state."""
        shown, new = self.leading(most), number(self.new, digits)
        more = ["…"] * (len(shown) < len(self.actions))
        if len(self.actions) == 1:
            return new
        if self.takes_best:
            values = [number(each.value, digits) for each in shown]
            return f"max({', '.join(values + more)}) = {new}"
        products = [
            f"{number(each.share or 0, digits)} × {bracketed(number(each.value, digits))}"
            for each in shown
        ]
        parts = [(each.share or 0, each.value) for each in self.actions]
        return f"{' + '.join(products + more)} = {_total(self.new, parts, digits)}"

    def total(self, action: ActionBackup, digits: int) -> str:
        parts = [(term.chance, term.reward) for term in action.terms]
        parts += [(term.chance * self.sweeps.discount, term.ahead) for term in action.terms]
        return _total(action.value, parts, digits)

    def lines(self) -> list[str]:
        sign = "−" if self.sweeps.discount < 0 else "+"
        rows = [["action", "next", f"chance × (reward {sign} γ × V(next))", ""]]
        for action in self.leading(MOST_ACTIONS):
            for place, term in enumerate(action.terms[:MOST_TERMS]):
                product = "+ " * (place > 0) + self.product(term, DIGITS)
                rows.append([action.label * (place == 0), self.name_of(term.next), product, ""])
            if (more := len(action.terms) - MOST_TERMS) > 0:
                rows.append(["", "", f"+ {counted(more, 'more term')}", ""])
            rows[-1][-1] = f"= {self.total(action, DIGITS)}"
        name, more = self.name_of(self.state), len(self.actions) - MOST_ACTIONS
        return [
            f"The backup of {name} in sweep {self.number:,}:",
            *(f"  {line}" for line in columns(rows, left=range(4))),
            *[f"  {counted(more, 'more action')} not shown"] * (more > 0),
            f"  V({name}) = {self.result(MOST_ACTIONS, DIGITS)}",
        ]

    def report(self) -> Report:
        name = self.sweeps.world.space.name
        actions = [
            action._asdict()
            | {"terms": [term._asdict() | {"next": name(term.next)} for term in action.terms]}
            for action in self.actions
        ]
        change = {"sweep": self.number, "old": self.old, "new": self.new}
        return {"state": name(self.state), **change, "actions": actions}

    def __repr__(self) -> str:
        return "\n".join(self.lines())


def _total(value: float, parts: list[tuple[float, float]], digits: int) -> str:
    """`parts` are weights and numbers. If those cancel as written, a remainder would look wrong."""
    written = [weight * float(number(part, digits).replace(",", "")) for weight, part in parts]
    cancels = abs(math.fsum(written)) <= ROUNDING * max(map(abs, written))
    return "about 0" if value and cancels else number(value, digits)


def _name(text: str) -> str:
    return shortened(printable(text), LONGEST_NAME)
