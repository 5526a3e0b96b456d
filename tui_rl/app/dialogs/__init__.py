"""Screens that open above the three panes."""
