"""A training run: its settings, progress, verdict, past and file."""
