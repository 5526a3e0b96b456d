"""An example's command, as the app's run, plan or comparison."""

from tui_rl.examples.catalogue import Part
from tui_rl.problems.sources import open_map
from tui_rl.session.planning import PlanChoice
from tui_rl.session.playback import END
from tui_rl.session.session import Session
from tui_rl.settings.choices import parse_choices, public_name
from tui_rl.settings.declarations import SETTINGS
from tui_rl.settings.methods import Method, usual_method
lazy from tui_rl.exporting.given_policies import with_policy
lazy from tui_rl.exporting.views import POLICIES, POLICY, read_wanted


def open_part(session: Session, part: Part) -> None:
    """The run that it trains, or the world that it plans in."""
    options = part.options
    map = open_map(part.map, parse_choices({k: v for k, v in options.items() if k in SETTINGS}))
    policy = options.get("policy") if part.verb == "train" else None
    session.open_combination(with_policy(map, policy), None)


def comparison_flags(part: Part) -> dict[str, str]:
    return {public_name(name): value for name, value in part.keywords.items()}


def plan_choice(part: Part) -> PlanChoice:
    options = part.options
    method = Method(options.get("method", usual_method("policy" in options)))
    return PlanChoice(method, "in_place" in options, options.get("policy", ""))


def first_shown(part: Part) -> tuple[int, bool]:
    """The first sweep that a plan shows, and whether it shows the policy there alone."""
    first = read_wanted(part.options["show"])[0]
    sweep = first if isinstance(first, int) else 0 if first == POLICIES else END
    return sweep, first in (POLICY, POLICIES)
