"""Text to Map, and back."""
