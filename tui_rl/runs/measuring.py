"""When a prediction's error is measured: after each early episode, and then ever more seldom."""

# Every episode up to 2 ** this, and then half as many for each doubling.
DENSE_BITS = 7


def next_measure(episodes: int) -> int:
    """The first count of episodes after this one at which it is."""
    stride = 1 << max(0, episodes.bit_length() - DENSE_BITS)
    return (episodes // stride + 1) * stride
