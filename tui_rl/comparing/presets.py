"""The classic comparisons."""

from typing import NamedTuple


class Preset(NamedTuple):
    """`lists` are the comma lists that one would type."""

    question: str
    description: str
    lists: dict[str, str]
    metric: str | None = None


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
        "steps",
    ),
}

# In the app, these take the place of the others while a policy's values are estimated.
PREDICTION_PRESETS = {
    "alpha": PRESETS["alpha"],
    "bootstrapping": Preset(
        "Learn from estimates, or from whole returns?",
        "TD(0) against Monte Carlo, with α of 0.01, 0.05 and 0.1",
        {"algorithm": "td,monte-carlo", "alpha": "0.01,0.05,0.1"},
    ),
    "n-steps": Preset(
        "How many rewards should a target add up?",
        "n-step TD with n of 1, 4, 16 and 64",
        {"algorithm": "n-step-td", "n-steps": "1,4,16,64"},
    ),
    "lambda": Preset(
        "How far back should an error be passed?",
        "TD(λ) with λ of 0, 0.4, 0.8 and 0.95",
        {"algorithm": "td-lambda", "lambda": "0,0.4,0.8,0.95"},
    ),
}
ALL_PRESETS = PRESETS | PREDICTION_PRESETS
