"""An update in words and as the book writes it, with the loop's own numbers."""

from typing import NamedTuple

import numpy as np

from tui_rl.analysis.narration import describe_change, updated_entry
from tui_rl.learning.credit import Credit
from tui_rl.learning.learner import LooksAt
from tui_rl.learning.position import LastUpdate
from tui_rl.problems.problem import Problem
from tui_rl.support.text import apart, bracketed, number
from tui_rl.worlds.dynamics import ENDS, Floats

LISTED_REWARDS = 4
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
POWERS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

Term = tuple[str, str]
"""Symbols, and the numbers that they stand for."""


class Arithmetic(NamedTuple):
    """Of one of the updates that a `step` has made."""

    problem: Problem
    step: LastUpdate
    credit: Credit

    @property
    def entry(self) -> str:
        return updated_entry(self.problem, self.credit.state, self.credit.action)

    def target(self, is_brief: bool = False) -> str:
        """If it `is_brief`, several rewards are given as their discounted sum."""
        sums, count = [numbers for _, numbers in self._rewards()], len(self.credit.rewards)
        if is_brief and count > 1:
            sums = [f"{number(self._sum_from(0))} [{count:,} rewards]"]
        target = f"target {number(self.credit.update.target)}"
        if self._has_ended:
            rewards = " ".join(sums) if count > 1 else "the reward"
            return f"{target} = {rewards}, as the episode ended"
        sums += [numbers for _, numbers in self._ahead()]
        return f"{target} = {' '.join(sums)} [{self._origin()}]"

    def change(self) -> str:
        _, target, old, new, alpha = self.credit.update
        if self.credit.is_repeat:
            return f"{self.entry} stays {number(old)}, as this was not its first visit"
        change = describe_change(old, new, is_meant=target != old)
        words = f"{self.entry} {change}, by α {number(alpha)} × error {number(target - old)}"
        trace = self.credit.trace
        return words if trace is None else f"{words} × trace {number(trace)}"

    def held_since(self, q: Floats) -> str:
        """What the table holds, if planning or another visit has moved the entry again."""
        state, action, update, *_ = self.credit
        result, now = apart(update.new, float(q[state, action]))
        return now if now != result and self.problem.learner.updates_others else ""

    def formula(self, q: Floats) -> tuple[str, ...]:
        """The symbols over the numbers."""
        problem, credit, update = self.problem, self.credit, self.credit.update
        old, new = apart(update.old, update.new)
        own = "V(S)" if problem.prediction else f"{problem.learner.table_symbol}(S,A)"
        entry = self.entry if credit.back else own
        (symbol, first), *rest = (
            [("G", number(update.target))]
            if credit.from_return
            else self._rewards() + self._ahead()
        )
        terms = [
            (entry, new),
            ("←", "←"),
            (entry, old),
            ("+ α", f"+ {number(update.alpha)}"),
            (f"[{symbol}", f"[{first}"),
            *rest,
            (f"− {entry}]", f"− {bracketed(old)}]"),
        ]
        if credit.trace is not None:
            terms.append(("z(S)", f"× {number(credit.trace)}"))
        if now := self.held_since(q):
            terms.append((" updated again", f" to {now}"))
        return aligned(terms)

    @property
    def _has_ended(self) -> bool:
        """Whether nothing follows the target's rewards."""
        return self.step.event >= ENDS and not self.credit.from_return

    def _rewards(self) -> list[Term]:
        """Of many, the later ones are added up."""
        rewards, count = self.credit.rewards, len(self.credit.rewards)
        listed = count if count <= LISTED_REWARDS else LISTED_REWARDS - 2
        terms = [("R₁" if count > 1 else "R", number(rewards[0]))]
        for power in range(1, listed):
            symbol, factor = self._discount(power)
            name = f"R{power + 1}".translate(SUBSCRIPTS)
            terms.append((f"{symbol} {name}", f"{factor} {bracketed(number(rewards[power]))}"))
        if listed < count:
            terms.append(("+ …", f"+ {bracketed(number(self._sum_from(listed)))}"))
        return terms

    def _sum_from(self, first: int) -> float:
        rewards, discount = self.credit.rewards, self.problem.optimum.discount
        return float(discount ** np.arange(first, len(rewards)) @ rewards[first:])

    def _ahead(self) -> list[Term]:
        ahead = "0" if self._has_ended else bracketed(number(self.credit.update.ahead))
        symbol = "V(S′)" if self.problem.prediction else self.problem.learner.estimate.symbol
        return [self._discount(len(self.credit.rewards)), (symbol, ahead)]

    def _discount(self, power: int) -> Term:
        """In competition every other value is the opponent's."""
        discount = self.problem.optimum.discount
        sign = "−" if discount < 0 and power % 2 else "+"
        if power == 1:
            return f"{sign} γ", f"{sign} {abs(discount):g} ×"
        raised = str(power).translate(POWERS)
        return f"{sign} γ{raised}", f"{sign} {number(abs(discount) ** power)} ×"

    def _origin(self) -> str:
        """Of the value that follows the rewards."""
        problem, step, credit = self
        if credit.from_return:
            return "the return after it"
        if problem.prediction or "n_steps" in problem.learner.settings:
            return updated_entry(problem, step.next_state, step.next_action)
        estimate = problem.learner.estimate
        if estimate.looks_at == LooksAt.NEXT_ACTION:
            return f"{estimate.caption}, {problem.world.actions[step.next_action].name}"
        return estimate.caption


def aligned(terms: list[Term]) -> tuple[str, ...]:
    """Two lines, with each term's number under its symbol."""
    return tuple(
        " ".join(term[line].ljust(max(map(len, term))) for term in terms).rstrip()
        for line in (0, 1)
    )
