"""Draws a world that has named states in place of a grid."""
