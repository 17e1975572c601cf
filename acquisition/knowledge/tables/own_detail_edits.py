"""Reading back the tables that follow the causes. A cell applies if it was edited and the project's was not."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from acquisition.knowledge.fields import Holds
from acquisition.knowledge.identifiers import is_id, make_id
from acquisition.knowledge.merger import Merger
from acquisition.knowledge.rules import check_count
from acquisition.knowledge.schema import CONTINUE, ActionData, Knowledge, LinkData, ObservationData, SetupData
from acquisition.knowledge.similar_names import plain
from acquisition.knowledge.tables.own_cells import CellWords, LedTo
from acquisition.knowledge.tables.own_details import (
    ACTIONS,
    CAUSES,
    OBSERVATIONS,
    PROJECT,
    PROJECT_ID,
    SETUPS,
    DetailLine,
    Details,
    DetailTable,
    led_to,
    values_in,
)
from acquisition.knowledge.tables.own_format import fingerprint
from acquisition.knowledge.tables.report import SheetReport
from workspace.errors import InputError

_BLANKS: dict[str, ObservationData | ActionData | SetupData] = {
    "observations": ObservationData(id="", name=""),
    "actions": ActionData(id="", name=""),
    "setups": SetupData(id="", name="", cost=0),
}
_TABLES = (PROJECT, SETUPS, OBSERVATIONS, CAUSES, ACTIONS)
_NAMING_OTHERS = (Holds.CONDITION, Holds.RANGES, Holds.PARTS, Holds.SETUPS)
_ADD_ABOVE = "This table takes no new rows. To add a cause, put its row in the first table."


def with_sheet_entries(present: Knowledge | None, details: Details, taken_ids: Collection[str]) -> Knowledge:
    """With the entries and answers that the tables add, so that the causes' rows can refer to them."""
    parts = {}
    for part, blank in _BLANKS.items():
        check_count(part, details.get(part, ()))
        lines = [line for line in _without_copies(details.get(part, ())) if is_id(line.id)]
        parts[part] = tuple(blank.model_copy(update={"id": line.id, "name": line.name or line.id}) for line in lines)
    start = present or Knowledge(causes=()).model_copy(update=parts)
    editor = DetailEditor(start, details, SheetReport(), present, taken_ids)  # faults are reported when all is applied
    editor.edit(OBSERVATIONS, ["states", "state_labels"])
    return editor.knowledge()


def _without_copies(lines: Sequence[DetailLine]) -> list[DetailLine]:
    """Where a row was copied, the original is the one that still has its name. The others lose their key."""
    originals: dict[str, int] = {}
    for line in sorted(lines, key=lambda line: line.is_edited("name")):
        originals.setdefault(line.id, line.row.number)
    return [line if originals[line.id] == line.row.number else line._replace(id="", prints={}) for line in lines]


class DetailEditor:
    """Applies the tables to `knowledge`, which has the edits of the causes' rows already.

    `present` is the project's knowledge before those. Without it the sheet stands alone, and every cell applies.
    """

    def __init__(
        self,
        knowledge: Knowledge,
        details: Details,
        report: SheetReport,
        present: Knowledge | None = None,
        deleted_ids: Collection[str] = (),
    ) -> None:
        self._knowledge = knowledge
        self._report = report
        self._present = present
        self._values = {table.part: values_in(knowledge, table) for table in _TABLES}
        items = {*self._values["causes"], *self._values["observations"], *deleted_ids}
        actions = {CONTINUE, *self._values["actions"], *deleted_ids}
        self._taken = {"observations": items, "actions": actions, "setups": {*self._values["setups"], *deleted_ids}}
        self._lines = {table.part: list(self._identified(table, details.get(table.part, ()))) for table in _TABLES}

    def apply(self) -> Knowledge:
        """Names and answers come first, since other cells refer to them."""
        for names_others in (False, True):
            for table in _TABLES:
                self.edit(table, [field for field in table.columns if _names_others(table, field) == names_others])
        return self.knowledge()

    def _identified(self, table: DetailTable, lines: Sequence[DetailLine]) -> Iterator[tuple[str, DetailLine]]:
        self._report.table = table.title
        entries = self._values[table.part]
        by_name = {plain(values["name"]): id_ for id_, values in entries.items()}
        for line in _without_copies(lines):
            id_ = line.id or by_name.get(plain(line.name), "")
            if id_ in entries:
                yield id_, line
            elif line.id:
                if any(map(line.is_edited, line.texts)):
                    self._report.leave_out(line.row, "The project no longer has this. Empty its key to add it.")
            elif table.part not in _BLANKS:
                self._report.leave_out(line.row, _ADD_ABOVE)
            elif not line.name or (table is SETUPS and not line.texts.get("cost", "").strip()):
                self._report.leave_out(line.row, "It has no cost." if line.name else "It has no name.")
            else:
                id_ = make_id(line.name, self._taken[table.part])
                self._taken[table.part].add(id_)
                by_name[plain(line.name)] = id_
                entries[id_] = dict(_BLANKS[table.part], id=id_, name=line.name, leads_to=())
                yield id_, line
        self._report.table = ""

    def edit(self, table: DetailTable, fields: Sequence[str]) -> None:
        cells = [
            (id_, line, field)
            for id_, line in self._lines[table.part]
            for field in fields
            if field in line.texts and self._applies(table, id_, line, field)
        ]
        if not cells:
            return
        sheet_names = {part: {id_: line.name for id_, line in lines} for part, lines in self._lines.items()}
        words = CellWords(self.knowledge(), sheet_names)
        theirs = _ProjectCells(self._present, table) if self._present else None
        self._report.table = table.title
        for id_, line, field in cells:
            try:
                value = _value_of(table, field, line.texts[field], id_, words)
                if theirs and value != self._values[table.part][id_][field]:
                    theirs.check_unchanged(id_, line, field)
                self._values[table.part][id_][field] = value
            except InputError as error:
                self._report.remark(line.row, f"“{table.columns[field].label}”: {error.cause}")
        self._report.table = ""

    def _applies(self, table: DetailTable, id_: str, line: DetailLine, field: str) -> bool:
        if field == "name" and table is PROJECT:
            return not self._present
        if field == "name":
            return table is not CAUSES and bool(line.id) and line.is_edited(field)
        in_the_first_table = field in ("kind", "workaround") and self._values[table.part][id_]["fixes"]
        return line.is_edited(field) or not (self._present or in_the_first_table or not line.id)

    def knowledge(self) -> Knowledge:
        merger = Merger(self._knowledge)
        for table in (CAUSES, OBSERVATIONS, ACTIONS, SETUPS):
            entries = {entry.id: entry for entry in getattr(self._knowledge, table.part)}
            for id_, values in self._values[table.part].items():
                entry = entries.get(id_) or merger.add(_BLANKS[table.part].model_copy(update={"id": id_}))
                merger.change(entry, **_without_links(values))
        self._edit_links(merger)
        general = {field: self._values["project"][PROJECT_ID][field] for field in PROJECT.columns}
        return merger.knowledge().model_copy(update=general)

    def _edit_links(self, merger: Merger) -> None:
        wanted: dict[str, LedTo] = {id_: values["leads_to"] for id_, values in self._values["observations"].items()}
        had = led_to(self._knowledge)
        edited = {id_: dict(items) for id_, items in wanted.items() if items != had.get(id_)}
        for link in self._knowledge.links:
            if link.cause in edited and link.item not in edited[link.cause]:
                merger.remove_link(link.cause, link.item, link.role)
        for id_, items in edited.items():
            for item, shows in items.items():
                link = merger.add(LinkData(cause=id_, item=item))
                merger.change(link, shows=shows)


def _without_links(values: dict[str, Any]) -> dict[str, Any]:
    return {field: value for field, value in values.items() if field != "leads_to"}


def _names_others(table: DetailTable, field: str) -> bool:
    return field == "leads_to" or table.columns[field].holds in _NAMING_OTHERS


def _value_of(table: DetailTable, field: str, text: str, id_: str, words: CellWords) -> Any:
    column = table.columns[field]
    value = words.read(field, column.holds, text, id_)
    if column.choices:
        value = plain(value)
        if value not in dict(column.choices):
            raise InputError(f"Write {' or '.join(dict(column.choices))}.")
    if field in ("name", "states") and table is not PROJECT and not value:
        raise InputError("It cannot be empty.")
    return value


class _ProjectCells:
    """What a table would say if it were exported now."""

    def __init__(self, present: Knowledge, table: DetailTable) -> None:
        self._table = table
        self._words = CellWords(present)
        self._values = values_in(present, table)

    def check_unchanged(self, id_: str, line: DetailLine, field: str) -> None:
        """A row that was added may only fill in what the project has left as usual."""
        if id_ not in self._values:
            return
        value = self._values[id_][field]
        text = self._words.write(field, self._table.columns[field].holds, value, id_)
        if line.id:
            is_unchanged = fingerprint(text) == line.prints.get(field)
        else:
            is_unchanged = not value or value == getattr(_BLANKS.get(self._table.part), field, None)
        if not is_unchanged:
            raise InputError(f"It was changed in the project too, and stays as it is there: “{text or 'nothing'}”.")
