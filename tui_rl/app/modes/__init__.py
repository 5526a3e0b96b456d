"""What the keys do: one mode at a time owns them."""
