"""The tables that follow the causes in our own sheet, and hold everything else that experts describe.

Each row ends in a key: the entry's id, and a fingerprint of what each cell said when it was exported.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from acquisition.knowledge.fields import Edited, Holds, edited_fields
from acquisition.knowledge.merging import given_numbers
from acquisition.knowledge.schema import ActionData, CauseData, Entry, Knowledge, ObservationData, SetupData
from acquisition.knowledge.similar_names import plain
from acquisition.knowledge.slots import Slot
from acquisition.knowledge.tables.cells import one_line, tidy
from acquisition.knowledge.tables.grid import Sheet, SheetRow
from acquisition.knowledge.tables.own_cells import CellWords, LedTo, number_as_text
from acquisition.knowledge.tables.own_format import FIELDS, PRINT, fingerprint, unguarded

KEY_HEADING = "Key (do not edit)"
GUESS = " (guess)"
PROJECT_ID = "project"

_KEY = re.compile(rf"([\w:]+):((?:{PRINT})+)", re.ASCII)
_NUMBER_TITLES = {
    "base": "How common: {}",
    "harm": "Harm of leaving it: {}",
    "cost": "Cost of checking: {}",
    "action_cost": "Cost of doing: {}",
    "strength": "How often it leads to: {} → {}",
    "success": "How often it helps: {} → {}",
}


class DetailTable(NamedTuple):
    part: str  # the list of the knowledge that it shows
    title: str
    columns: Mapping[str, Edited]  # by field. The heading of the first tells the tables apart

    @property
    def headings(self) -> list[str]:
        return [*(column.label for column in self.columns.values()), KEY_HEADING]


def _table(part: str, title: str, heading: str, entry: type[Entry], **undeclared: Edited) -> DetailTable:
    in_the_first_table = FIELDS if entry is CauseData else ("name",)
    declared = {field: column for field, column in edited_fields(entry).items() if field not in in_the_first_table}
    return DetailTable(part, title, {"name": Edited(Holds.NAME, heading), **undeclared, **declared})


CAUSES = _table("causes", "More about causes", "About the cause", CauseData)
OBSERVATIONS = _table(
    "observations",
    "Observations",
    "Observation",
    ObservationData,
    states=Edited(Holds.LINES, "Answers"),
    state_labels=Edited(Holds.LINES, "Answers as shown"),
    leads_to=Edited(Holds.LINES, "Leads to"),
)
ACTIONS = _table("actions", "Actions", "Action", ActionData)
SETUPS = _table("setups", "Set-ups", "Set-up", SetupData)
NUMBERS = DetailTable(
    "numbers", "Numbers", {"name": Edited(Holds.NAME, "Number"), "value": Edited(Holds.LINE, "Value")}
)
PROJECT = _table("project", "Project", "Project", Knowledge, purpose=Edited(Holds.PROSE, "Purpose"))
# The project comes last and takes no new rows, so a cause added at the end of a CSV file is not misread.
TABLES = (CAUSES, OBSERVATIONS, ACTIONS, SETUPS, NUMBERS, PROJECT)


class DetailRow(NamedTuple):
    id: str
    texts: Mapping[str, str]  # by field

    def cells(self) -> list[str]:
        return [*self.texts.values(), f"{self.id}:{''.join(map(fingerprint, self.texts.values()))}"]


class DetailLine(NamedTuple):
    """A row as it comes back. Without a key, it was added."""

    row: SheetRow
    texts: Mapping[str, str]  # without the columns that the person has deleted
    id: str
    prints: Mapping[str, str]

    @property
    def name(self) -> str:
        return one_line(tidy(self.texts["name"]))

    def is_edited(self, field: str) -> bool:
        return fingerprint(tidy(self.texts[field])) != self.prints.get(field, fingerprint(""))


Details = Mapping[str, Sequence[DetailLine]]  # by the table's part


def led_to(knowledge: Knowledge) -> dict[str, LedTo]:
    """For each observation, the symptoms that it leads to."""
    onward: dict[str, dict[str, str | None]] = {each.id: {} for each in knowledge.observations}
    for link in knowledge.links:
        if link.cause in onward:
            onward[link.cause][link.item] = link.shows
    return {id_: tuple(items.items()) for id_, items in onward.items()}


def values_in(knowledge: Knowledge, table: DetailTable) -> dict[str, dict[str, Any]]:
    """The fields of each entry, by its id."""
    if table is PROJECT:
        return {PROJECT_ID: dict(knowledge)}
    values = {entry.id: dict(entry) for entry in getattr(knowledge, table.part)}
    if table is OBSERVATIONS:
        for id_, items in led_to(knowledge).items():
            values[id_]["leads_to"] = items
    return values


def detail_rows(knowledge: Knowledge) -> dict[str, list[DetailRow]]:
    """By the table's part."""
    words = CellWords(knowledge)
    return {
        table.part: list(_number_rows(knowledge) if table is NUMBERS else _entry_rows(knowledge, table, words))
        for table in TABLES
    }


def _entry_rows(knowledge: Knowledge, table: DetailTable, words: CellWords) -> Iterator[DetailRow]:
    for id_, values in values_in(knowledge, table).items():
        texts = {field: words.write(field, column.holds, values[field], id_) for field, column in table.columns.items()}
        yield DetailRow(id_, texts)


def is_amount(slot: Slot) -> bool:
    return slot.quantity in ("harm", "cost", "action_cost")


def numbers_as_text(slot: Slot, values: Sequence[float], *, guessed: bool) -> str:
    """The word in front keeps a spreadsheet from rounding the number when it saves a CSV file."""
    word = "cost" if is_amount(slot) else "chance"
    return f"{word} {'; '.join(map(number_as_text, values))}{GUESS * guessed}"


def _number_rows(knowledge: Knowledge) -> Iterator[DetailRow]:
    items = {entry.id: entry.name for entry in knowledge.causes} | {
        each.id: each.name for each in knowledge.observations
    }
    actions = {action.id: action.name for action in knowledge.actions}
    guessed = set(knowledge.guessed)
    for slot, values in given_numbers(knowledge).items():
        subjects = actions if slot.quantity in ("action_cost", "success") else items
        title = _NUMBER_TITLES[slot.quantity].format(subjects[slot.subject], items.get(slot.target))
        text = numbers_as_text(slot, values, guessed=str(slot) in guessed)
        yield DetailRow(str(slot), {"name": one_line(tidy(title)), "value": text})


def split_details(grids: Sequence[Sheet]) -> tuple[list[Sheet], Details]:
    """A file's grids without these tables, and the tables' rows. Each runs from its headings to the next ones."""
    others = []
    details: dict[str, list[DetailLine]] = defaultdict(list)
    for grid in grids:
        table = None
        columns: dict[str, int] = {}
        taken = set()
        for row in sorted([*grid.rows, *grid.hidden], key=lambda row: row.number):
            begun = _table_headed_by(row)
            if begun:
                table = begun
                columns = _columns_of(begun, row)
            elif table:
                details[table.part].append(_line(row, table, columns, is_guarded=bool(grid.separator)))
            if table:
                taken.add(row.number)
        rest = [row for row in grid.rows if row.number not in taken]
        if rest:
            others.append(replace(grid, rows=rest, hidden=[row for row in grid.hidden if row.number not in taken]))
    return others, dict(details)


def _table_headed_by(row: SheetRow) -> DetailTable | None:
    """Without the column of keys, it takes all of a table's other headings."""
    for table in TABLES:
        if table.columns["name"].label in row.cells:
            headings = table.headings
            is_header = KEY_HEADING in row.cells[1:] and not _KEY.fullmatch(row.cells[-1])
            if is_header or list(row.cells) == headings[:-1]:
                return table
    return None


def _columns_of(table: DetailTable, row: SheetRow) -> dict[str, int]:
    fields = dict(zip(map(plain, table.headings), [*table.columns, "key"], strict=True))
    return {fields[plain(cell)]: index for index, cell in enumerate(row.cells) if plain(cell) in fields}


def _line(row: SheetRow, table: DetailTable, columns: Mapping[str, int], *, is_guarded: bool) -> DetailLine:
    texts = {field: row.raw[index] if index < len(row.raw) else "" for field, index in columns.items()}
    if is_guarded:
        texts = {field: unguarded(text) for field, text in texts.items()}
    key = _KEY.fullmatch(texts.pop("key", "").strip())
    prints = re.findall(PRINT, key[2]) if key else []
    return DetailLine(row, texts, key[1] if key else "", dict(zip(table.columns, prints, strict=False)))
