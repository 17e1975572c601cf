"""One page of the matrix: some of its rows, and the columns that those rows have cells in."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from acquisition.knowledge.condition_words import conditions_in_words
from acquisition.knowledge.slots import Slot
from frontend.figures import percent
from networks.diagnostic_model import Model
from networks.limits import MAX_MATRIX_COLUMNS
from networks.presenters.graph import Figures, abnormal_states
from networks.presenters.matrix import Matrix, MatrixArc
from networks.services.evidence import state_labels

SHADES = 5
OTHER_ROWS = "Other variables"


@dataclass(frozen=True)
class MatrixCell:
    node: str  # whose details tell the cell's origin
    parent: str
    words: str
    classes: str
    mark: str = ""
    gap: int = 0  # empty cells to its left


@dataclass(frozen=True)
class MatrixRow:
    id: str
    label: str
    section: str
    position: int  # of the state whose belief is shown
    figure: str
    cells: list[MatrixCell]
    gap: int  # empty cells at its end


@dataclass(frozen=True)
class MatrixColumn:
    id: str
    label: str
    states: list[str]  # in the order in which clicks set them as evidence: the abnormal ones first


@dataclass(frozen=True)
class MatrixPage:
    rows: list[MatrixRow]
    columns: list[MatrixColumn]
    left_out: int  # columns


def matching_rows(model: Model, matrix: Matrix, words: Sequence[str]) -> list[str]:
    """Those where each word is in the row's name, in that of a heading above it, or in that of one of its columns."""
    if not words:
        return matrix.rows
    matching = []
    for row in matrix.rows:
        named = [row, *_headings_above(model, row), *matrix.strengths.get(row, ())]
        text = " ".join(model.labels[id_] for id_ in named).casefold()
        if all(word in text for word in words):
            matching.append(row)
    return matching


def likeliest_first(model: Model, rows: Sequence[str], figures: Figures) -> list[str]:
    return sorted(rows, key=lambda row: -figures[row][_shown_position(model, row)][0])


def matrix_page(model: Model, matrix: Matrix, rows: Sequence[str], figures: Figures) -> MatrixPage:
    cells = {row: _cells_of(model, matrix, row) for row in rows}
    contexts = model.analysis.contexts if model.analysis else ()  # always there, so that they can be set
    use = Counter(column for own in cells.values() for column in own if column not in contexts)
    kept = [column for column, _ in use.most_common(MAX_MATRIX_COLUMNS)]
    columns = [*contexts, *_along_the_diagonal(model, matrix, rows, kept)]
    places = {column: place for place, column in enumerate(columns)}
    return MatrixPage(
        [_row(model, row, cells[row], places, figures) for row in rows],
        [_column(model, column) for column in columns],
        len(use) - len(kept),
    )


def _headings_above(model: Model, row: str) -> list[str]:
    """Nearest first, without the overall problem."""
    if model.analysis and row in model.analysis.causes:
        return list(model.analysis.hierarchy.ancestors(row)[:-1])
    return []


def _section(model: Model, row: str) -> str:
    """The title that the row stands under. A heading's own row opens the section of its causes."""
    if not model.analysis or row not in model.analysis.causes:
        return "Diagnoses" if model.gates.variables[row].kind == "diagnosis" else OTHER_ROWS
    tree = model.analysis.hierarchy
    path = [row, *tree.ancestors(row)] if tree.children[row] else tree.ancestors(row)
    return " › ".join(model.labels[id_] for id_ in reversed(path[:-1] or path))


def _shown_position(model: Model, row: str) -> int:
    variable = model.gates.variables[row]
    return variable.states.index((abnormal_states(variable, model) or variable.states)[0])


def _cells_of(model: Model, matrix: Matrix, row: str) -> dict[str, MatrixCell]:
    cells = {arc.column: _arc_cell(model, arc, matrix.strengths[row][arc.column]) for arc in matrix.arcs.get(row, ())}
    analysis = model.analysis
    if analysis and row in analysis.causes:
        for context, states in analysis.conditions[row].items():
            words = f"{model.labels[row]} applies {conditions_in_words({context: states}, analysis)}"
            cells.setdefault(context, MatrixCell(row, context, words, "condition", "◆"))
    return cells


def _arc_cell(model: Model, arc: MatrixArc, strength: float) -> MatrixCell:
    words = f"{model.labels[arc.parent]} → {model.labels[arc.child]}"
    mark = ""
    if arc.child == arc.row:
        mark = "◂"
    shown_state = _state_shown(model, arc)
    if shown_state:
        words += f" ({shown_state})"
        mark = mark or shown_state[0]
    number = model.numbers.get(Slot("strength", arc.parent, arc.child))
    guessed = number.guessed if number else (arc.parent, arc.child) in model.guessed_arcs
    words += f": {percent(strength)}{', a guess' if guessed else ''}"
    shade = 1 + min(int(strength * SHADES), SHADES - 1)
    return MatrixCell(arc.child, arc.parent, words, f"shade{shade}{' guessed' if guessed else ''}", mark)


def _state_shown(model: Model, arc: MatrixArc) -> str:
    """The one abnormal state of the column that the link is about, if the experts have named one."""
    analysis = model.analysis
    if analysis is None:
        return ""
    for _, target, link in analysis.influences.out_of.get(arc.parent, ()):
        if target == arc.child and link and link.shows:
            return analysis.state_label(link.item, link.shows)
    return ""


def _along_the_diagonal(model: Model, matrix: Matrix, rows: Sequence[str], columns: Sequence[str]) -> list[str]:
    """Each column goes where the weight of its cells lies, so that blocks form a diagonal.

    Columns with cells under several headings come last, where they cut through no block.
    """
    sections: dict[str, set[str]] = defaultdict(set)
    weights: dict[str, float] = defaultdict(float)
    moments: dict[str, float] = defaultdict(float)
    for place, row in enumerate(rows):
        section = _section(model, row)
        for column, strength in matrix.strengths.get(row, {}).items():
            if section == OTHER_ROWS and weights[column]:
                continue  # these rows come last, and must not pull a column away from its causes
            sections[column].add(section)
            weights[column] += strength
            moments[column] += strength * place
    return sorted(columns, key=lambda column: (len(sections[column]) > 1, moments[column] / (weights[column] or 1)))


def _row(
    model: Model, row: str, cells: Mapping[str, MatrixCell], places: Mapping[str, int], figures: Figures
) -> MatrixRow:
    spaced = []
    filled = 0
    for column in sorted(places.keys() & cells.keys(), key=places.__getitem__):
        spaced.append(replace(cells[column], gap=places[column] - filled))
        filled = places[column] + 1
    position = _shown_position(model, row)
    label = model.labels[row]
    if not model.analysis or row not in model.analysis.causes:
        variable = model.gates.variables[row]
        label += f": {state_labels(variable)[variable.states[position]]}"
    return MatrixRow(
        row, label, _section(model, row), position, figures[row][position][1], spaced, len(places) - filled
    )


def _column(model: Model, column: str) -> MatrixColumn:
    variable = model.gates.variables[column]
    abnormal = abnormal_states(variable, model)
    return MatrixColumn(column, model.labels[column], sorted(variable.states, key=lambda state: state not in abnormal))
