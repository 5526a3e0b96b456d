"""The arrays in a run's zip archive, as `.npy` files with no pickle."""

import io
import tokenize
import zipfile

import numpy as np

from tui_rl.storage.summary import read_member, require

# NumPy's header takes far less.
NPY_HEADER_BYTES = 4096


def write_array(archive: zipfile.ZipFile, name: str, array: np.ndarray) -> None:
    with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
        np.lib.format.write_array(member, array, allow_pickle=False)


def read_array(archive: zipfile.ZipFile, name: str, most_bytes: int) -> np.ndarray:
    """Read-only. It takes no memory on the word of the array's own header."""
    # Read whole, so that the checksum is tested before NumPy believes a damaged header.
    content = read_member(archive, f"{name}.npy", most_bytes + NPY_HEADER_BYTES)
    header = io.BytesIO(content)
    require(np.lib.format.read_magic(header) == (1, 0), name)
    try:
        shape, by_columns, dtype = np.lib.format.read_array_header_1_0(header)
    except tokenize.TokenError:
        raise ValueError(name) from None
    values = np.frombuffer(content, dtype, offset=header.tell())
    return np.ascontiguousarray(values.reshape(shape, order="F" if by_columns else "C"))
