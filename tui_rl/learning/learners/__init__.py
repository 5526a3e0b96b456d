"""One file for each learner. Its name is the `algorithm`, and it defines `LEARNER`."""
