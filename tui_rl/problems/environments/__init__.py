"""Gymnasium environments as maps. Only `gym:ID` imports this, since it needs the extra."""
