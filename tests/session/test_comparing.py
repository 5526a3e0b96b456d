import threading

from tests.session.helpers import map_of
from tests.terminals import PATIENCE
from tui_rl.comparing.plan import plan_comparison
from tui_rl.session.comparing import ComparisonJob


def finished_job(lists, stops=False, **settings):
    finished = threading.Event()
    job = ComparisonJob(plan_comparison(map_of(**settings), lists, 2), finished.set)
    if stops:
        job.stop()
    assert finished.wait(PATIENCE)
    assert not job.is_running
    return job


def test_every_combination_runs_and_a_useless_list_is_noted():
    job = finished_job({"lambda": "0.1,0.5"}, episodes=10)
    assert (job.comparison.done, job.error) == (4, "")
    assert "lambda" in job.notes


def test_a_combination_that_cannot_work_is_named():
    assert "no bound" in finished_job({"step-reward": "-1,1"}, gamma=1).error


def test_an_endless_comparison_can_be_stopped():
    assert finished_job({"alpha": "0.1,0.5"}, stops=True, steps=10**15).comparison.done == 0
