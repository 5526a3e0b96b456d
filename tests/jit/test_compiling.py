"""The cache of compiled code, on a copy of the package."""

import os
import platform
import re
import shutil
from pathlib import Path

import numba
import pytest

import tui_rl
from tests.helpers import CPU_TARGETS, run_python

# One small kernel stands for all: it calls a rule that lives in another file.
PROBE = """
from tui_rl.jit.kernels import Kernel
from tui_rl.learning.policies import highest

def _best(row):
    return highest(row)

best = Kernel(_best)
"""
REPORT = """
from tui_rl.probe import best
print(best.is_cached(), best((1.0, 3.0)), len(best.compiled().stats.cache_misses))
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
from tui_rl.jit.kernels import compiling
with event.install_recorder("numba:compile") as compilations, compiling():
    api.train("tutorial-5x5", steps=10**6)
print(len(compilations.buffer))
"""
    run_python(script)
    assert run_python(script).strip() == "0"


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize("kept", [0, 0.5])
def test_a_truncated_cache_file_is_compiled_again_and_mended(package, suffix, kept):
    probe(package)
    (damaged,) = package.glob(f"__pycache__/probe.*.{suffix}")
    os.truncate(damaged, int(kept * damaged.stat().st_size))
    assert probe(package).endswith("3.0 1")
    assert probe(package) == LOADED


def test_code_for_another_processor_does_not_count_as_compiled(package):
    another = "import os; os.environ['NUMBA_CPU_NAME'] = 'generic'"
    assert [probe(package, another), probe(package)] == [COMPILED, COMPILED]


def test_numba_has_the_private_names_that_we_use():
    from numba.core.caching import FunctionCache
    from numba.core.registry import cpu_target

    for name in ("load_overload", "save_overload", "flush"):
        assert callable(getattr(FunctionCache, name))
    assert cpu_target.target_context.codegen().magic_tuple()
    assert hasattr(cpu_target.options, "_nrt")
    assert hasattr(numba.njit(lambda: None), "_cache")


# It compiles the loop and never calls it, so this machine need not be able to run the code.
GENERATED = """
import numba
from numba.core.caching import NullCache
from tui_rl.learning.loop import Variant, training_loop
from tui_rl.runs.precompile import loop_arguments
variant = Variant("q-learning", 4, 3, False, True)
loop = training_loop(variant).compiled()
loop._cache = NullCache()
signature = tuple(map(numba.typeof, loop_arguments(variant)))
loop.compile(signature)
print(loop.inspect_llvm(signature))
"""


@pytest.mark.skipif(platform.machine() != "x86_64", reason="these targets are x86-64")
@pytest.mark.parametrize("target", CPU_TARGETS)
def test_the_loop_is_one_function_that_keeps_its_rows_in_registers(target):
    env = os.environ | {"NUMBA_CPU_NAME": target, "NUMBA_CPU_FEATURES": ""}
    loop = re.search(r"^define .*?^}", run_python(GENERATED, env=env), re.M | re.S)[0]
    assert "fmul" in loop
    assert not re.findall(r"alloca .*double", loop)
    assert not re.findall(r"call .*@_ZN", loop)
