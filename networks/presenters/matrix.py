"""The network as a matrix: a row for each cause, a column for each observation, and an arc's strength in each cell."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from networks.diagnostic_model import Model
from networks.engine.network import Gate, Variable
from networks.limits import MATRIX_ROWS_A_PAGE, MAX_READABLE_ARCS
from networks.presenters.row_order import similar_together
from workspace.caches import kept_with_argument


@dataclass(frozen=True)
class MatrixArc:
    """An arc, and its cell. The cause has the row, so the arc of a background item runs from column to row."""

    parent: str
    child: str
    row: str
    column: str


@dataclass(frozen=True)
class Matrix:
    rows: list[str]  # in the order that shows blocks
    arcs: dict[str, list[MatrixArc]]  # by row
    strengths: dict[str, dict[str, float]]  # by row, then by column


@kept_with_argument
def matrix_of(model: Model) -> Matrix:
    arcs: dict[str, list[MatrixArc]] = {}
    strengths: dict[str, dict[str, float]] = {}
    for arc in _arcs(model):
        arcs.setdefault(arc.row, []).append(arc)
        strengths.setdefault(arc.row, {})[arc.column] = _strength(model.gates.variables[arc.child], arc.parent)
    rows: list[str] = []
    for group in _row_groups(model, set(arcs)):
        rows += similar_together(group, strengths)
    return Matrix(rows, arcs, strengths)


@kept_with_argument
def reads_better_as_matrix(model: Model) -> bool:
    """Whether the network is mostly arcs of causes, and has more of them than the eye can follow.

    A hierarchy that is too long for one page of the matrix stays with the graph, which folds it. That does not help
    if the causes directly under one heading already have too many arcs.
    """
    causes = _causes(model)
    arcs = _arcs(model)
    flat = [arc for arc in arcs if arc.row in causes]
    headings = model.analysis.hierarchy.parent if model.analysis else {}
    under_heading = Counter(headings.get(arc.row) for arc in flat)
    if len(flat) <= MAX_READABLE_ARCS or len(flat) < 0.75 * len(arcs):
        return False
    return len(causes) <= MATRIX_ROWS_A_PAGE or max(under_heading.values()) > MAX_READABLE_ARCS


def _causes(model: Model) -> set[str]:
    diagnoses = {id_ for id_, variable in model.gates.variables.items() if variable.kind == "diagnosis"}
    return diagnoses.union(model.analysis.causes if model.analysis else ())


def _arcs(model: Model) -> list[MatrixArc]:
    """Every arc between chance variables, except those from a cause to its heading."""
    variables = model.gates.variables
    causes = _causes(model)
    headings = model.analysis.hierarchy.parent if model.analysis else {}
    arcs = []
    for child, variable in variables.items():
        for parent in variable.parents:
            if parent not in variables or headings.get(parent) == child:
                continue
            if child in causes and parent not in causes:
                arcs.append(MatrixArc(parent, child, row=child, column=parent))
            else:
                arcs.append(MatrixArc(parent, child, row=parent, column=child))
    return arcs


def _strength(child: Variable, parent: str) -> float:
    """The most that the parent's state changes the chance of one of the child's states.

    In a gate that is the link's strength. In a table it is averaged over the states of the other parents.
    """
    axis = child.parents.index(parent)
    if isinstance(child.distribution, Gate):
        return float(np.ptp(child.distribution.effects[axis], axis=0).max())
    return float(np.ptp(child.distribution.probabilities, axis=axis).max(axis=-1).mean())


def _row_groups(model: Model, with_arcs: set[str]) -> list[list[str]]:
    """The rows that stay together: each heading that has arcs, the leaves under each heading, and then the rest."""
    groups = []
    if model.analysis:
        tree = model.analysis.hierarchy
        for heading in tree.order:
            if tree.children[heading] and heading in with_arcs:
                groups.append([heading])
            groups.append([cause for cause in tree.children[heading] if not tree.children[cause]])
    causes = _causes(model)
    listed = model.analysis.causes if model.analysis else {}
    groups.append([id_ for id_ in model.gates.variables if id_ in causes and id_ not in listed])
    groups.append([id_ for id_ in model.gates.variables if id_ in with_arcs and id_ not in causes])
    return groups
