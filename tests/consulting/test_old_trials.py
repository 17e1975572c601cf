import json
from datetime import timedelta

import pytest
from django.utils import timezone

from acquisition.services import causes
from consultation.models import Consultation
from consultation.services.consultations import start, start_trial
from consultation.services.guides import live_guide
from consultation.services.old_trials import forget_old_trials
from consultation.services.publishing import publish
from networks.limits import UNUSED_VERSION_LIFE
from networks.models import Version
from networks.services.drafts import draft_of, make_version
from workspace.models import Job


@pytest.fixture
def a_long_time_passes(monkeypatch):
    def passes():
        later = timezone.now() + UNUSED_VERSION_LIFE + timedelta(hours=1)
        monkeypatch.setattr(timezone, "now", lambda: later)

    return passes


def edit_and_try(cast, project, name):
    causes.edit_cause(cast.expert, project, "seal", name=name)
    return start_trial(cast.expert, project)


def is_stored(consultation):
    return Consultation.objects.filter(pk=consultation.pk).exists()


def test_a_version_is_stored_in_a_fraction_of_its_text(cast, pump):
    stored = Version.objects.get(pk=make_version(cast.engineer, pump).pk)
    assert json.loads(stored.text) == draft_of(pump).model.to_json()
    assert len(stored.compressed) < len(stored.text) / 2


def test_an_old_trial_goes_with_its_guide_and_version(cast, pump, a_long_time_passes):
    live = live_guide(pump)
    trial = edit_and_try(cast, pump, "Torn seal")
    forget_old_trials()
    assert is_stored(trial)
    a_long_time_passes()
    forget_old_trials()
    assert not is_stored(trial)
    assert list(pump.guides.all()) == [live] and list(pump.versions.all()) == [live.version]


def test_published_guides_and_their_consultations_stay(cast, pump, a_long_time_passes):
    consultation = start(cast.end_user, pump)
    trial = edit_and_try(cast, pump, "Torn seal")
    publish(cast.engineer, pump)
    a_long_time_passes()
    forget_old_trials()
    assert is_stored(consultation) and not is_stored(trial)
    assert sorted(guide.number for guide in pump.guides.all()) == [1, 2] and pump.versions.count() == 2


def test_a_trial_that_goes_on_and_a_draft_that_is_tried_again_stay(cast, pump, a_long_time_passes):
    going_on = edit_and_try(cast, pump, "Torn seal")
    tried_again = edit_and_try(cast, pump, "Split seal")
    a_long_time_passes()
    Consultation.objects.filter(pk=going_on.pk).update(updated=timezone.now())
    make_version(cast.expert, pump)
    forget_old_trials()
    assert is_stored(going_on) and is_stored(tried_again)


def test_a_version_kept_on_request_stays_even_if_it_is_tried_too(cast, pump, a_long_time_passes):
    edit_and_try(cast, pump, "Torn seal")
    version = make_version(cast.engineer, pump, keep=True)
    start_trial(cast.expert, pump)
    a_long_time_passes()
    forget_old_trials()
    assert version in pump.versions.all()


def test_a_version_waits_for_its_projects_jobs(cast, pump, a_long_time_passes):
    trial = edit_and_try(cast, pump, "Torn seal")
    job = Job.objects.create(project=pump, role=1, arguments={"digest": trial.guide_digest})
    a_long_time_passes()
    forget_old_trials()
    assert is_stored(trial)
    job.delete()
    forget_old_trials()
    assert not is_stored(trial)
