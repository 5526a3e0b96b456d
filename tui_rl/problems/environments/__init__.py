"""Gymnasium environments as maps. Only `gym:ID` imports this, since it needs the extra."""

from tui_rl.support.extras import require_extra

require_extra("gym")
