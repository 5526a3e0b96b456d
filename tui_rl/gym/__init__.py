"""Gymnasium, both ways: maps as environments, and environments as maps."""
