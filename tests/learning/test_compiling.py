"""The cache of compiled code, on a copy of the package."""

import os
import shutil
from pathlib import Path

import pytest

import tui_rl
from tests.helpers import run_python

# One small kernel stands for all: it calls a rule that lives in another file.
PROBE = """
from tui_rl.compiled import kernel
from tui_rl.learning.policies import highest

def _best(row):
    return highest(row)

best = kernel(_best)
"""
REPORT = """
from tui_rl.compiled import is_cached
from tui_rl.probe import best
print(is_cached(best), best((1.0, 3.0)), len(best.stats.cache_misses))
"""
COMPILED, LOADED = "False 3.0 1", "True 3.0 0"


@pytest.fixture
def package(tmp_path):
    copy = tmp_path / "tui_rl"
    shutil.copytree(
        Path(tui_rl.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__")
    )
    (copy / "probe.py").write_text(PROBE)
    return copy


def probe(package, before=""):
    env = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA")}
    env["XDG_CACHE_HOME"] = env["HOME"] = str(package.parent / "home")
    return run_python(before + REPORT, cwd=package.parent, env=env).strip()


def make_unwritable(folder):
    """A file in a folder's place stops root too."""
    folder.touch()


def test_only_a_changed_rule_is_compiled_again(package):
    assert [probe(package), probe(package)] == [COMPILED, LOADED]
    rules = package / "learning" / "policies.py"
    rules.write_text(rules.read_text("utf-8").replace("best = max(", "best = min("), "utf-8")
    assert probe(package) == "False 1.0 1"


def test_a_read_only_package_uses_the_users_cache(package):
    make_unwritable(package / "__pycache__")
    assert [probe(package), probe(package)] == [COMPILED, LOADED]


def test_with_nowhere_to_write_it_compiles_each_time(package):
    make_unwritable(package / "__pycache__")
    make_unwritable(package.parent / "home")
    assert probe(package) == COMPILED


def test_a_full_disk_does_not_stop_compiling(package):
    no_room = "import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))"
    assert probe(package, before=no_room) == COMPILED


def test_a_second_process_trains_without_compiling():
    script = """
from numba.core import event
from tui_rl import api
with event.install_recorder("numba:compile") as compilations:
    api.train("tutorial-5x5")
print(len(compilations.buffer))
"""
    run_python(script)
    assert run_python(script).strip() == "0"
