"""An example's command, as the app's run, plan or comparison."""

from tui_rl.examples.catalogue import Part
from tui_rl.problems.sources import open_map
from tui_rl.session.planning import PlanChoice
from tui_rl.session.playback import END
from tui_rl.session.session import Session
from tui_rl.settings.choices import parse_choices
from tui_rl.settings.declarations import SETTINGS
from tui_rl.settings.methods import Method, usual_method
lazy from tui_rl.exporting.given_policies import with_policy
lazy from tui_rl.exporting.views import POLICIES, read_wanted


def open_part(session: Session, part: Part) -> None:
    """A comparison brings its own settings, so its run is the map's usual one."""
    options = {} if part.verb == "compare" else part.options
    settings = {name: value for name, value in options.items() if name in SETTINGS}
    map = open_map(part.map, parse_choices(settings))
    session.open_combination(
        with_policy(map, options.get("policy")) if part.verb == "train" else map, None
    )


def plan_choice(part: Part) -> PlanChoice:
    options = part.options
    method = Method(options.get("method", usual_method("policy" in options)))
    return PlanChoice(method, "in_place" in options, options.get("policy", ""))


def first_sweep(part: Part) -> int:
    """The first that the command shows."""
    first = read_wanted(part.options["show"])[0]
    return first if isinstance(first, int) else 0 if first == POLICIES else END
