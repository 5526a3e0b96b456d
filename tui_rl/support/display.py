"""IPython's display protocol, for classes that lie below the layers that draw."""

from collections.abc import Callable
from typing import Any

MimeBundle = dict[str, Any]

_renderers: list[Callable[[object], MimeBundle]] = []


def render_with(renderer: Callable[[object], MimeBundle]) -> None:
    """The package's `__init__` calls this, since it alone is above every layer and always runs."""
    _renderers[:] = [renderer]


class Displayable:
    """Shows as a picture or a table in a notebook."""

    def _repr_mimebundle_(self, include: Any = None, exclude: Any = None) -> MimeBundle:
        # IPython's terminal asks for text alone, and should not wait for a picture.
        if include and set(include) <= {"text/plain"}:
            return {}
        return _renderers[0](self) if _renderers else {}
