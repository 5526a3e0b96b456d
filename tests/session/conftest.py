import pytest

from tests.session.helpers import RING


@pytest.fixture
def ring(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "ring.txt").write_text(RING)
    return tmp_path / "ring.txt"
