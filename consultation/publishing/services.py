"""Settings, trials, publishing, rolling back and the audience."""

import secrets
from collections.abc import Mapping
from typing import Any

from django.db.models import Max

from acquisition.services.texts import clean_text
from consultation.control.guide import Guide
from consultation.control.settings import GuideSettings
from consultation.publishing.candidates import Candidate, candidate_of
from consultation.publishing.guides import live_guide, publication_of, published_guides
from consultation.publishing.limits import MAX_NOTE_LENGTH
from consultation.publishing.models import Publication, StoredGuide
from consultation.testing.limits import CASE_SECONDS_WHILE_PUBLISHING
from consultation.testing.regression import case_report, start_cases
from networks.services.drafts import make_version, required_draft, store_settings
from workspace.access import one, project_for
from workspace.changes import Batch, changing
from workspace.errors import Conflict, InputError
from workspace.models import Project, Role, User


def set_settings(actor: User, project: Project, given: Mapping[str, Any]) -> GuideSettings:
    """Of the next guide. They are refused unless a guide can be made of them and the draft."""
    project_for(actor, project.pk, Role.ENGINEER)
    settings = GuideSettings.parse(given)
    Guide.from_settings(required_draft(project).model, settings)
    with changing(actor, project, Role.ENGINEER, "Changed the guide's settings") as batch:
        store_settings(batch, settings.model_dump(mode="json", exclude_defaults=True))
    return settings


def trial_guide(actor: User, project: Project) -> StoredGuide:
    """An unpublished guide of the draft. Settings that name something deleted are passed over, as experts cannot
    mend them.
    """
    project_for(actor, project.pk, Role.EXPERT)
    guide = _unsaved_guide(actor, project, candidate_of(project, lenient=True))
    same = project.guides.filter(number=None, version=guide.version, settings_data=guide.settings_data).first()
    if same is None:
        guide.save()
    return same or guide


def publish(
    actor: User, project: Project, *, reviewed: str | None = None, note: str = "", despite_failures: bool = False
) -> StoredGuide:
    """Make the draft live. `reviewed` is the fingerprint of the candidate that the actor has looked at."""
    project_for(actor, project.pk, Role.ENGINEER)
    candidate = candidate_of(project)
    if reviewed not in (None, candidate.fingerprint):
        raise Conflict("The draft has changed since you looked at it, so nothing was published. Review it again.")
    if not despite_failures and (failed := _count_newly_failing(actor, project, candidate)):
        cases = "1 saved case" if failed == 1 else f"{failed} saved cases"
        raise InputError(f"{cases} would now fail. Mend the model, or say so here.", field="despite_failures")
    guide = _unsaved_guide(actor, project, candidate)
    guide.note = clean_text(note, "note", MAX_NOTE_LENGTH)
    with changing(actor, project, Role.ENGINEER, undoable=False) as batch:
        if live_guide(project) != candidate.live:
            raise Conflict("Another version has just gone live, so nothing was published. Review the draft again.")
        if candidate.is_live:
            raise InputError(f"{candidate.live} is live, and the draft does not differ from it.")
        guide.number = (project.guides.aggregate(last=Max("number"))["last"] or 0) + 1
        guide.save()
        batch.summary = f"Published version {guide.number}"
        _go_live(batch, guide)
    return guide


def make_live(actor: User, project: Project, number: int) -> StoredGuide:
    """Roll back, or forward again. Consultations under way keep the guide that they began with."""
    with changing(actor, project, Role.ENGINEER, f"Made version {number} live again", undoable=False) as batch:
        guide = one(published_guides(project), number=number)
        _go_live(batch, guide)
    return guide


def set_public(actor: User, project: Project, public: bool) -> Publication:
    """Each time that the link is switched on it is a new one, so switching it off shuts out whoever had it."""
    summary = "Made the guide public by link" if public else "Made the guide private"
    with changing(actor, project, Role.OWNER, summary, undoable=False) as batch:
        if (publication := publication_of(project)) is None:
            raise InputError("Publish a guide first.")
        if public != bool(publication.token):
            batch.update(publication, token=secrets.token_urlsafe(24) if public else "")
    return publication


def _count_newly_failing(actor: User, project: Project, candidate: Candidate) -> int:
    report = case_report(project, candidate, CASE_SECONDS_WHILE_PUBLISHING)
    if not report.complete:
        start_cases(actor, project, candidate)
        raise Conflict("The saved cases are still running, so nothing was published. Try again when they are done.")
    return len(report.newly_failing)


def _unsaved_guide(actor: User, project: Project, candidate: Candidate) -> StoredGuide:
    version = make_version(actor, project, candidate.draft)
    return StoredGuide(
        project=project,
        version=version,
        digest=version.digest,
        settings_data=candidate.settings_data,
        purpose=candidate.purpose,
        author=actor,
    )


def _go_live(batch: Batch, guide: StoredGuide) -> None:
    if publication := publication_of(batch.project):
        batch.update(publication, live_id=guide.pk)
    else:
        batch.create(Publication(live=guide))
