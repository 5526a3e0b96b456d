"""The classic comparisons."""

from typing import NamedTuple


class Preset(NamedTuple):
    """`lists` are the comma lists that one would type."""

    question: str
    description: str
    lists: dict[str, str]


PRESETS = {
    "alpha": Preset(
        "How large should the step size be?",
        "α of 0.01, 0.1, 0.5 and 0.9",
        {"alpha": "0.01,0.1,0.5,0.9"},
    ),
    "gamma": Preset(
        "How far ahead must the agent look?",
        "γ of 0.1, 0.5, 0.9 and 0.99",
        {"gamma": "0.1,0.5,0.9,0.99"},
    ),
    "epsilon": Preset(
        "Should exploring fade?",
        "ε fixed at 0.1, falling linearly, and falling exponentially",
        {"epsilon": "0.1,linear:1:0.01:300,exp:1:0.01:0.99"},
    ),
    "algorithm": Preset(
        "On-policy or off-policy?", "SARSA against Q-learning", {"algorithm": "sarsa,q-learning"}
    ),
    "planning": Preset(
        "Does planning help?",
        "Dyna-Q with 0, 5 and 50 planning steps",
        {"algorithm": "dyna-q", "planning-steps": "0,5,50"},
    ),
}
