from tests.helpers import drawn, new_run
from tui_rl.session.training import _looked_at


def test_no_entry_is_marked_once_planning_has_moved_the_one_that_was_looked_at():
    run = new_run(drawn("S..G"), algorithm="dyna-q")
    run.advance(1)
    update = run.last_update
    run.q[update.next_state] = [update.ahead - 3, update.ahead, update.ahead - 1, update.ahead - 4]
    assert _looked_at(run, update) == [1]
    run.q[update.next_state, 1] -= 2
    assert not _looked_at(run, update)
