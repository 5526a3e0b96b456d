"""From anything that names a map to the map."""

from typing import TYPE_CHECKING, Any

from tui_rl.maps.model import Map
from tui_rl.problems.sources import EnvArgs, MapSource, open_map
from tui_rl.settings.choices import parse_choices

if TYPE_CHECKING:
    pass


def load(map: MapSource, *, env_args: EnvArgs | None = None, **settings: Any) -> Map:
    """A path, a bundled map's name, `gym:ID`, an environment, a Map, or a map's own text."""
    return open_map(map, parse_choices(settings), env_args)
