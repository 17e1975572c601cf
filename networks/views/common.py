"""What the engineer's pages share: the draft, and the evidence in the address."""

from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from networks.diagnostic_model import Model
from networks.services.drafts import draft_of
from networks.services.evidence import (
    PARAMETER,
    Evidence,
    answer_labels,
    answer_text,
    evidence_query,
    finding_choices,
    finding_label,
    numbers_last,
    parse_answer,
    readings_of,
    states_in,
)
from workspace.errors import ImpossibleEvidence, InputError
from workspace.models import Project, Role
from workspace.services.access import View, project_view
from workspace.views.common import is_fragment


def draft_view(title: str) -> Callable[[View], View]:
    """An engineer's view that also takes the draft. Without one, the page says what to do first."""

    def decorate(view: View) -> View:
        @project_view(Role.ENGINEER)
        @wraps(view)
        def with_draft(request: HttpRequest, project: Project, **arguments: Any) -> HttpResponseBase:
            draft = draft_of(project)
            if draft:
                return view(request, project, draft, **arguments)
            if is_fragment(request):
                raise InputError("This project has no network any more.")
            return render(request, "networks/no_draft.html", {"project": project, "title": title})

        return with_draft

    return decorate


def seen_revision(request: HttpRequest) -> int:
    """The revision of the record that the form was opened on. If it is missing, 0, which matches no record."""
    try:
        return int(request.POST.get("seen", ""))
    except ValueError:
        return 0


def evidence_in(request: HttpRequest, model: Model) -> Evidence:
    """Raises InputError on a finding that the network lacks, or on findings that contradict each other."""
    evidence = dict(parse_answer(model, text) for text in _findings_in(request))
    _check_possible(model, evidence)
    return evidence


def _findings_in(request: HttpRequest) -> list[str]:
    """A form for a reading sends the reading and its number apart."""
    findings = [text for text in request.GET.getlist(PARAMETER) if text]
    if request.GET.get("reading"):
        findings.append(f"{request.GET['reading']}={request.GET.get('number', '')}")
    return findings


def _check_possible(model: Model, evidence: Evidence) -> None:
    try:
        model.engine.beliefs(states_in(model, evidence), [])
    except ImpossibleEvidence as error:
        findings = "; ".join(finding_label(model.gates, *finding) for finding in error.answers.items())
        raise InputError(f"The model holds this to be impossible: {findings}.") from None


def usable_evidence(request: HttpRequest, model: Model) -> Evidence:
    """For a whole page, which should open all the same: findings that cannot be used are named and left out."""
    try:
        return evidence_in(request, model)
    except InputError as error:
        messages.warning(request, f"{error} The evidence below leaves out what cannot be used.")
    given: dict[str, str | float] = {}
    for text in _findings_in(request):
        with suppress(InputError):
            given.update([parse_answer(model, text)])
    evidence: dict[str, str | float] = {}
    for id_, answer in numbers_last(model, given):
        with suppress(InputError):
            _check_possible(model, evidence | {id_: answer})
            evidence[id_] = answer
    return evidence


def evidence_context(model: Model, evidence: Evidence, **kept: str) -> dict[str, Any]:
    """For networks/evidence.html. `kept` is the rest of the address, which a change of evidence leaves as it is."""
    kept = {name: value for name, value in kept.items() if value}
    labels = answer_labels(model, evidence)
    findings = [
        {
            "value": f"{id_}={answer_text(answer)}",
            "label": labels[id_],
            "without": evidence_query({other: given for other, given in evidence.items() if other != id_}),
        }
        for id_, answer in evidence.items()
    ]
    return {
        "findings": findings,
        "finding_choices": finding_choices([*model.gates.variables.values(), *model.gates.decisions.values()]),
        "readings": sorted(readings_of(model).values(), key=lambda reading: reading.name.casefold()),
        "evidence_query": evidence_query(evidence),
        "kept": kept,
        "kept_query": urlencode(kept),
    }
