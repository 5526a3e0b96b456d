"""What a comparison will run: a map for each combination of settings, and the seeds."""

import itertools
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tui_rl.comparing.limits import MOST_COMBINATIONS, MOST_SEEDS
from tui_rl.learning.defaults import rounded
from tui_rl.learning.registry import LEARNERS
from tui_rl.maps.model import Map
from tui_rl.problems.author import Author
from tui_rl.problems.defaults import rules_of
from tui_rl.problems.given_policy import algorithm_of, for_training
from tui_rl.problems.prediction import policy_called
from tui_rl.problems.sources import adjust_map
from tui_rl.runs.metrics import (
    EPISODE,
    EPISODES,
    STEP,
    Metric,
    default_metric,
    parse_axis,
    parse_metric,
)
from tui_rl.settings.choices import parse_setting, public_name, python_name, written_value
from tui_rl.settings.declarations import LENGTHS, SETTINGS, Scope
from tui_rl.settings.parsers import whole
from tui_rl.settings.schedules import Schedule
from tui_rl.support.errors import InputError
from tui_rl.support.text import counted
from tui_rl.worlds.building import world_shape

COMMON_LENGTHS = (500, 1000, 2000, 5000, 10_000, 20_000)
EPISODES_PER_STATE = 5
EPISODES_PER_STOCHASTIC_STATE = 200


@dataclass(frozen=True, eq=False)
class Plan:
    """`varied` names the settings that differ. Each map holds the length and the first seed."""

    maps: tuple[Map, ...]
    labels: tuple[str, ...]
    varied: tuple[str, ...]
    seeds: range
    length_is_default: bool
    # For each map: the user's agent, or None for the learner that its settings name.
    agents: tuple[Author | None, ...]
    metric: Metric
    # What the points of a curve are counted in.
    by: str
    # The setting that a parameter study is of; and for each map, the line that it is a point of.
    study: str | None
    line_labels: tuple[str, ...]
    # Where it has replaced defaults that differed.
    shared_max_steps: int | None = None

    def describe(self) -> str:
        chosen = self.maps[0].settings
        length = " or ".join(
            counted(chosen[name], name[:-1]) for name in LENGTHS if chosen.get(name) is not None
        )
        note = ", as no length was set" if self.length_is_default else ""
        sentences = [
            f"{counted(len(self.maps), 'combination')} × {counted(len(self.seeds), 'seed')} "
            f"from {self.seeds[0]}, each for {length}{note}."
        ]
        if self.shared_max_steps:
            sentences.append(
                f"All have max-steps {self.shared_max_steps}, as their defaults differ."
            )
        if (policy := self.maps[0].policy) and policy.name:
            sentences.append(f"They estimate the values of {policy_called(policy.name)}.")
        return " ".join(sentences)


def plan_comparison(
    map: Map,
    lists: Mapping[str, Any],
    seeds: int,
    agents: Sequence[Author] = (),
    give_policy: Callable[[Map], Map] = lambda map: map,
    *,
    metric: str | None = None,
    by: str | None = None,
    study: str | None = None,
) -> Plan:
    """Each of `lists` is one value, a comma list as text, or a sequence.

    The `agents` stand beside any algorithms that are listed. `give_policy` is called once, on a
    map that has its settings, since those may add actions.
    """
    count = checked_count("seeds", seeds, MOST_SEEDS)
    values = {python_name(key): _values(python_name(key), each) for key, each in lists.items()}
    if agents:
        values = {"algorithm": [*agents, *values.pop("algorithm", ())], **values}
    varied = tuple(name for name, each in values.items() if len(each) > 1)
    if (size := math.prod(len(each) for each in values.values())) > MOST_COMBINATIONS:
        raise InputError(f"that is {size:,} combinations, and the limit is {MOST_COMBINATIONS}")

    measured = None if metric is None else parse_metric(metric)
    studied = None if study is None else _studied(study, values)
    others = tuple(name for name in varied if name != studied)

    rows = [dict(zip(values, each, strict=True)) for each in itertools.product(*values.values())]
    authors = [
        row.pop("algorithm") if isinstance(row.get("algorithm"), Author) else None for row in rows
    ]
    maps = [adjust_map(map, row) for row in rows]
    policy = give_policy(maps[0]).policy
    maps = [
        for_training(replace(each, policy=policy), author.name if author else "")
        for each, author in zip(maps, authors, strict=True)
    ]
    if len({each.policy is None for each in maps}) > 1:
        raise InputError(
            "some of these learners estimate a policy's values and others look for the best "
            "policy, so no one figure can rank them. Compare each kind by itself."
        )
    first_seed = maps[0].settings.get("seed", 0)
    common = {"seed": first_seed}
    length_is_default = _has_no_length(maps[0])
    if length_is_default:
        episodes = max(_episodes_for(each) for each in maps)
        common |= {"steps": _steps_for(map, episodes)} if map.changes else {"episodes": episodes}
    measured = measured or default_metric(maps[0].policy is not None)
    return Plan(
        tuple(each.with_settings(common) for each in maps),
        tuple(_label(each, varied, author) for each, author in zip(maps, authors, strict=True)),
        varied,
        range(first_seed, first_seed + count),
        length_is_default,
        tuple(authors),
        measured,
        _axis(by, measured, maps[0]),
        studied,
        tuple(_label(each, others, author) for each, author in zip(maps, authors, strict=True)),
    )


def usual_axis(map: Map) -> str:
    return STEP if map.changes and _has_no_length(map) else EPISODE


def checked_count(name: str, value: Any, most: int) -> int:
    try:
        return int(whole(1, most)(value))
    except ValueError as error:
        raise InputError(f"{name} is {str(value)[:60]!r}, but {error}") from None


def number_of(value: Any) -> float:
    """A setting's value as a number, or NaN if it is none."""
    if isinstance(value, Schedule):
        return value.start if value.form == "constant" else math.nan
    return float(value) if type(value) in (int, float) else math.nan


def _studied(written: str, values: Mapping[str, list[Any]]) -> str:
    name = python_name(str(written).strip().removeprefix("--"))
    flag, listed = public_name(name), values.get(name, [])
    if name in (*LENGTHS, "seed"):
        raise InputError(f"{flag} is the same for every combination, so it cannot be studied")
    if len(listed) < 2:
        raise InputError(f"a study of {flag} needs a list of at least two values of {flag}")
    for value in listed:
        if math.isnan(number_of(value)):
            shown = value.name if isinstance(value, Author) else written_value(name, value)
            raise InputError(f"a study needs numbers along its axis, and {flag} {shown} is not one")
    return name


def _values(name: str, given: Any) -> list[Any]:
    # A comma is part of a cell or a legend, and a schedule is a tuple.
    is_single = isinstance(given, Schedule) or not isinstance(given, Iterable)
    if is_single or SETTINGS[name].scope == Scope.READING:
        items = [given]
    elif isinstance(given, str):
        items = [item.strip() for item in given.split(",") if item.strip()]
    else:
        items = list(itertools.islice(given, MOST_COMBINATIONS + 1))
    if not 0 < len(items) <= MOST_COMBINATIONS:
        raise InputError(f"{public_name(name)} needs from 1 to {MOST_COMBINATIONS} values")
    if len(items) > 1 and name in (*LENGTHS, "seed"):
        raise InputError(
            f"{name} takes one number, with no commas: "
            "every combination runs on the same seeds, for the same length"
        )
    return list(dict.fromkeys(parse_setting(name, item)[1] for item in items))


def _axis(written: str | None, metric: Metric, map: Map) -> str:
    if written is None:
        return STEP if metric == EPISODES else usual_axis(map)
    if (axis := parse_axis(written)) == EPISODE and metric == EPISODES:
        raise InputError("the metric episodes goes by step, since by episode every run is alike")
    return axis


def _has_no_length(map: Map) -> bool:
    return all(map.settings.get(name) is None for name in LENGTHS)


def _steps_for(map: Map, episodes: int) -> int:
    """After the last change, as long again, and enough to go round the map in so many episodes."""
    last = map.changes[-1].step
    return int(rounded(last + max(last, episodes * 2 * (map.rows + map.cols))))


def _episodes_for(map: Map) -> int:
    states, _, outcomes = world_shape(map, rules_of(map, map.settings))
    wanted = states * (EPISODES_PER_STOCHASTIC_STATE if outcomes != 1 else EPISODES_PER_STATE)
    return next((length for length in COMMON_LENGTHS if length >= wanted), COMMON_LENGTHS[-1])


def _label(map: Map, varied: tuple[str, ...], author: Author | None) -> str:
    learner = author.name if author else LEARNERS[algorithm_of(map, map.settings)].title
    return ", ".join(
        learner
        if name == "algorithm"
        else f"{public_name(name)} {written_value(name, map.settings[name])}"
        for name in varied or ("algorithm",)
    )
