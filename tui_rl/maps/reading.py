"""Text in any dialect to a map, or to a refusal with advice."""

from functools import partial

from tui_rl.maps.dialects.advice import advised, misplaced_hint
from tui_rl.maps.dialects.document import AmbiguityError, parse_document
from tui_rl.maps.dialects.layouts import read_layout
from tui_rl.maps.dialects.legends import legend_text
from tui_rl.maps.dialects.reward_matrix import digits_hint
from tui_rl.maps.model import Map
from tui_rl.maps.native import MisplacedError, with_header
from tui_rl.maps.symbols import Legend
from tui_rl.settings.choices import Choices, parse_choices
from tui_rl.support.errors import InputError

NO_CHOICES: Choices = frozendict()


def read_map(text: str, name: str = "map", choices: Choices = NO_CHOICES) -> Map:
    """The map in `text`, in any dialect. `choices` beat the file's own settings."""
    read = partial(read_with, text, name, choices)
    try:
        document = parse_document(text, name, choices)
        map = read_layout(document)
        return with_header(map, document.header, choices, text).noting_dots()
    except AmbiguityError as error:
        cause = advised(error, read, len(text)) + digits_hint(text, choices)
        raise InputError(cause, error.place) from None
    except MisplacedError as error:
        hint = misplaced_hint(map, read)
        cause = f"{error.cause.removesuffix('.')}. {hint}" if hint else error.cause
        raise InputError(cause, error.place) from None


def read_with(text: str, name: str, choices: Choices, legend: Legend) -> Map:
    """The map as the flag for `legend` would read it, with no advice in a refusal."""
    choices = {**choices, **parse_choices({"legend": legend_text(legend)})}
    document = parse_document(text, name, choices)
    return with_header(read_layout(document), document.header, choices, text).noting_dots()
