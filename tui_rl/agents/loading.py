"""From `FILE[:CLASS]` to the user's class. This is the only place that runs their file."""

import inspect
import linecache
import sys
from collections.abc import Iterable
from functools import partial
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import module_from_spec
from pathlib import Path
from types import ModuleType

from tui_rl.agents.faults import describe_exception
from tui_rl.agents.neighbours import Neighbours
from tui_rl.agents.supervising import CarryOn, StuckError, supervised
from tui_rl.problems.author import AGENT, Author
from tui_rl.settings.algorithms import CHECKED_RULES
from tui_rl.support.errors import InputError, suggestion
from tui_rl.support.files import describe_os_error, user_path
from tui_rl.support.text import printable

AgentSource = str | Path | type
METHODS = ("act", "learn")


def load_agent(source: AgentSource, check: str | None, carry_on: CarryOn | None = None) -> Author:
    if check and check not in CHECKED_RULES:
        raise InputError(f"check is {check!r}, but must be one of {', '.join(CHECKED_RULES)}")
    if isinstance(source, type):
        code, name, neighbours = source, source.__name__, None
    elif isinstance(source, str | Path):
        path, wanted = split_source(source)
        neighbours = Neighbours(path.absolute().parent)
        code = _class_in(_run_file(path, neighbours, carry_on), wanted, path)
        name = f"{path.name}:{wanted}" if wanted else path.name
    else:
        raise InputError(f"an agent is a class or a file, and not an instance of {type(source)}")
    for method in METHODS:
        if not callable(getattr(code, method, None)):
            raise InputError(f"{code.__name__} has no method {method}. `tui-rl agent` prints one.")
    return Author(AGENT, printable(name), code=code, check=check or "", neighbours=neighbours)


def optional_agent(
    source: AgentSource | None, check: str | None, carry_on: CarryOn | None = None
) -> Author | None:
    if source is None and check:
        raise InputError("check is for your own agent, so name one with --agent")
    return None if source is None else load_agent(source, check, carry_on)


def listed_agents(
    sources: AgentSource | Iterable[AgentSource] | None,
    check: str | None,
    carry_on: CarryOn | None = None,
) -> list[Author]:
    """Text is a comma list."""
    if isinstance(sources, str):
        sources = [each.strip() for each in sources.split(",") if each.strip()]
    each_one = dict.fromkeys(sources) if isinstance(sources, Iterable) else [sources]
    agents = [agent for each in each_one if (agent := optional_agent(each, check, carry_on))]
    if len({agent.name for agent in agents}) == len(agents):
        return agents
    # Each student's file may have the same name.
    return [
        agent._replace(name=f"{agent.name} {n}" if isinstance(each, type) else printable(str(each)))
        for n, (agent, each) in enumerate(zip(agents, each_one, strict=True), 1)
    ]


def split_source(source: str | Path) -> tuple[Path, str]:
    file, colon, name = str(source).rpartition(":")
    return (user_path(file), name) if colon and name.isidentifier() else (user_path(source), "")


def _run_file(path: Path, neighbours: Neighbours, carry_on: CarryOn | None) -> ModuleType:
    """From its text, since Python's cached bytecode can miss a second save within a second."""
    try:
        text = path.read_bytes()
    except OSError as error:
        raise InputError(f"the agent cannot be read. {describe_os_error(error)}") from None
    name = f"tui_rl_agent_{path.stem}"
    module = module_from_spec(ModuleSpec(name, SourceFileLoader(name, str(path))))
    module.__file__ = file = str(path.absolute())
    # Dataclasses look their module up.
    sys.modules[module.__name__] = module
    linecache.clearcache()
    try:
        run = partial(exec, compile(text, file, "exec"), vars(module))
        supervised(partial(neighbours, run), carry_on)
    except StuckError as place:
        raise InputError(f"the file was still running at {place}, and was stopped") from None
    except (Exception, SystemExit) as error:
        raise InputError(describe_exception(error)) from error
    return module


def _class_in(module: ModuleType, wanted: str, path: Path) -> type:
    classes = dict(inspect.getmembers(module, inspect.isclass))
    if wanted or "Agent" in classes:
        if (wanted := wanted or "Agent") not in classes:
            raise InputError(f"{path.name} has no class {wanted}.{suggestion(wanted, classes)}")
        return classes[wanted]
    own = [name for name, each in classes.items() if each.__module__ == module.__name__]
    agents = [name for name in own if all(hasattr(classes[name], each) for each in METHODS)]
    if len(agents) > 1:
        choices = " or ".join(f"{path.name}:{name}" for name in agents)
        raise InputError(f"{path.name} has several agents. Name one: {choices}")
    if not agents:
        raise InputError(f"{path.name} has no class with act and learn. `tui-rl agent` prints one.")
    return classes[agents[0]]
