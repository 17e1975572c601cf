"""Models learnt from files of past cases."""

import os
from pathlib import Path

from acquisition.knowledge.garbage_collection import collector_paused
from acquisition.knowledge.tables.cells import as_name
from ascertain.files import read_bytes
from consultation.control.learning import learn_from
from consultation.control.learning.record_cases import RecordCases, cases_from, plain_roles
from consultation.control.learning.record_tables import read_records
from consultation.control.limits import MAX_RECORD_FILE_BYTES
from consultation.control.results import Monitor
from networks.diagnostic_model import Model
from workspace.errors import InputError


def learn(
    path: str | os.PathLike[str],
    cause: str = "fault",
    text: str | None = None,
    start: Model | None = None,
    *,
    monitor: Monitor | None = None,
) -> Model:
    """Learn from a table with one row for each past case. What was left out is in the model's `warnings`.

    `cause` is the heading of the column that says what it was, and `text` that of the complaint in free words. The
    other columns are observations. The knowledge and numbers of `start` are the prior.
    """
    return learnt_model(read_cases(path, cause, text, start), monitor)


@collector_paused()
def read_cases(path: str | os.PathLike[str], cause: str, text: str | None, start: Model | None) -> RecordCases:
    if start and not start.knowledge:
        raise InputError("Records are matched to knowledge, which an imported network lacks.")
    table = read_records(read_bytes(path, MAX_RECORD_FILE_BYTES), str(path))
    name = as_name(Path(path).stem.replace("_", " ")) or "Problem"
    try:
        return cases_from(table, plain_roles(table, cause, text), start.knowledge if start else None, name=name)
    except InputError as error:
        error.file = str(path)
        raise


def learnt_model(records: RecordCases, monitor: Monitor | None = None) -> Model:
    lesson = learn_from(Model.from_knowledge(records.knowledge), records.cases, monitor=monitor)
    warnings = list(records.warnings)
    if lesson.passed_over:
        warnings.append(f"{lesson.passed_over:,} records were left out: their cause does not apply to their context.")
    if not lesson.complaints and any(case.complaint for case in records.cases):
        warnings.append("The complaints are too few to learn from.")
    return Model.from_knowledge(lesson.knowledge, warnings)
