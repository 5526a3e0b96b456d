"""Textual's tabs, footer and buttons, as the screens use them."""
