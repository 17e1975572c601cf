from datetime import timedelta

import pytest
from django.utils import timezone

from acquisition.models import ProposedRow
from consultation.consulting import services
from consultation.consulting.access import Visitor
from consultation.consulting.insights import insights_of
from consultation.consulting.models import Consultation
from consultation.consulting.outcomes import recorded_outcomes
from tests.consulting.driving import Session
from workspace.errors import InputError


def test_an_outcome_reaches_the_engineer_as_a_case(pump, session):
    session.do("notice", answers={"rattle": "yes"})
    session.run(puddle=None)
    session.do("outcome", causes=("bearing",))
    case = recorded_outcomes(pump).get()
    assert (case.causes, case.volunteered, case.right) == (["bearing"], ["rattle"], True)
    assert case.answers["rattle"] == "yes" and "puddle" not in case.answers


def test_none_of_these_reaches_the_experts_until_it_is_corrected(pump, session):
    session.run(puddle="yes")
    session.do("outcome", description="A cracked casing")
    row = ProposedRow.objects.get()
    assert (row.description, row.findings, row.heading) == ("A cracked casing", ["puddle"], "wet_end")
    assert recorded_outcomes(pump).get().right is False
    session.do("outcome", causes=("seal",))
    assert recorded_outcomes(pump).get().right and not ProposedRow.objects.exists()


def test_something_not_listed_is_right_when_it_was_none_of_these(pump, session):
    session.run()
    session.do("outcome", description="A broken coupling")
    assert recorded_outcomes(pump).get().right


@pytest.mark.parametrize(("causes", "right"), [(("M=true",), False), ((), True)])
def test_an_outcome_on_one_hypothesis(cast, cardiac, causes, right):
    session = Session.start(cast.end_user, cardiac)
    session.answer(P="false", F="true")
    session.do("outcome", causes=causes)
    assert recorded_outcomes(cardiac).get().right is right


def test_insights_count_causes_giving_up_and_being_right_but_no_trial(cast, pump, django_assert_num_queries):
    for actual in ("seal", "seal", "valve"):
        (session := Session.start(cast.end_user, pump)).run(puddle="yes")
        session.do("outcome", causes=(actual,))
    (left := Session.start(cast.end_user, pump)).do("ask")
    Consultation.objects.filter(token=left.token).update(updated=timezone.now() - timedelta(days=40))
    Session.start(cast.end_user, pump).do("ask")
    (trial := Session(Visitor(cast.expert), services.start_trial(cast.expert, pump))).run(puddle="yes")
    with pytest.raises(InputError):
        trial.do("outcome", causes=("seal",))

    with django_assert_num_queries(3):
        found = insights_of(cast.owner, pump)
    counts = {
        name: {each.label: each.count for each in getattr(found, name)}
        for name in ("endings", "confirmed", "actual", "given_up")
    }
    assert counts == {
        "endings": {"Confirmed": 3, "Left unfinished": 1, "Under way": 1},
        "confirmed": {"Worn seal": 3},
        "actual": {"Worn seal": 2, "Closed valve": 1},
        "given_up": {left.now.question.text: 1},
    }
    assert (found.right.count, found.right.total) == (2, 3)
    assert insights_of(cast.owner, pump, days=30).total == 4
