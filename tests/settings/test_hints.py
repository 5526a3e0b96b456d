import pytest

from tui_rl import InputError
from tui_rl.cli import commands


@pytest.mark.parametrize(
    ("command", "flag", "hint"),
    [
        ("plan", "--iterations", "Did you mean --sweeps?"),
        ("train", "--iterations", "a learner trains for --episodes."),
        ("solve", "--discount", "Did you mean --gamma?"),
        ("open", "--noise", "Did you mean --slip?"),
        ("solve", "--livingReward", "Did you mean --step-reward?"),
        ("compare", "--learning-rate", "Did you mean --alpha?"),
    ],
)
def test_the_word_of_a_course_is_refused_with_ours(command, flag, hint):
    with pytest.raises(InputError) as caught:
        commands.main([command, "racecar", flag, "1"], standalone_mode=False)
    assert str(caught.value).endswith(hint)
