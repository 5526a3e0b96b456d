"""Compiling. No other package imports Numba, and this one does so only when first needed."""
