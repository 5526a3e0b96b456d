"""Results in the formats of other programs, and their Q-tables in ours."""
