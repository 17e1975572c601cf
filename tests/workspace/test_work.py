import threading

import pytest

from tests.fixtures.jobs import wait_until
from workspace.errors import InputError, TooLarge
from workspace.interruption import checkpoint
from workspace.services.budgeted_work import OverBudget, time_limit, try_here

PATIENT = 600


def test_quick_work_gives_its_result_or_its_error():
    def refuse(monitor):
        raise InputError("No")

    assert try_here("ann", lambda monitor: 7, PATIENT) == 7
    with pytest.raises(InputError):
        try_here("ann", refuse, PATIENT)


def test_work_that_cannot_be_interrupted_holds_up_neither_its_request_nor_anyone_else():
    release = threading.Event()
    reached = []

    def stuck(monitor):
        release.wait()
        reached.append("the checkpoint")
        checkpoint()
        reached.append("beyond it")

    def is_free():
        try:
            return try_here("visitor", lambda monitor: True, PATIENT)
        except OverBudget:
            return False

    with pytest.raises(OverBudget):
        try_here("visitor", stuck, 0.01)
    assert not is_free()
    assert try_here("someone else", lambda monitor: 7, PATIENT) == 7
    release.set()
    wait_until(is_free)
    assert reached == ["the checkpoint"]


@pytest.mark.parametrize(("cancelled", "seconds"), [(True, PATIENT), (False, 0)])
def test_a_task_stops_when_it_is_cancelled_or_out_of_time(cancelled, seconds):
    with pytest.raises(TooLarge, match="Too slow"), time_limit(lambda fraction: cancelled, seconds, "Too slow"):
        checkpoint()
    checkpoint()
