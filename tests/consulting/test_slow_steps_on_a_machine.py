"""What must be on the page even while a worker has the step."""

from consultation.services import consultations
from tests.consulting.driving import Session
from workspace.services.budgeted_work import OverBudget

C20 = {"model": "c20", "fluid": "water"}


def too_slow(*_):
    raise OverBudget


def test_the_model_is_asked_first_even_if_the_start_is_slow(cast, chiller, monkeypatch):
    monkeypatch.setattr(consultations, "try_here", too_slow)
    session = Session.start(cast.end_user, chiller)
    assert [question.id for question in session.now.screen.questions] == ["model", "fluid"]
    assert session.do("notice", answers=C20).screen is None


def test_a_danger_stays_in_sight_during_a_slow_step(cast, chiller, monkeypatch):
    session = Session.start(cast.end_user, chiller)
    danger = session.answer(**C20, burnt="yes").danger
    monkeypatch.setattr(consultations, "try_here", too_slow)
    now = session.answer(dark="no")
    assert now.stage == "working"
    assert now.danger.id == danger.id
