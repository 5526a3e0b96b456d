"""The three panes, and the bars around them."""
