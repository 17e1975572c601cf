"""A translation as JSON data. A version keeps its own network, so later changes to the translator leave it alone."""

from collections.abc import Mapping
from typing import Any

from networks.engine.storage import network_from_json, network_to_json
from networks.translation.corrections import parse_correction
from networks.translation.editor import CorrectionResult
from networks.translation.translator import Translation


def translation_to_json(translation: Translation) -> dict[str, Any]:
    return {
        "network": network_to_json(translation.network),
        "corrections": [_outcome_to_json(outcome) for outcome in translation.outcomes],
        "options": translation.options,
        "subjects": translation.subjects,
    }


def translation_from_json(data: Mapping[str, Any]) -> Translation:
    outcomes = tuple(map(_outcome_from_json, data["corrections"]))
    return Translation(network_from_json(data["network"]), outcomes, dict(data["options"]), dict(data["subjects"]))


def _outcome_to_json(outcome: CorrectionResult) -> dict[str, Any]:
    return {
        "correction": outcome.correction.model_dump(mode="json"),
        "problem": outcome.problem,
        "added_nodes": list(outcome.added_nodes),
        "added_arcs": [list(arc) for arc in outcome.added_arcs],
        "rewritten": list(outcome.rewritten),
        "touched": list(outcome.touched),
    }


def _outcome_from_json(data: Mapping[str, Any]) -> CorrectionResult:
    return CorrectionResult(
        parse_correction(data["correction"]),
        data["problem"],
        tuple(data["added_nodes"]),
        tuple((parent, child) for parent, child in data["added_arcs"]),
        tuple(data["rewritten"]),
        tuple(data["touched"]),
    )
