"""Sutton and Barto's gambler, from rows of state, action, next state, chance and reward."""

import tui_rl

TITLE = "Gambler's problem"
DESCRIPTION = (
    "Sutton and Barto, example 4.3. Bet on a coin that wins 4 times in 10, until you have 100 or "
    "nothing. A value is the chance of reaching 100. Plan on it: Q-learning overestimates here."
)
TARGET = 100
HEADS = 0.4
STATES = range(TARGET + 1)


def build() -> tui_rl.Map:
    rows = []
    for capital in range(1, TARGET):
        for stake in range(1, min(capital, TARGET - capital) + 1):
            wins = capital + stake == TARGET
            rows.append((capital, stake, capital + stake, HEADS, int(wins)))
            rows.append((capital, stake, capital - stake, 1 - HEADS, 0))
    return tui_rl.from_transitions(
        rows, name="gambler", title=TITLE, description=DESCRIPTION, states=STATES, gamma=1
    )
