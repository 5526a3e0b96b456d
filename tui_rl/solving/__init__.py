"""Exact answers: the optimum of a World, and the value of any policy in it."""
