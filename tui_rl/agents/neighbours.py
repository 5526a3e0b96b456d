"""The modules that an agent imports from its own folder, kept apart from every other agent's."""

import importlib
import sys
from collections.abc import Callable
from pathlib import Path
from types import ModuleType

from tui_rl.agents.faults import is_library


class Neighbours:
    """Two students may each have a `helper.py`, and one that was mended must be read again."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._modules: dict[str, ModuleType] = {}
        importlib.invalidate_caches()

    @property
    def files(self) -> list[Path]:
        return [Path(each.__file__) for each in self._modules.values() if each.__file__]

    def __call__[Result](self, work: Callable[[], Result]) -> Result:
        before, folder, writes = set(sys.modules), str(self._folder), sys.dont_write_bytecode
        sys.modules.update(self._modules)
        sys.path.append(folder)
        # Cached bytecode can miss a second save within a second.
        sys.dont_write_bytecode = True
        try:
            return work()
        finally:
            sys.dont_write_bytecode = writes
            del sys.path[len(sys.path) - 1 - sys.path[::-1].index(folder)]
            for name in set(sys.modules) - before:
                if self._holds(sys.modules[name]):
                    self._modules[name] = sys.modules.pop(name)

    def _holds(self, module: ModuleType) -> bool:
        # A folder with no __init__.py has a path and no file.
        known = getattr(module, "__dict__", {})
        place = known.get("__file__") or next(iter(known.get("__path__", ())), "")
        return bool(place) and not is_library(place) and Path(place).is_relative_to(self._folder)
