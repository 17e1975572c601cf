"""An order for the rows of a matrix in which rows with the same columns lie together, so that blocks show."""

from collections.abc import Mapping, Sequence

import numpy as np

from networks.limits import MAX_CLUSTERED_ROWS

Strengths = Mapping[str, Mapping[str, float]]  # by row, then by column


def similar_together(rows: Sequence[str], strengths: Strengths) -> list[str]:
    """Rows with no cell come last. Too many rows are clustered in batches, sorted by their strongest column."""
    strongest = {row: max(strengths[row], key=strengths[row].__getitem__) for row in rows if _has_cells(row, strengths)}
    filled = list(strongest)
    if len(filled) > MAX_CLUSTERED_ROWS:
        filled.sort(key=strongest.__getitem__)
    ordered = []
    for start in range(0, len(filled), MAX_CLUSTERED_ROWS):
        ordered += _clustered(filled[start : start + MAX_CLUSTERED_ROWS], strengths)
    return [*ordered, *(row for row in rows if row not in strongest)]


def _has_cells(row: str, strengths: Strengths) -> bool:
    return any(strengths.get(row, {}).values())


def _clustered(rows: list[str], strengths: Strengths) -> list[str]:
    """The leaves of an average-linkage tree on cosine distances, flipped so that neighbours are most alike."""
    if len(rows) < 3:
        return rows
    from scipy.cluster.hierarchy import leaves_list, linkage  # slow to import, and only this page needs it

    columns = dict.fromkeys(column for row in rows for column in strengths[row])
    position = {column: place for place, column in enumerate(columns)}
    table = np.zeros((len(rows), len(columns)))  # axes: row, column
    for place, row in enumerate(rows):
        table[place, [position[column] for column in strengths[row]]] = list(strengths[row].values())
    # A column that many rows share says little about which of them belong together.
    table /= np.sqrt(np.maximum(np.count_nonzero(table, axis=0), 1))
    table /= table.max(axis=1, keepdims=True)  # or tiny strengths would underflow when squared
    table /= np.linalg.norm(table, axis=1, keepdims=True)
    distances = np.clip(1 - table @ table.T, 0, 1)[np.triu_indices(len(rows), 1)]
    return [rows[place] for place in leaves_list(linkage(distances, "average", optimal_ordering=True))]
