import pytest

from acquisition.knowledge.slots import Slot
from consultation.services import learning, lessons
from consultation.services.guide_settings import set_settings
from consultation.services.publishing import publish
from networks.services.drafts import draft_of
from tests.engineering.outcomes import TRUE_RATE, record_outcomes
from tests.fixtures.jobs import run_jobs
from workspace.errors import Forbidden, InputError
from workspace.services.undo import undo

SEAL = "base:seal"


@pytest.fixture
def learn(cast, pump, transactional_db):
    publish(cast.engineer, pump)
    record_outcomes(cast.end_user, pump, 100)

    def run():
        job = learning.start_learning(cast.engineer, pump)
        run_jobs()
        job.refresh_from_db()
        return job

    return run


def seal_rate(project):
    return draft_of(project).model.numbers[Slot.parse(SEAL)].value


def open_slots(project, job):
    return {proposal["slot"] for proposal in lessons.open_proposals(project, job)}


def test_an_accepted_rate_moves_towards_the_truth_and_counts_once(cast, pump, learn):
    job = learn()
    assert seal_rate(pump) == 0.02
    with pytest.raises(Forbidden):
        lessons.decide(cast.expert, pump, job, [SEAL], accept=True)
    lessons.decide(cast.engineer, pump, job, [SEAL], accept=True)
    assert seal_rate(pump) == pytest.approx(TRUE_RATE, rel=0.25)
    again = learn()
    assert again != job
    assert again.result == job.result
    assert SEAL not in open_slots(pump, again)


def test_a_rejection_changes_nothing_and_can_be_undone(cast, pump, learn):
    job = learn()
    lessons.decide(cast.engineer, pump, job, [SEAL], accept=False)
    assert seal_rate(pump) == 0.02
    assert SEAL not in open_slots(pump, job)
    undo(cast.engineer, pump, pump.revision)
    assert SEAL in open_slots(pump, job)


def test_an_imported_network_has_nothing_to_learn(cast, switchboard):
    with pytest.raises(InputError, match="imported network"):
        learning.start_learning(cast.engineer, switchboard)


def test_outcomes_of_a_guide_with_a_hypothesis_are_not_learnt_from(cast, pump):
    set_settings(cast.engineer, pump, {"hypothesis": ["seal", "yes"]})
    publish(cast.engineer, pump)
    record_outcomes(cast.end_user, pump, 2)
    assert not learning.telling_outcomes(pump)
