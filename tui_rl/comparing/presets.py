"""The classic comparisons, as the comma lists that one would type."""

PRESETS: dict[str, dict[str, str]] = {
    "alpha": {"alpha": "0.01,0.1,0.5,0.9"},
    "gamma": {"gamma": "0.1,0.5,0.9,0.99"},
    "epsilon": {"epsilon": "0.1,linear:1:0.01:300,exp:1:0.01:0.99"},
    "algorithm": {"algorithm": "sarsa,q-learning"},
    "planning": {"algorithm": "dyna-q", "planning-steps": "0,5,50"},
}
