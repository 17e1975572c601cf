"""What an import would do to a project, in words."""

from collections.abc import Iterator

from acquisition.knowledge.merging import given_numbers
from acquisition.knowledge.schema import Knowledge
from acquisition.knowledge.tables.own_format import HEADINGS, LISTS, CauseRow, cause_rows
from acquisition.knowledge.wording import quoted_list


def changes_between(before: Knowledge, after: Knowledge) -> dict[str, list[str]]:
    """For each cause that differs, by id, what happens to it. A new cause has an empty list."""
    rows = {row.cause.id: row for row in cause_rows(before, exact=False)} if before.causes else {}
    numbers, changes = given_numbers(before), dict[str, list[str]]()
    renumbered = {
        id_ for slot, values in given_numbers(after).items() if numbers.get(slot) != values for id_ in slot[1:]
    }
    for row in cause_rows(after, exact=False):
        if row.cause.id not in rows:
            changes[row.cause.id] = []
        elif said := [
            *_differences(rows[row.cause.id], row),
            *["Takes numbers from the table."] * (row.cause.id in renumbered),
        ]:
            changes[row.cause.id] = said
    return changes


def _differences(old: CauseRow, new: CauseRow) -> Iterator[str]:
    if old.cause.name != new.cause.name:
        yield f"Renamed from “{old.cause.name}”."
    if old.cause.parent != new.cause.parent:
        yield f"Moved here from under “{old.fields['parent']}”."
    for name in ("mark", "question", "remarks"):
        if getattr(old.cause, name) != getattr(new.cause, name):
            yield f"{HEADINGS[name]}: “{new.fields[name]}”." if new.fields[name] else f"{HEADINGS[name]}: emptied."
    for name in LISTS:
        was, now = old.lists[name], new.lists[name]
        if added := [text for id_, text in now.items() if id_ not in was or (name == "action" and was[id_] != text)]:
            yield f"{HEADINGS[name]}: adds {quoted_list(added)}."
        if removed := [text for id_, text in was.items() if id_ not in now]:
            yield f"{HEADINGS[name]}: removes {quoted_list(removed)}."
