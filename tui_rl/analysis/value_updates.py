"""A prediction's latest update, in words and as the book writes it, with the loop's own numbers."""

from typing import Any, NamedTuple

from tui_rl.analysis.formula import aligned
from tui_rl.analysis.narration import describe_move
from tui_rl.learning.learner import Credit
from tui_rl.learning.position import LastUpdate
from tui_rl.problems.problem import Problem
from tui_rl.solving.route import Move
from tui_rl.support.text import apart, bracketed, number
from tui_rl.worlds.dynamics import ENDS, Event, Floats

LISTED_REWARDS = 4
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
POWERS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


class ValueUpdate(NamedTuple):
    """`credit` is None where the step has updated nothing yet."""

    problem: Problem
    update: LastUpdate
    credit: Credit | None

    @classmethod
    def of(cls, problem: Problem, update: LastUpdate, memory: Any) -> ValueUpdate:
        assert problem.learner.predictor
        return cls(problem, update, problem.learner.predictor.credit(memory, update))

    @property
    def move(self) -> Move:
        """In the world where the policy chooses."""
        update, prediction = self.update, self.problem.prediction
        assert prediction
        choice = prediction.choice(update.state, update.outcome)
        return Move(update.state, *choice, update.reward, update.next_state, Event(update.event))

    def words(self, steps: int) -> tuple[str, str, str]:
        """The move, its target, and the change in value."""
        problem, update, credit = self
        assert problem.prediction
        cut = ", cut short" if update.last and update.event < ENDS else ""
        moved = describe_move(problem.prediction.world, self.move)
        moved = f"Step {steps:,}: {moved}, reward {number(update.reward)}{cut}"
        entry = f"V({problem.world.space.name((credit or update).state)})"
        if credit is None:
            wait = "the episode ends"
            if not problem.learner.waits_for_return:
                wait = f"there are {problem.settings.n_steps:,} rewards"
            return moved, f"no target until {wait}", f"{entry} stays {number(update.old)}"
        (old, new), error = apart(update.old, update.new), update.target - update.old
        change = f"{old} → {new}" if old != new else f"stays {'near ' * bool(error)}{old}"
        changed = f"{entry} {change}, by α {number(update.alpha)} × error {number(error)}"
        if credit.trace is not None:
            changed += f" × trace {number(credit.trace)}"
        if credit.others:
            changed += f"; {problem.learner.afterwards}"
        return moved, self._target(credit), changed

    def formula(self, q: Floats) -> tuple[str, ...]:
        """The symbols over the numbers. A state that came up twice may have moved again since."""
        problem, update, credit = self
        if credit is None:
            return ()
        old, new = apart(update.old, update.new)
        entry = "V(S)"
        if credit.state != update.state or len(credit.rewards) > 1:
            entry = f"V({problem.world.space.name(credit.state)})"
        first, *rest = self._terms(credit)
        terms = [
            (entry, new),
            ("←", "←"),
            (entry, old),
            ("+ α", f"+ {number(update.alpha)}"),
            (f"[{first[0]}", f"[{first[1]}"),
            *rest,
            (f"− {entry}]", f"− {bracketed(old)}]"),
        ]
        if credit.trace is not None:
            terms.append(("z(S)", f"× {number(credit.trace)}"))
        result, now = apart(update.new, float(q[credit.state, 0]))
        return aligned(terms + [(" updated again", f" to {now}")] * (now != result))

    def _terms(self, credit: Credit) -> list[tuple[str, str]]:
        """Those of the target. Of many rewards, the later ones are added up."""
        update, discount, count = self.update, self.problem.optimum.discount, len(credit.rewards)

        def discounted(power: int, symbol: str, value: float) -> tuple[str, str]:
            sign = "−" if discount < 0 and power % 2 else "+"
            raised = str(power).translate(POWERS) * (power > 1)
            factor = number(abs(discount) ** power)
            return f"{sign} γ{raised} {symbol}", f"{sign} {factor} × {bracketed(number(value))}"

        listed = count if count <= LISTED_REWARDS else LISTED_REWARDS - 2
        terms = [("R₁" if count > 1 else "R", number(credit.rewards[0]))]
        for power in range(1, listed):
            symbol = f"R{power + 1}".translate(SUBSCRIPTS)
            terms.append(discounted(power, symbol, credit.rewards[power]))
        if listed < count:
            later = sum(discount**power * credit.rewards[power] for power in range(listed, count))
            terms.append(("+ …", f"+ {bracketed(number(later))}"))
        # Nothing follows an ending.
        ahead = 0.0 if update.event >= ENDS else update.ahead
        return [*terms, discounted(count, "V(S′)", ahead)]

    def _target(self, credit: Credit) -> str:
        update, target = self.update, f"target {number(self.update.target)}"
        sums = [numbers for _, numbers in self._terms(credit)]
        if update.event < ENDS:
            ahead = self.problem.world.space.name(update.next_state)
            return f"{target} = {' '.join(sums)} [V({ahead})]"
        rewards = " ".join(sums[:-1]) if len(credit.rewards) > 1 else "the reward"
        return f"{target} = {rewards}, as the episode ended"
