"""People's own failure tables and manuals as knowledge, and knowledge as a sheet."""

from acquisition.knowledge.schema import Knowledge
from acquisition.knowledge.tables.reader import LayoutChoices, interpret, open_table


def read_table(
    data: bytes,
    filename: str,
    warnings: list[str] | None = None,
    *,
    separator: str | None = None,
    encoding: str | None = None,
) -> Knowledge:
    """With every column's meaning guessed. What was left out or assumed is added to `warnings`."""
    reading = interpret(open_table(data, filename, LayoutChoices(separator=separator, encoding=encoding)))
    if warnings is not None:
        warnings += reading.warnings
    return reading.knowledge
