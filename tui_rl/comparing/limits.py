"""How large a comparison is by default, and how large it may be."""

DEFAULT_SEEDS = 20
MOST_SEEDS = 100_000
MOST_COMBINATIONS = 256
# Servers are shared, so a comparison takes more cores only when asked to.
DEFAULT_JOBS = 4
MOST_JOBS = 256
