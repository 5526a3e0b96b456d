"""Sutton and Barto's blackjack, from rows of state, action, next state, chance and reward."""

from collections import defaultdict
from functools import cache

import tui_rl

TITLE = "Blackjack"
DESCRIPTION = (
    "Sutton and Barto, example 5.1. Hit or stick, against a dealer who sticks on 17. In soft13,2 "
    "you hold 13 with a usable ace, and the dealer shows a 2. The first hit deals the cards."
)
# The deck is endless. An ace is 1 here, and every face card is 10.
CARDS = {card: (4 if card == 10 else 1) / 13 for card in range(1, 11)}
REWARDS = {"win": 1, "draw": 0, "lose": -1}
# A hand is its total, and whether an ace counts as 11 in it. Below 12, nobody would stick.
type Hand = tuple[int, bool]
EMPTY = (0, False)
TOTALS = range(12, 22)
HANDS = [(total, soft) for soft in (True, False) for total in TOTALS]


def name(hand: Hand, shown: int) -> str:
    return f"{'soft' if hand[1] else 'hard'}{hand[0]},{'A' if shown == 1 else shown}"


STATES = ["deal", *(name(hand, shown) for hand in HANDS for shown in CARDS), *REWARDS]


def with_card(hand: Hand, card: int) -> Hand:
    total, soft = hand[0] + card, hand[1]
    if card == 1 and total <= 11:
        return total + 10, True
    return (total - 10, False) if soft and total > 21 else (total, soft)


@cache
def drawing_to(least: int, hand: Hand) -> dict[Hand, float]:
    """The chance of each final hand, for one who takes cards until they have at least `least`."""
    if hand[0] >= least:
        return {hand: 1.0}
    finals: dict[Hand, float] = defaultdict(float)
    for card, of_card in CARDS.items():
        for final, chance in drawing_to(least, with_card(hand, card)).items():
            finals[final] += of_card * chance
    return finals


def build() -> tui_rl.Map:
    rows = []
    for shown, of_shown in CARDS.items():
        for hand, chance in drawing_to(12, EMPTY).items():
            rows.append(("deal", "hit", name(hand, shown), of_shown * chance, 0))
        for hand in HANDS:
            for card, chance in CARDS.items():
                after = with_card(hand, card)
                following, reward = ("lose", -1) if after[0] > 21 else (name(after, shown), 0)
                rows.append((name(hand, shown), "hit", following, chance, reward))
            for (dealer, _), chance in drawing_to(17, with_card(EMPTY, shown)).items():
                lead = 1 if dealer > 21 else hand[0] - dealer
                result = "win" if lead > 0 else "lose" if lead < 0 else "draw"
                rows.append((name(hand, shown), "stick", result, chance, REWARDS[result]))

    def line(total: int, soft: bool) -> list[str]:
        return [name((total, soft), shown) for shown in CARDS]

    return tui_rl.from_transitions(
        rows,
        name="blackjack",
        title=TITLE,
        description=DESCRIPTION,
        states=STATES,
        picture=[[*line(total, True), None, *line(total, False)] for total in reversed(TOTALS)],
        start="deal",
        gamma=1,
    )
