import io
import sys
import zipfile
from types import SimpleNamespace

import numpy as np
import pytest
from scipy import sparse

from tests.maps.processes.support import named, rows_of
from tests.maps.test_arrays import ROWS, P, R
from tui_rl import InputError, load
from tui_rl.maps.dialects import npz


def refusal(path, **flags):
    with pytest.raises(InputError) as caught:
        load(path, **flags)
    return str(caught.value)


@pytest.mark.parametrize("save", [np.savez, np.savez_compressed])
def test_an_archive_reads_from_a_file_or_a_pipe(save, tmp_path, monkeypatch):
    save(path := tmp_path / "forest.npz", P=P, R=R)
    monkeypatch.setattr(sys, "stdin", SimpleNamespace(buffer=io.BytesIO(path.read_bytes())))
    map = load(path, layout="npz")
    assert (rows_of(map), rows_of(load("-")), map.name) == (ROWS, ROWS, "forest")


def test_names_and_gamma(tmp_path):
    np.savez(path := tmp_path / "m.npz", P=P, R=R, states=["a", "b", "c"], gamma=0.5, seed=1)
    map = load(path, start="b")
    assert (named(map, "starts"), map.settings) == (["b"], {"gamma": 0.5})
    assert map.reading.notes == ("skipped seed",)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"arr_0": P, "R": R}, "needs P and R, but holds arr_0, R"),
        ({"P": np.array([sparse.eye(3)], object), "R": R}, "P is not a plain array. Pickles"),
        ({"P": P / 2, "R": R}, "m.npz: P[0, 0]: the chances"),
        ({"P": P, "R": R, "gamma": [1, 2]}, "gamma is '[1, 2]'"),
        ({"P": P, "R": R, "states": ["a"]}, "states has 1 name, but P has 3"),
    ],
)
def test_refusals(arrays, message, tmp_path):
    np.savez(tmp_path / "m.npz", **arrays)
    assert message in refusal(tmp_path / "m.npz")


def test_nothing_is_unpacked_past_the_limit(tmp_path, monkeypatch):
    np.savez_compressed(path := tmp_path / "m.npz", P=np.zeros((1, 600, 600)), R=R)
    monkeypatch.setattr(npz, "MAX_UNPACKED_BYTES", 2**20)
    assert "may take at most 1 MiB" in refusal(path)


def test_a_shape_is_not_taken_on_trust(tmp_path):
    header = io.BytesIO()
    promise = {"descr": "<f8", "fortran_order": False, "shape": (10**6,) * 3}
    np.lib.format.write_array_header_1_0(header, promise)
    with zipfile.ZipFile(path := tmp_path / "m.npz", "w") as archive:
        for name in "PR":
            archive.writestr(f"{name}.npy", header.getvalue())
    assert "P is not a plain array" in refusal(path)


def test_other_files(tmp_path):
    np.savez(path := tmp_path / "m.npz", P=P, R=R)
    assert "its layout cannot be csv" in refusal(path, layout="csv")
    path.write_bytes(path.read_bytes()[:-30])
    assert "or it is damaged" in refusal(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("xl/workbook.xml", "")
    assert "Save it as CSV" in refusal(path)
