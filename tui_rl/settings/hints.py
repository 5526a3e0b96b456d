"""What courses and other tools call our settings. These words get a hint, and are not accepted."""

import re
from collections.abc import Collection

from tui_rl.support.errors import suggestion

_OTHER_WORDS = {
    "gamma": "discount discount-factor discount-rate",
    "alpha": "learning-rate lr step-size",
    "epsilon": "eps exploration exploration-rate",
    "lambda": "trace-decay",
    "slip": "noise slippery is-slippery",
    "step-reward": "living-reward living-penalty living-cost step-cost step-penalty",
    "goal": "terminal terminals terminal-state terminal-states absorbing end ends",
    "start": "initial initial-state start-state",
    "episodes": "num-episodes n-episodes num-training",
    "max-steps": "max-episode-steps time-limit",
    "sweeps": "iterations iters num-iterations n-iterations max-iterations max-iter",
    "tolerance": "theta threshold",
}
# For where these are not among the names.
_OF_PLANS = {
    "sweeps": " A plan counts its iterations in {0}sweeps, and a learner trains for {0}episodes.",
    "tolerance": " A plan stops at its {0}tolerance.",
}


def _letters(word: str) -> str:
    return re.sub(r"[-_ ]", "", word.lower())


_OURS = {_letters(word): ours for ours, words in _OTHER_WORDS.items() for word in words.split()}


def our_word_hint(word: str, known: Collection[str], prefix: str = "") -> str:
    """A sentence with our name for `word`, if it has one. `prefix` is what begins a flag."""
    ours = _OURS.get(_letters(word), "")
    if ours and prefix + ours in known:
        return f" Did you mean {prefix}{ours}?"
    return _OF_PLANS.get(ours, "").format(prefix)


def setting_hint(word: str, known: Collection[str]) -> str:
    """By its meaning, or else by its spelling."""
    return our_word_hint(word, known) or suggestion(word, known)
