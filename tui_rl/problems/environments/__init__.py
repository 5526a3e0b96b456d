"""Gymnasium environments as maps. This is imported on use, since it needs the extra."""

from tui_rl.support.extras import require_extra

require_extra("gym")
