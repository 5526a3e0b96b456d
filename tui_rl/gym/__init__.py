"""Gymnasium, both ways. Importing this package registers our maps as environments."""

from tui_rl.support.extras import require_extra

require_extra("gym")

from tui_rl.gym.environment import MapEnv, register_maps  # noqa: E402
from tui_rl.gym.watch import Watch  # noqa: E402

__all__ = ["MapEnv", "Watch"]

register_maps()
