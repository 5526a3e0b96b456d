"""A Run, its events and its past."""
