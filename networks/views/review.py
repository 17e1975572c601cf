"""The network drawn, the same as a table, and one node's details."""

from itertools import groupby
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from acquisition.services.comments import add_comment
from networks.diagnostic_model import Model
from networks.engine.network import Utility
from networks.forms.questions import QuestionForm
from networks.limits import MAX_SHOWN_FINDINGS, MAX_SHOWN_SUBJECTS, ROWS_A_PAGE
from networks.presenters import node_details
from networks.presenters.graph import KIND_NAMES, Figures, described_nodes, figures_under, kind_of
from networks.presenters.origins import Sources
from networks.services.drafts import DraftModel
from networks.services.evidence import evidence_query, state_labels
from networks.translation.nodes import Node, label_of, nodes_of
from networks.views.common import draft_view, evidence_context, evidence_in, usable_evidence
from workspace.models import Project
from workspace.services.access import SignedInRequest
from workspace.views.common import errors_on, is_fragment, posted

_FINDING_TITLES = {
    "stale_correction": "Corrections that no longer apply",
    "cycle": "Cycles that were broken",
    "impossible": "Causes that cannot occur",
    "look_alike": "Causes that look alike",
    "idle_question": "Questions that never matter",
    "inference_cost": "Cost of inference",
}


@require_safe
@draft_view("Network")
def graph(request: SignedInRequest, project: Project, draft: DraftModel) -> HttpResponse:
    model = draft.model
    evidence = usable_evidence(request, model)
    nodes = described_nodes(model)
    kinds = {node["kind"] for node in nodes}
    context = {
        "project": project,
        "draft": draft,
        "data": {"key": draft.source.key, "nodes": nodes, "evidence": list(evidence.items())},
        "evidence_query": evidence_query(evidence),
        "legend": {kind: name for kind, name in KIND_NAMES.items() if kind in kinds},
        "groups": _finding_groups(model),
        "file_warnings": getattr(draft.source.origin, "warnings", ()),
    }
    return render(request, "networks/graph.html", context)


def _finding_groups(model: Model) -> list[dict[str, Any]]:
    groups = []
    for kind, group in groupby(model.findings, lambda finding: finding.kind):
        found = list(group)
        shown = [
            {
                "message": each.message,
                "subjects": [(id_, model.labels[id_]) for id_ in each.subjects[:MAX_SHOWN_SUBJECTS]],
            }
            for each in found[:MAX_SHOWN_FINDINGS]
        ]
        groups.append({"kind": kind, "title": _FINDING_TITLES[kind], "count": len(found), "findings": shown})
    return groups


@require_safe
@draft_view("Network")
def beliefs(request: SignedInRequest, project: Project, draft: DraftModel) -> HttpResponse:
    network = draft.model.network
    ids = [*network.variables, *(network.decisions if "decisions" in request.GET else ())]
    figures, exact = figures_under(draft.model, evidence_in(request, draft.model), ids)
    return JsonResponse({"key": draft.source.key, "figures": figures, "exact": exact})


@require_safe
@draft_view("Network")
def table(request: SignedInRequest, project: Project, draft: DraftModel) -> HttpResponse:
    model = draft.model
    sources = Sources(draft)
    evidence = usable_evidence(request, model)
    words = request.GET.get("q", "").casefold().split()
    kind = request.GET.get("kind", "")
    matching = [
        node
        for node in nodes_of(model.network).values()
        if kind in ("", kind_of(node)) and all(word in f"{node.label} {node.id}".casefold() for word in words)
    ]
    page = Paginator(matching, ROWS_A_PAGE).get_page(request.GET.get("page"))
    figures, exact = figures_under(model, evidence, [node.id for node in page])
    rows = [
        {
            "id": node.id,
            "label": label_of(node),
            "kind": KIND_NAMES[kind_of(node)],
            "parents": [model.labels[parent] for parent in node.parents],
            "states": _states(node, figures, evidence),
            "origin": sources.origin(model.origins.of_node(node.id)),
            "guessed": sum(model.numbers[slot].guessed for slot in model.origins.of_numbers(node.id).slots)
            + sum((parent, node.id) in model.guessed_arcs for parent in node.parents),
        }
        for node in page
    ]
    context = {"project": project, "page": page, "rows": rows, "kinds": KIND_NAMES, "exact": exact}
    kept = {name: request.GET.get(name, "") for name in ("q", "kind", "page")}
    return render(request, "networks/table.html", context | evidence_context(model.network, evidence, **kept))


def _states(node: Node, figures: Figures, evidence: dict[str, str]) -> list[dict[str, Any]]:
    if isinstance(node, Utility):
        return []
    shown = figures.get(node.id) or [(0, "")] * len(node.states)
    return [
        {"id": state, "label": label, "width": 100 * share, "figure": figure, "set": evidence.get(node.id) == state}
        for (state, label), (share, figure) in zip(state_labels(node).items(), shown, strict=True)
    ]


@require_http_methods(["GET", "POST"])
@draft_view("Network")
def node(request: SignedInRequest, project: Project, draft: DraftModel) -> HttpResponse:
    """The panel beside the drawing, or a page of its own. Posting sends a question to the experts."""
    model = draft.model
    sources = Sources(draft)
    shown = node_details.node_in(model.network, request.GET.get("id", ""))
    places = node_details.question_places(model, shown)
    form = QuestionForm(places, posted(request))
    sent = False
    if form.is_valid():
        with errors_on(form):
            add_comment(request.user, project, *form.thread, form.cleaned_data["text"])
            form = QuestionForm(places)
            sent = True
    if sent and not is_fragment(request):
        messages.success(request, "Your question is waiting for the experts.")
        return redirect(reverse("networks:node", args=[project.pk], query={"id": shown.id}))
    evidence = usable_evidence(request, model)
    origin = model.origins.of_node(shown.id)
    into, out_of = node_details.arc_ends(model.network, shown)
    context = {
        "project": project,
        "node": shown,
        "label": label_of(shown),
        "kind": kind_of(shown),
        "kind_name": KIND_NAMES[kind_of(shown)],
        "has_branch": bool(model.analysis and model.analysis.hierarchy.children.get(shown.id)),
        "states": _states(shown, figures_under(model, evidence, [shown.id])[0], evidence),
        "origin": sources.origin(origin),
        "numbers": [sources.number(slot) for slot in origin.slots],
        "table": node_details.own_numbers(model, shown),
        "table_origin": sources.origin(model.origins.of_numbers(shown.id)),
        "sides": [
            (title, len(ends), node_details.shown_arcs(model, sources, shown, ends))
            for title, ends in (("Depends on", into), ("Influences", out_of))
        ],
        "form": form if places else None,
        "sent": sent,
        "evidence_query": evidence_query(evidence),
        "panel": is_fragment(request),
    }
    return render(request, "networks/details.html" if is_fragment(request) else "networks/node.html", context)
