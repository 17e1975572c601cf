"""What an import would do to a project, in words."""

from collections.abc import Iterable, Iterator

from acquisition.knowledge.merging import given_numbers
from acquisition.knowledge.name_lists import quoted_list
from acquisition.knowledge.schema import ActionData, Knowledge, ObservationData
from acquisition.knowledge.tables.own_details import NUMBERS, PROJECT, SETUPS, TABLES, detail_rows
from acquisition.knowledge.tables.own_format import HEADINGS, LISTS, CauseRow, cause_rows

_DETAILS = {
    "safety": "safety note",
    "question": "question",
    "help": "help",
    "photo": "photo",
    "state_labels": "answers",
    "remarks": "remarks",
    "cost": "cost",
}


def changes_between(before: Knowledge, after: Knowledge) -> dict[str, list[str]]:
    """For each cause that differs, by id, what happens to it. A new cause has an empty list."""
    rows = {row.cause.id: row for row in cause_rows(before, exact=False)} if before.causes else {}
    numbers = given_numbers(before)
    changes = dict[str, list[str]]()
    renumbered = {
        id_ for slot, values in given_numbers(after).items() if numbers.get(slot) != values for id_ in slot[1:]
    }
    for row in cause_rows(after, exact=False):
        if row.cause.id not in rows:
            changes[row.cause.id] = []
            continue
        said = list(_differences(rows[row.cause.id], row))
        if row.cause.id in renumbered:
            said.append("Takes numbers from the table.")
        if said:
            changes[row.cause.id] = said
    return changes


def details_between(before: Knowledge, after: Knowledge) -> Iterator[str]:
    """What changes that no cause's row shows."""
    earlier = detail_rows(before)
    later = detail_rows(after)
    listed = {("observations", link.item) for link in after.links}
    listed |= {("actions", action.id) for action in after.actions if action.fixes}
    for table in TABLES:
        old_rows = {row.id: row.texts for row in earlier[table.part]}
        for id_, texts in later[table.part]:
            name = "The project" if table is PROJECT else f"“{texts['name']}”"
            if id_ not in old_rows:
                if table.part not in ("causes", NUMBERS.part) and (table.part, id_) not in listed:
                    yield f"{name} is added to the {table.title.lower()}."
                continue
            for field, text in texts.items():
                if text != old_rows[id_][field] and (field != "name" or table is SETUPS):
                    said = f"“{'; '.join(text.splitlines())}”" if text else "emptied"
                    yield f"{name}. {table.columns[field].label}: {said}."


def renamings_between(before: Knowledge, after: Knowledge) -> list[str]:
    """Of observations and actions. A person who meant to put something else in their place has to know."""
    return [*_renamings(before.observations, after.observations), *_renamings(before.actions, after.actions)]


def _renamings(
    before: Iterable[ObservationData | ActionData], after: Iterable[ObservationData | ActionData]
) -> Iterator[str]:
    names = {entry.id: entry.name for entry in after}
    for old in before:
        if names.get(old.id, old.name) != old.name:
            yield f"“{old.name}” is renamed “{names[old.id]}”, and keeps its notes and numbers."


def losses_between(before: Knowledge, after: Knowledge) -> list[str]:
    """What would go with the removed entries, although no sheet shows it."""
    return [*_lost_with_links(before, after), *_lost_with_fixes(before, after)]


def _lost_with_links(before: Knowledge, after: Knowledge) -> Iterator[str]:
    names = {cause.id: cause.name for cause in before.causes}
    names |= {observation.id: observation.name for observation in before.observations}
    kept = {link.ends for link in after.links}
    for link in before.links:
        if link.strength and link.ends not in kept:
            yield f"“{names[link.cause]}” no longer lists “{names[link.item]}”, and loses the number for it."
    unlisted = {link.item for link in before.links} - {link.item for link in after.links}
    for observation in before.observations:
        if observation.id in unlisted:
            yield _out_of_use(observation, "No cause lists “{}” any more, so it is not asked.")


def _lost_with_fixes(before: Knowledge, after: Knowledge) -> Iterator[str]:
    names = {cause.id: cause.name for cause in before.causes}
    kept = {action.id: {fix.cause for fix in action.fixes} for action in after.actions}
    for action in before.actions:
        for fix in action.fixes:
            if fix.success is not None and fix.cause not in kept[action.id]:
                yield f"“{names[fix.cause]}” no longer lists “{action.name}”, and loses its chance of success."
        if action.fixes and not kept[action.id]:
            yield _out_of_use(action, "No cause lists “{}” any more, so it is not advised.")


def _out_of_use(entry: ObservationData | ActionData, sentence: str) -> str:
    details = [words for field, words in _DETAILS.items() if getattr(entry, field, None)]
    also = f" Out of use with it: its {', '.join(details)}." if details else ""
    return sentence.format(entry.name) + also


def _differences(old: CauseRow, new: CauseRow) -> Iterator[str]:
    if old.cause.name != new.cause.name:
        yield f"Renamed from “{old.cause.name}”."
    if old.cause.parent != new.cause.parent:
        yield f"Moved here from under “{old.fields['parent']}”."
    for name in ("mark", "question", "remarks"):
        if getattr(old.cause, name) != getattr(new.cause, name):
            yield f"{HEADINGS[name]}: “{new.fields[name]}”." if new.fields[name] else f"{HEADINGS[name]}: emptied."
    for name in LISTS:
        was = old.lists[name]
        now = new.lists[name]
        for id_, text in now.items():
            if was.get(id_, text) != text:
                yield f"{HEADINGS[name]}: “{was[id_]}” becomes “{text}”."
        added = [text for id_, text in now.items() if id_ not in was]
        if added:
            yield f"{HEADINGS[name]}: adds {quoted_list(added)}."
        removed = [text for id_, text in was.items() if id_ not in now]
        if removed:
            yield f"{HEADINGS[name]}: removes {quoted_list(removed)}."
