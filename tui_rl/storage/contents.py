"""What a run's zip archive holds: a header, a map, and arrays as `.npy` files with no pickle."""

import io
import tokenize
import zipfile
from typing import Any

import numpy as np

from tui_rl.storage.damage import read_member, require
from tui_rl.support.arrays import write_npy

MAP_TEXT = "map.txt"
# NumPy's header takes far less.
NPY_HEADER_BYTES = 4096


class Contents:
    """A migration changes `header` and `map_text`, and puts the arrays it makes in `migrated`."""

    def __init__(self, archive: zipfile.ZipFile, header: dict[str, Any]) -> None:
        self._archive, self.header = archive, header
        has_map = MAP_TEXT in archive.namelist()
        self.map_text = read_member(archive, MAP_TEXT).decode() if has_map else ""
        self.migrated: dict[str, np.ndarray] = {}

    def has_array(self, name: str) -> bool:
        return name in self.migrated or f"{name}.npy" in self._archive.namelist()

    def array(self, name: str, most_bytes: int) -> np.ndarray:
        """Read-only. It takes no memory on the word of the array's own header."""
        if name in self.migrated:
            return self.migrated[name]
        # Read whole, so that the checksum is tested before NumPy believes a damaged header.
        content = read_member(self._archive, f"{name}.npy", most_bytes + NPY_HEADER_BYTES)
        header = io.BytesIO(content)
        require(np.lib.format.read_magic(header) == (1, 0), name)
        try:
            shape, by_columns, dtype = np.lib.format.read_array_header_1_0(header)
        except tokenize.TokenError:
            raise ValueError(name) from None
        values = np.frombuffer(content, dtype, offset=header.tell())
        return np.ascontiguousarray(values.reshape(shape, order="F" if by_columns else "C"))


def write_array(archive: zipfile.ZipFile, name: str, array: np.ndarray) -> None:
    with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
        write_npy(member, array)
