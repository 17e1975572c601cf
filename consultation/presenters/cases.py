"""Saved cases and their results, as pages show them."""

from typing import Any

from acquisition.knowledge.schema import YES
from consultation.limits import CASE_SECONDS_ON_A_PAGE
from consultation.services import case_runs
from consultation.services.next_guide import NextGuide
from networks.diagnostic_model import Model
from networks.services.evidence import answer_labels, evidence_query, finding_label, fitting_answers, parse_finding
from networks.services.former_names import former_names
from workspace.errors import InputError
from workspace.models import Project


def cause_label(model: Model, cause: str) -> str:
    if cause in model.network.variables:
        return model.labels[cause]
    try:
        return finding_label(model.network, *parse_finding(model.network, cause))
    except InputError:
        return f"{cause} (deleted)"


def case_context(project: Project, candidate: NextGuide) -> dict[str, Any]:
    """For consultation/cases/running.html, and the report if there is one."""
    report = case_runs.case_report(project, candidate, CASE_SECONDS_ON_A_PAGE)
    return {"report": report, "case_job": None if report.complete else case_runs.case_job(project, candidate)}


def shown_row(row: case_runs.CaseComparison, model: Model) -> dict[str, Any]:
    answers = row.case.answers
    usable = fitting_answers(model, answers)
    problem = {model.analysis.hierarchy.root: YES} if model.analysis else {}
    gone = {*answers, *(cause.partition("=")[0] for cause in row.case.causes)} - model.network.variables.keys()
    names = former_names(Project(pk=row.case.project_id), gone)
    deleted = {id_: f"{name} (deleted)" for id_, name in names.items()}
    return {
        "row": row,
        "answers": [deleted.get(id_, label) for id_, label in answer_labels(model, answers).items()],
        "expected": [deleted.get(cause) or cause_label(model, cause) for cause in row.case.causes],
        "query": evidence_query({**problem, **usable}),
    }
