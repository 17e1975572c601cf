"""What the engineer's pages share: the draft, and the evidence in the address."""

from collections.abc import Callable
from functools import wraps
from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from networks.diagnostic_model import Model
from networks.engine.network import Network
from networks.services.drafts import draft_of
from networks.services.evidence import PARAMETER, evidence_query, finding_choices, finding_label, parse_finding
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
    """Of the record that a form was opened on. Without one, 0 matches none."""
    try:
        return int(request.POST.get("seen", ""))
    except ValueError:
        return 0


def evidence_in(request: HttpRequest, model: Model) -> dict[str, str]:
    """Raises InputError on a finding that the network lacks, or on findings that contradict each other."""
    evidence = dict(parse_finding(model.network, text) for text in request.GET.getlist(PARAMETER) if text)
    try:
        model.engine.beliefs(evidence, [])
    except ImpossibleEvidence as error:
        raise InputError(impossible_in_words(model.network, error)) from None
    return evidence


def impossible_in_words(network: Network, error: ImpossibleEvidence) -> str:
    findings = "; ".join(finding_label(network, *finding) for finding in error.answers.items())
    return f"The model holds this to be impossible: {findings}."


def usable_evidence(request: HttpRequest, model: Model) -> dict[str, str]:
    """For a whole page, which should open all the same: findings that cannot be used are named and left out."""
    try:
        return evidence_in(request, model)
    except InputError as error:
        messages.warning(request, f"{error} The evidence below leaves out what cannot be used.")
    evidence: dict[str, str] = {}
    for text in request.GET.getlist(PARAMETER):
        try:
            more = evidence | dict([parse_finding(model.network, text)])
            model.engine.beliefs(more, [])
            evidence = more
        except InputError:
            continue
    return evidence


def evidence_context(network: Network, evidence: dict[str, str], **kept: str) -> dict[str, Any]:
    """For networks/evidence.html. `kept` is the rest of the address, which a change of evidence leaves as it is."""
    kept = {name: value for name, value in kept.items() if value}
    findings = [
        {
            "value": f"{id_}={state}",
            "label": finding_label(network, id_, state),
            "without": evidence_query({other: given for other, given in evidence.items() if other != id_}),
        }
        for id_, state in evidence.items()
    ]
    choices = finding_choices([*network.variables.values(), *network.decisions.values()])
    return {
        "findings": findings,
        "finding_choices": choices,
        "evidence_query": evidence_query(evidence),
        "kept": kept,
        "kept_query": urlencode(kept),
    }
