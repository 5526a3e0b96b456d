import os
from pathlib import Path

import pytest

from tui_rl.session.typed_paths import as_typed, typed_path

LATIN = os.fsdecode(b"caf\xe9")


@pytest.mark.parametrize(
    "name", [LATIN, "a\x1b[2J\n", "\u200b", r"a\xe9", r"a\b", "Łódź"], ids=ascii
)
def test_any_name_can_be_shown_and_read_back(name):
    assert as_typed(name).isprintable()
    assert typed_path(as_typed(name)) == Path(name)
