"""The table of a simulation's result, with a column for each run."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from frontend.figures import percent


@dataclass(frozen=True)
class SimulationRun:
    name: str
    style: str  # the class of its lines in a chart
    result: Mapping[str, Any]  # a `RuleResult`; one that an earlier release stored lacks some figures


def runs_of(evaluation: Mapping[str, Any]) -> list[SimulationRun]:
    """The run with gaps stands beside the first rule, under which it ran."""
    runs = [SimulationRun(rule["rule"].capitalize(), rule["rule"], rule) for rule in evaluation["rules"]]
    if evaluation.get("with_gaps"):
        name = f"With {evaluation['gaps'] * 100:g}% gaps"
        runs.insert(1, SimulationRun(name, "gaps", evaluation["with_gaps"]))
    return runs


def figures_of(runs: Sequence[SimulationRun], cost_unit: str) -> list[tuple[str, list[str]]]:
    """Rows of a name and a figure for each run. A row that no run has a figure for is left out."""

    def cost(amount: float) -> str:
        return f"{amount:,.1f} {cost_unit}".strip()

    rows: list[tuple[str, str, Callable[[Any], str]]] = [
        ("Right", "accuracy", percent),
        ("Ended confirmed", "confirmed", percent),
        ("Confirmations that were wrong", "wrong_confirmations", percent),
        ("Belief above the real accuracy", "overconfidence", _points),
        ("Cases of an unlisted fault", "unlisted_cases", "{:,}".format),
        ("Of those, a listed one was confirmed", "unlisted_confirmed", percent),
        ("Fixed by following the advice", "fixed", percent),
        ("Escalated", "escalated", percent),
        ("Questions, mean", "mean_questions", "{:.1f}".format),
        ("Questions, median", "median_questions", "{:g}".format),
        ("Questions, nine in ten within", "p90_questions", "{:g}".format),
        ("Mean cost of asking", "mean_cost", cost),
        ("Mean cost with repairs, before any escalation", "cost_with_repairs", cost),
        ("Cut off unfinished", "cut_off", percent),
    ]
    figures = []
    for name, key, written in rows:
        values = [run.result.get(key) for run in runs]
        if any(value is not None for value in values):
            figures.append((name, ["–" if value is None else written(value) for value in values]))
    return figures


def _points(difference: float) -> str:
    return f"{difference * 100:+.1f} points".replace("-", "−")
