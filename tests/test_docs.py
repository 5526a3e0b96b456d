"""The manual's examples run, and its tables keep up with the code."""

import re
import shlex
import subprocess
import sys
from contextlib import chdir
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.helpers import COMMAND
from tui_rl.app.controls.keys import by_description, shown_key
from tui_rl.app.key_sections import key_sections
from tui_rl.app.trainer import TrainerApp
from tui_rl.cli import commands
from tui_rl.settings.algorithms import ALGORITHMS
from tui_rl.settings.choices import public_name
from tui_rl.settings.declarations import SETTINGS

ROOT = Path(__file__).parent.parent
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}


def text_of(name):
    return PAGES[name].read_text("utf-8")


def blocks(language):
    return [
        pytest.param(block, id=f"{name}-{index}")
        for name in PAGES
        for index, block in enumerate(re.findall(rf"```{language}\n(.*?)```", text_of(name), re.S))
    ]


def output_of(arguments, folder):
    """Starting a process takes longer than most examples, so only those that load code get one."""
    if re.search(r"\.py\b|gym:|--ascii", " ".join(arguments)):
        done = subprocess.run([*COMMAND, *arguments], cwd=folder, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout
    with chdir(folder):
        done = CliRunner().invoke(
            commands, arguments, standalone_mode=False, catch_exceptions=False
        )
    assert not done.return_value, done.stderr
    return done.stdout


@pytest.mark.parametrize("block", blocks("console"))
def test_a_command_runs_and_prints_the_lines_shown_below_it(block, tmp_path):
    # A program that begins with its file's name is there for the commands to use.
    for program, *_ in (each.values for each in blocks("python")):
        if named := re.match(r"# (\w+\.py)\n", program):
            (tmp_path / named[1]).write_text(program)
    # So is a text that follows its file's name and a colon.
    for page in PAGES:
        for name, text in re.findall(r"`(\w+\.\w+)`:\n\n```text\n(.*?)```", text_of(page), re.S):
            (tmp_path / name).write_text(text, "utf-8")
    for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
        line, *shown = example.splitlines()
        line, _, redirected = line.partition(" > ")
        program, *arguments = shlex.split(line)
        assert program == "tui-rl"
        printed = output_of(arguments, tmp_path)
        if redirected:
            (tmp_path / redirected).write_text(printed)
        for expected in shown:
            assert expected.removesuffix("…").strip() in printed


@pytest.mark.parametrize("block", blocks("python"))
def test_a_program_runs(block, tmp_path):
    done = subprocess.run([sys.executable, "-c", block], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for target in re.findall(r"\]\((?!https?:|#)([^)#]+)", text_of(name)):
        assert (PAGES[name].parent / target).exists(), target


def test_every_setting_learner_and_key_is_documented():
    for name in [*map(public_name, SETTINGS), *ALGORITHMS]:
        assert f"`{name}`" in text_of("learners.md")
    for bindings in key_sections(TrainerApp).values():
        for description, (first, *_) in by_description(bindings).items():
            key = shown_key(first.key)
            assert not (len(key) == 1 and key.isalpha()) or f"`{key}`" in text_of("app.md"), (
                description
            )


def test_ci_runs_the_readmes_test_command():
    (command,) = re.findall(r"^python3 .*pytest$", text_of("README.md"), re.M)
    assert command in (ROOT / ".ci" / "run").read_text()


def test_nothing_that_is_only_on_unix_is_imported():
    unix = r"^\s*(import|from) (fcntl|termios|tty|pty|pwd|grp|resource|curses)\b"
    sources = ROOT.glob("tui_rl/**/*.py")
    assert not [path for path in sources if re.search(unix, path.read_text("utf-8"), re.M)]
