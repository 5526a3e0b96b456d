"""The names that `--layout` takes, apart from the readers, so that `--help` imports none."""

GUESS = "auto"
PROCESS_LAYOUT_NAMES = ("transitions", "csv", "tsv", "reward-matrix", "numstates", "npz")
GRID_LAYOUT_NAMES = (
    *("tui-rl", "roads", "thin-walls", "moving-ai", "frozenlake", "pacman", "cs50", "simple-rl"),
    *("mushroomrl", "common-maze", "numbers", "reward-grid"),
)
LAYOUT_NAMES = (GUESS, *PROCESS_LAYOUT_NAMES, *GRID_LAYOUT_NAMES)
