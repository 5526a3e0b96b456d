"""The names that `--layout` takes, apart from the readers, so that `--help` imports none."""

GUESS = "auto"
LAYOUT_NAMES = (GUESS, "reward-matrix")
