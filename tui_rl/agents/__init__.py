"""Runs a learner that the user has written, and says where it goes wrong."""
