"""A key is a method of a mode, of the panes or of the main screen, with `@key` above it."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

Handler = TypeVar("Handler", bound=Callable[..., None])

ARROWS = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1)}
MOVES = ARROWS | dict(zip("kljh", ARROWS.values(), strict=True))


class Key(NamedTuple):
    """A handler with a parameter is told which of `presses` it was."""

    presses: tuple[str, ...]
    shown: str
    help: str
    handler: Callable[..., None]
    section: str = ""

    @property
    def wants_press(self) -> bool:
        return self.handler.__code__.co_argcount > 1


def key(presses: str, help: str, shown: str = "") -> Callable[[Handler], Handler]:
    """Binds a method. The help screen and the command palette are made from these."""

    def bind(handler: Handler) -> Handler:
        names = tuple(presses.split())
        handler.__dict__["key"] = Key(names, shown or names[0], help, handler)
        return handler

    return bind


def keys_of(*owners: Any) -> list[Key]:
    """Of these classes. A class's own come first, so that they win over those that it inherits."""
    return [
        each.key._replace(section=kind.HELP_SECTION)
        for kind in dict.fromkeys(kind for owner in owners for kind in owner.__mro__)
        for each in vars(kind).values()
        if isinstance(getattr(each, "key", None), Key)
    ]
