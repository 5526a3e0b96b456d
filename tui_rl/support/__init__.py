"""Errors, files, text and arrays: what every other package needs, and no RL."""
