"""An archive from `numpy.savez` with the arrays P and R."""

import io
import zipfile
import zlib
from dataclasses import replace

import numpy as np

from tui_rl.maps.arrays import array_map
from tui_rl.maps.model import Map
from tui_rl.maps.processes.checking import noting
from tui_rl.maps.processes.placing import with_choices
from tui_rl.maps.transitions import order_of
from tui_rl.settings.choices import Choices, parse_choices
from tui_rl.settings.layouts import GUESS
from tui_rl.support.arrays import read_npy
from tui_rl.support.errors import InputError, Place
from tui_rl.support.text import printable, some

ZIP_MAGIC = b"PK\x03\x04"
# Of all the arrays that are read, once unpacked.
MAX_UNPACKED_BYTES = 2**29
# pymdptoolbox calls it the discount.
_GAMMAS = ("gamma", "discount")
_KNOWN = ("p", "r", "states", "actions", *_GAMMAS)
_SAVING = 'Save it with numpy.savez("mdp.npz", P=P, R=R).'


def read_npz(content: bytes, name: str, choices: Choices) -> Map:
    try:
        if (layout := choices.get("layout", GUESS)) not in (GUESS, "npz"):
            raise InputError(f"this is an archive, so its layout cannot be {layout}")
        arrays, others = _unpacked(content)
        names = (arrays[key].tolist() if key in arrays else None for key in ("states", "actions"))
        map = array_map(name, arrays["p"], arrays["r"], order_of(*names))
        settings = _settings(arrays)
    except InputError as error:
        raise InputError(error.cause, Place(name)) from None
    notes = [f"skipped {some(others)}"] * bool(others)
    return with_choices(replace(noting(map, *notes), settings=settings), choices)


def _settings(arrays: dict[str, np.ndarray]) -> Choices:
    stated = [parse_choices({"gamma": arrays[key].tolist()}) for key in _GAMMAS if key in arrays]
    if stated[1:] and stated[0] != stated[1]:
        raise InputError("gamma and discount mean the same, but differ here. Save only one.")
    return stated[0] if stated else {}


def _unpacked(content: bytes) -> tuple[dict[str, np.ndarray], list[str]]:
    """The arrays that are known, and the names of the others."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = {each.filename.removesuffix(".npy"): each for each in archive.infolist()}
            known = {key.lower(): info for key, info in members.items() if key.lower() in _KNOWN}
            others = [printable(key) for key in members if key.lower() not in _KNOWN]
            _check_members(known, list(members))
            return {key: _array(archive, info) for key, info in known.items()}, others
    except InputError:
        raise
    except zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError:
        raise InputError(f"this is not an archive of arrays, or it is damaged. {_SAVING}") from None


def _check_members(known: dict[str, zipfile.ZipInfo], names: list[str]) -> None:
    if "xl/workbook.xml" in names or "content.xml" in names:
        raise InputError("this is a spreadsheet's own file. Save it as CSV, in UTF-8.")
    if not {"p", "r"} <= known.keys():
        raise InputError(f"this archive needs P and R, but holds {some(names)}. {_SAVING}")
    # A small archive can unpack to any size, and other methods do so all at once.
    if any(info.compress_type > zipfile.ZIP_DEFLATED for info in known.values()):
        raise InputError(f"this archive is not packed as NumPy packs them. {_SAVING}")
    if sum(info.file_size for info in known.values()) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"the arrays may take at most {MAX_UNPACKED_BYTES // 2**20} MiB. For a larger "
            "process, list its rows, or give tui_rl.from_arrays sparse matrices."
        )


def _array(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> np.ndarray:
    with archive.open(info) as member:
        array = read_npy(member.read(info.file_size))
    if array is None or not array.itemsize:
        raise InputError(
            f"{info.filename.removesuffix('.npy')} is not a plain array. Pickles, such as sparse "
            "matrices, are never loaded, since they can run any code. Save dense arrays."
        )
    return array
