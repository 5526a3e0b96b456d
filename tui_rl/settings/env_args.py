"""The arguments for `gymnasium.make`, as they are typed: `KEY=VALUE`. Nothing is evaluated."""

import ast
import warnings
from collections.abc import Iterable
from typing import Any

from tui_rl.support.errors import InputError
from tui_rl.support.text import shortened

WORDS = {"true": True, "false": False, "none": None, "null": None}


def parse_env_args(typed: Iterable[str]) -> dict[str, Any]:
    """Of two values for one key, the later counts."""
    arguments = {}
    for pair in typed:
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not (equals and key.isidentifier()):
            raise InputError(
                f"env-arg is {shortened(pair, 60)!r}, but it must be KEY=VALUE, "
                "such as is_slippery=False"
            )
        arguments[key] = _literal(value)
    return arguments


def _literal(text: str) -> Any:
    """As Python or JSON writes it. Anything else is text."""
    try:
        with warnings.catch_warnings(record=True):
            return ast.literal_eval(_Words().visit(ast.parse(text, mode="eval")))
    except SyntaxError, ValueError, TypeError, RecursionError, MemoryError:
        return text


class _Words(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.expr:
        word = node.id.lower()
        return ast.Constant(WORDS[word]) if word in WORDS else node
