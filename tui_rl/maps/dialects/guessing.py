"""The choice of a dialect for a whole picture, and the questions that may leave it open."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple, NoReturn

import numpy as np

from tui_rl.maps.dialects import legends
from tui_rl.maps.dialects.document import AmbiguityError, Document
from tui_rl.maps.dialects.legends import DIALECTS, FRAME, NUMBERS, THIN_WALLS, Dialect, given_role
from tui_rl.maps.model import GIVEN_NOTE, NAMED_NOTE, Map
from tui_rl.maps.native import map_of
from tui_rl.maps.picture import Picture
from tui_rl.maps.source import quoted
from tui_rl.maps.symbols import Legend, value_of
from tui_rl.settings.layouts import GUESS

ENDPOINTS = ("start", "goal")
_MAX_UNKNOWN = 6
# What the digits 2, 3 and 4 mean in the mazes that people write.
_DIGIT_ROLES = (
    ("start", "goal", "hole"),
    ("goal", "hole", "start"),
    ("start", "hole", "goal"),
    ("hole", "start", "goal"),
    ("hole", "goal", "start"),
    ("goal", "start", "hole"),
)


class Guess(NamedTuple):
    """The roles that the user has `settled`, and those that are `inferred` from the dialect."""

    file: Document
    picture: Picture
    dialect: Dialect
    settled: Legend
    inferred: Legend

    def count(self, symbol: str) -> int:
        return int(np.count_nonzero(self.picture.where(symbol)))

    def ask(self, symbol: str, cause: str, answers: Sequence[Legend], shown: int = 3) -> NoReturn:
        """Stops at a doubt about `symbol`. Each of the `answers` adds to the user's legend."""
        place = self.file.source.place(self.picture.first_offset(symbol))
        raise AmbiguityError(cause, place, [{**self.file.given, **each} for each in answers], shown)


def guess_map(file: Document, picture: Picture, stated: Sequence[Dialect] = ()) -> Map:
    """The map in the likeliest of the `stated` dialects, or of all. The user's legend beats it."""
    settled = {each: role for each in picture.symbols if (role := given_role(file.given, each))}
    open_symbols = [symbol for symbol in picture.symbols if symbol not in settled]
    stated = stated or (() if picture.thin_walls is None else (THIN_WALLS,))
    dialects = [each for each in stated or DIALECTS if each.matches(picture.symbols)] or stated

    def known_to(dialect: Dialect) -> Legend:
        roles = {each: dialect.role_of(each, picture.separated) for each in open_symbols}
        return {symbol: role for symbol, role in roles.items() if role}

    dialect = max(dialects, key=lambda dialect: len(known_to(dialect)))
    guess = Guess(file, picture, dialect, settled, known_to(dialect))
    _check_unknown_symbols(guess)
    _check_two_for_a_role(guess)
    _check_displaced_digit(guess)
    if file.layout == GUESS:
        _check_number_as_wall(guess)
        _check_zero_as_wall(guess)
        _check_lone_digit(guess)
    picture = picture._replace(notes=(*file.notes, *picture.notes, *_notes(guess)))
    legend = {**settled, **guess.inferred}
    return map_of(file.source.name, picture, legend, file.given, dialect.name)


def _notes(guess: Guess) -> Iterator[str]:
    inferred = {symbol.upper() for symbol in guess.inferred}
    yield from (note for marks, note in guess.dialect.remarks if inferred.intersection(marks))
    if guess.file.layout != GUESS:
        yield NAMED_NOTE
    symbols, given = guess.picture.symbols, guess.file.given
    spellings = {form for each in symbols for form in (each, each.swapcase(), each * 2)}
    for symbol, role in given.items():
        if role != "cell" and symbol not in spellings:
            yield f"the legend names {quoted(symbol)}, which is not in the picture"
    if written := legends.legend_text({each: given[each] for each in given if each in spellings}):
        yield GIVEN_NOTE + written


def as_endpoint(symbol: str, missing: str, roles: Legend) -> list[Legend]:
    """`symbol` as the `missing` end, or as the other: S may be a sortie, and E an entrance."""
    other = "goal" if missing == "start" else "start"
    holders = [each for each in roles if roles[each] == other and each != symbol]
    exchanges = [{symbol: other, each: missing} for each in holders if each.upper() in ("S", "E")]
    return [{symbol: missing}, *exchanges]


def _check_unknown_symbols(guess: Guess) -> None:
    picture = guess.picture
    is_unknown = [not (each in guess.settled or each in guess.inferred) for each in picture.symbols]
    if not any(is_unknown):
        return
    codes = picture.codes[np.array(is_unknown)[picture.codes]]
    unknown = [picture.symbols[code] for code in dict.fromkeys(codes.tolist())]
    symbol = unknown[0]
    cause = f"{quoted(symbol)} has no known meaning in this picture."
    if value_of(symbol) is not None:
        cause += " A reward needs a sign, like +5, in a spaced picture with . for floor."
    elif symbol == " " and picture.separated:
        cause = "this cell is empty. Fill it in, or give empty cells a role."
    elif not set(unknown).isdisjoint("KkDd"):
        cause += (
            ' For keys and doors, put lines like K = { item = "key" } and D = { needs = "key" } '
            "below [cells], and the picture below [map]."
        )
    answers = _likely_roles(guess, unknown) if len(unknown) <= _MAX_UNKNOWN else []
    if guess.dialect is THIN_WALLS:
        answers.append(FRAME)
    guess.ask(symbol, cause, answers)


def _likely_roles(guess: Guess, symbols: list[str]) -> list[Legend]:
    """Legends for `symbols`, in the picture's order. The best supply the roles that it lacks."""
    inferred = {each: role for each, role in guess.inferred.items() if each not in symbols}
    taken = {*guess.settled.values(), *inferred.values()}
    if "reward" in taken:
        taken.add("goal")
    missing = [role for role in ENDPOINTS if role not in taken]
    counts = {symbol: guess.count(symbol) for symbol in symbols}
    # The commonest symbol tends to be the floor, and of the lone ones the first and last the ends.
    ranked = sorted(symbols, key=lambda each: (-counts[each], each in symbols[1:-1]))

    def options(symbol: str) -> list[str]:
        if symbol == " ":
            return ["floor"]
        if counts[symbol] == 1:
            return [*missing, "floor", "wall", "hole"]
        return ["floor", "wall", "hole", *(role for role in missing if role == "goal")]

    # What runs all round a picture tends to be its wall, and A stands for the agent.
    usual = {(each, "wall") for each in symbols if _is_border(guess.picture, each)}
    usual |= {(each, "start") for each in "A@"}

    def score(roles: tuple[str, ...]) -> tuple[int, ...]:
        ends = [role for role in roles if role in ENDPOINTS]
        as_usual = len(usual.intersection(zip(ranked, roles, strict=True)))
        return len(set(ends)), -len(ends), as_usual, len({"floor", "wall"} & set(roles) - taken)

    choices = sorted(product(*map(options, ranked)), key=score, reverse=True)
    answers: list[Legend] = [dict(zip(ranked, roles, strict=True)) for roles in choices]
    if len(missing) == 1:
        best = answers[0]
        for symbol in (each for each in best if best[each] in missing):
            exchanges = as_endpoint(symbol, missing[0], inferred)[1:]
            answers[1:1] = [{**best, **exchange} for exchange in exchanges]
    return answers


def _is_border(picture: Picture, symbol: str) -> bool:
    """Not if it fills the inside too, as a floor does."""
    is_other = ~picture.where(symbol)
    inner = is_other[1:-1, 1:-1]
    return bool(inner.size and inner.sum() == is_other.sum() and inner.mean() > 0.3)


def _check_two_for_a_role(guess: Guess) -> None:
    inferred = guess.inferred
    for role in ("wall", "floor", "goal") if guess.dialect.one_each else ():
        candidates = {each.upper(): each for each in inferred if inferred[each] == role}
        # A + is the post between two walls, or else a step of a path that is drawn in.
        if role == "wall" and guess.picture.has_at_corners("+"):
            candidates.pop("+", None)
        if len(candidates) > 1:
            usual, rare, *_ = sorted(candidates.values(), key=lambda each: -guess.count(each))
            if rare.upper() == "G":
                usual, rare = rare, usual
            cause = f"both {quoted(usual)} and {quoted(rare)} could be the {role}."
            answers = [*_likely_roles(guess, [rare]), {rare: role}]
            guess.ask(rare, cause, [{usual: role, **answer} for answer in answers])


def _digit_answers(guess: Guess) -> list[Legend]:
    """The meanings of 2, 3 and 4 that agree with the user's, and give one start and a goal."""
    answers: list[Legend] = []
    for roles in _DIGIT_ROLES:
        legend = {d: role for d, role in zip("234", roles, strict=True) if guess.count(d)}
        starts = [each for each in legend if legend[each] == "start"]
        agrees = all(guess.settled.get(each, role) == role for each, role in legend.items())
        is_usual = roles == _DIGIT_ROLES[0]
        has_one_start = starts and (starts[0] in guess.settled or guess.count(starts[0]) == 1)
        if agrees and "goal" in legend.values() and (is_usual or has_one_start):
            answers.append(legend)
    return answers


def _check_displaced_digit(guess: Guess) -> None:
    """After `wall=0`, 1 is hardly a wall too."""
    for symbol, role in guess.settled.items():
        usual_role = guess.dialect.role_of(symbol)
        if symbol.isdigit() and usual_role not in (None, role):
            for digit in guess.inferred:
                if digit.isdigit() and guess.inferred[digit] == role:
                    likely = _digit_answers(guess) if digit in "234" else []
                    answers = [*likely, {digit: usual_role or role}, *_likely_roles(guess, [digit])]
                    cause = f"if {symbol} is the {role}, what is {digit}?"
                    guess.ask(digit, cause, answers, shown=2)


def _check_lone_digit(guess: Guess) -> None:
    """Holes come in numbers and starts do not, so a lone 4 or several 2s suggest another order."""
    if guess.dialect is not NUMBERS:
        return
    has_both_ends = {*guess.settled.values()}.issuperset(ENDPOINTS)
    if "4" in guess.inferred and guess.count("4") == 1 and not has_both_ends:
        cause = "there is only one 4, so it could be the start or the goal as well as a hole."
        guess.ask("4", cause, _digit_answers(guess) or [{"4": "hole"}], len(_DIGIT_ROLES))
    if {"2", "3"} <= guess.inferred.keys() and guess.count("2") > 1 == guess.count("3"):
        cause = "there are several 2s and only one 3, so either could be the start."
        guess.ask("2", cause, _digit_answers(guess), len(_DIGIT_ROLES))


def _check_number_as_wall(guess: Guess) -> None:
    numbers = [each for each in guess.inferred if guess.inferred[each] == "reward"]
    has_goal = "G" in map(str.upper, guess.picture.symbols)
    if guess.dialect.rewards == "all" and numbers and (numbers == ["1"] or has_goal):
        symbol = "1" if "1" in numbers else numbers[0]
        cause = (
            f"{symbol} could be a wall or a reward. "
            "For rewards, write . for the floor and give each number a sign, like +1."
        )
        guess.ask(symbol, cause, [{symbol: role} for role in ("wall", "hole", "goal")])


def _check_zero_as_wall(guess: Guess) -> None:
    picture, inferred = guess.picture, guess.inferred
    if (inferred.get("0"), inferred.get("1")) != ("floor", "wall") or min(picture.codes.shape) < 3:
        return
    zeros = picture.where("0")
    gaps = np.count_nonzero(~zeros) - np.count_nonzero(~zeros[1:-1, 1:-1])
    # A maze's outer wall may have a way in and a way out.
    is_maze = gaps <= 2 and picture.where("1")[1:-1, 1:-1].mean() > 0.5
    if gaps == 0 or (is_maze and picture.has_at_corners("0")):
        answers = [{"0": "wall", "1": "floor"}, {"0": "floor", "1": "wall"}]
        guess.ask("0", "0 runs around the border, so it may be the wall.", answers)
