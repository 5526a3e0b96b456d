import pytest

from tui_rl import InputError
from tui_rl.settings.env_args import parse_env_args


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("False", False),
        ("false", False),
        ("TRUE", True),
        ("null", None),
        ("0.5", 0.5),
        ("-3", -3),
        ('["SF","HG"]', ["SF", "HG"]),
        ("(1, -1, 0)", (1, -1, 0)),
        ('{"a": true}', {"a": True}),
        ("'7'", "7"),
        ("8x8", "8x8"),
        ("a=b", "a=b"),
        ("", ""),
        ("2*3", "2*3"),
        ("print(1)", "print(1)"),
        ("{[]: 1}", "{[]: 1}"),
    ],
)
def test_a_value_is_a_literal_or_else_text(text, value):
    found = parse_env_args([f"key={text}"])["key"]
    assert (found, type(found)) == (value, type(value))


@pytest.mark.parametrize("pair", ["is_slippery", "=1", "is-slippery=False"])
def test_a_pair_needs_a_key_and_a_value(pair):
    with pytest.raises(InputError, match="must be KEY=VALUE"):
        parse_env_args([pair])
