"""A small process in our format, and ways to compare processes."""

import numpy as np

RACECAR = """\
gamma = 0.9
start = "cool"

[transitions]
# state  action  next        chance  reward
cool     slow    cool        1       1
cool     fast    cool        1/2     2
cool     fast    warm        1/2     2
warm     slow    cool        1/2     1
warm     slow    warm        1/2     1
warm     fast    overheated  1       -10
"""
RACECAR_ROWS = [
    ("cool", "slow", "cool", 1, 1),
    ("cool", "fast", "cool", 0.5, 2),
    ("cool", "fast", "warm", 0.5, 2),
    ("warm", "slow", "cool", 0.5, 1),
    ("warm", "slow", "warm", 0.5, 1),
    ("warm", "fast", "overheated", 1, -10),
]


def rows_of(map):
    """By name, with the deviation if any row has one."""
    t = map.transitions
    names = ([t.states[s] for s in t.state], [t.actions[a] for a in t.action])
    numbers = [each.tolist() for each in (t.chance, t.reward, t.deviation) if each is not None]
    return list(zip(*names, [t.states[s] for s in t.next], *numbers, strict=True))


def named(map, field):
    return [map.transitions.states[state] for state in getattr(map.transitions, field)]


def everything(map):
    parts = [each.tolist() if isinstance(each, np.ndarray) else each for each in map.transitions]
    return map.title, map.description, map.settings, parts


def process(*lines, header=""):
    return "\n".join([header, "[transitions]", *lines, ""])
