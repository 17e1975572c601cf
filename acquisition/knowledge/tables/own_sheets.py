"""Reading our own sheet back. Each row's reference tells what was edited offline from what changed in the project."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, cast, get_args

from acquisition.knowledge.guesses import SOMETHING_ELSE
from acquisition.knowledge.identifiers import make_id
from acquisition.knowledge.limits import MAX_DEPTH
from acquisition.knowledge.merger import Merger
from acquisition.knowledge.rules import check_count
from acquisition.knowledge.schema import (
    CONTINUE,
    ActionData,
    CauseData,
    FixData,
    Knowledge,
    LinkData,
    ObservationData,
    Role,
)
from acquisition.knowledge.similar_names import plain
from acquisition.knowledge.slots import Slot
from acquisition.knowledge.tables.cells import one_line, tidy
from acquisition.knowledge.tables.earlier_imports import ImportedRow, as_corrected, imported_row
from acquisition.knowledge.tables.layout import SheetLayout
from acquisition.knowledge.tables.lists import check_entries
from acquisition.knowledge.tables.outlines import MARKS
from acquisition.knowledge.tables.own_detail_edits import DetailEditor, with_sheet_entries
from acquisition.knowledge.tables.own_details import NUMBERS, PROJECT, Details
from acquisition.knowledge.tables.own_format import (
    FIELDS,
    HEADINGS,
    LISTS,
    MARK_WORDS,
    RECOVERY,
    WORKAROUND,
    Reference,
    cause_rows,
    fingerprint,
    state_called,
    state_words,
)
from acquisition.knowledge.tables.own_lines import SheetLine, has_references, lines_of, name_and_id, with_copies_as_new
from acquisition.knowledge.tables.own_numbers import with_sheet_numbers
from acquisition.knowledge.tables.report import SheetReport
from acquisition.knowledge.tables.rewording import Rewording, rewordings
from acquisition.knowledge.worded_states import StateWordings, with_state
from workspace.errors import InputError

_NO_REFERENCES = (
    "The sheet has no Reference column, so its edits cannot be told from old text. "
    "It adds what the project lacks, and renames, moves and removes nothing."
)
_CORRECTED = "This sheet carries on from one that you imported before. Only what you have changed since is applied."


class ProjectPast(NamedTuple):
    """What a merge has to know of a project, beyond its present knowledge."""

    deleted_ids: Collection[str] = ()  # never given to anything new
    imports: Sequence[Sequence[ImportedRow]] = ()  # of the same person, latest first


def is_export_of(layout: SheetLayout, present: Knowledge) -> bool:
    """Whether the project has its overall problem, or most of its causes."""
    if has_references(layout):
        ids = {cause.id: cause for cause in present.causes}
        known = [ids.get(line.reference.cause) for line in lines_of(layout) if line.reference]
    else:
        names = {plain(cause.name): cause for cause in present.causes}
        known = [names.get(plain(line.texts["name"])) for line in lines_of(layout)]
    return any(cause and cause.parent is None for cause in known) or 2 * sum(map(bool, known)) > len(known)


def read_own_sheet(layout: SheetLayout, details: Details, problem: str, report: SheetReport) -> Knowledge:
    """All that the sheet holds."""
    lines = _usable_lines(layout, report, merging=False)
    cause_ids = {line.reference.cause for line in lines if line.reference}
    editor = _SheetEditor(with_sheet_entries(None, details, cause_ids), (), report)
    editor.apply(lines, problem)
    knowledge = editor.merger.knowledge()
    if PROJECT.part not in details:
        knowledge = _with_something_else(knowledge)
    knowledge = DetailEditor(knowledge, details, report).apply()
    return with_sheet_numbers(knowledge, details.get(NUMBERS.part, ()), None, report)


def _with_something_else(knowledge: Knowledge) -> Knowledge:
    """A table of causes alone is named after its problem, which may also have causes that it does not list."""
    root = next(cause for cause in knowledge.causes if cause.parent is None)
    causes = (
        each.model_copy(update={"base": (SOMETHING_ELSE,)}) if each is root else each for each in knowledge.causes
    )
    about = {"name": root.name, "causes": tuple(causes), "guessed": (str(Slot("base", root.id)),)}
    return knowledge.model_copy(update=about)


def merge_own_sheet(
    layout: SheetLayout, details: Details, present: Knowledge, past: ProjectPast, report: SheetReport
) -> tuple[Knowledge, list[ImportedRow]]:
    """The present knowledge with the sheet's edits, and what to remember in case a corrected sheet follows."""
    lines = _usable_lines(layout, report, merging=True)
    causes = {cause.id for cause in present.causes}
    corrected = as_corrected(lines, past.imports, causes)
    if corrected:
        report.warnings.append(_CORRECTED)
    if not has_references(layout):
        report.warnings.append(_NO_REFERENCES)
    editor = _SheetEditor(with_sheet_entries(present, details, past.deleted_ids), past.deleted_ids, report)
    editor.apply(corrected or lines, "")
    rows = []
    for line, compared in zip(lines, corrected or lines, strict=True):
        imported = editor.imported.get(line.row.number)
        # An added row that turned out to be one of the project's causes gives no right to rename that.
        if imported and line.edited_columns() and (compared.reference or imported.cause not in causes):
            rows.append(imported_row(line, imported))
    knowledge = DetailEditor(editor.merger.knowledge(), details, report, present, past.deleted_ids).apply()
    return with_sheet_numbers(knowledge, details.get(NUMBERS.part, ()), present, report), rows


def _usable_lines(layout: SheetLayout, report: SheetReport, *, merging: bool) -> list[SheetLine]:
    lines = []
    for line in lines_of(layout):
        if not line.texts["name"]:
            report.leave_out(line.row, "It names no cause.")
        elif line.texts.get("reference") and not line.reference and merging:
            report.leave_out(line.row, "Its reference has been altered, so its edits cannot be told from old text.")
        else:
            lines.append(line)
    if not lines:
        raise InputError("No row below the headings names a cause.")
    check_count("causes", lines)
    check_entries(sum(text.count("\n") for line in lines for text in line.texts.values()))
    return with_copies_as_new(lines)


def _action_label(text: str) -> str:
    return text.removesuffix(WORKAROUND).removesuffix(RECOVERY)


class _SheetEditor:
    def __init__(self, present: Knowledge, deleted_ids: Collection[str], report: SheetReport) -> None:
        self.imported: dict[int, Reference] = {}  # by row number, a reference to what was taken from the row
        self._fresh = not present.causes
        self._report = report
        self._now = {row.cause.id: row for row in cause_rows(present)} if present.causes else {}
        self.merger = Merger(present, deleted_ids)
        self._causes: Mapping[str, CauseData] = self.merger.causes
        self._observations: Mapping[str, ObservationData] = self.merger.observations
        self._actions: Mapping[str, ActionData] = self.merger.actions
        self._items = {plain(cause.name): cause.id for cause in present.causes}
        self._items |= {plain(each.name): each.id for each in present.observations}
        self._named_actions = {plain(action.name): action.id for action in present.actions}
        self._places = {(cause.parent, plain(cause.name)): cause.id for cause in present.causes}
        self._headings: dict[str, list[str]] = defaultdict(list)
        for cause in present.causes:
            self._headings[plain(cause.name)].append(cause.id)
        self._wordings = StateWordings(present.observations)
        self._state_words = {plain(word) for each in present.observations for word in state_words(each).values()}
        self._latest: dict[str, str] = {}
        self._root = next((cause.id for cause in present.causes if cause.parent is None), "")

    def apply(self, lines: list[SheetLine], problem: str) -> None:
        rows = list(self._identified(lines, problem))
        taken_fields = {}
        for id_, line in rows:
            taken_fields[line.row.number] = self._edit_fields(id_, line)
            self._latest[plain(line.texts["name"])] = id_
            self._items.setdefault(plain(line.texts["name"]), id_)  # lists may know a renamed cause by its new name
        self._reword(lines if self._fresh else [line for _, line in rows])
        for id_, line in rows:
            fields, parent = taken_fields[line.row.number]
            lists = {name: self._edit_list(id_, line, name) for name in LISTS}
            self.imported[line.row.number] = Reference(id_, fields, parent, lists)
        absent = len(self._now.keys() - dict(rows).keys())
        if absent:
            self._report.warnings.append(f"The sheet has no row for {absent:,} of the project's causes. They are kept.")

    def _identified(self, lines: list[SheetLine], problem: str) -> Iterator[tuple[str, SheetLine]]:
        """Each row with its cause."""
        if self._fresh:
            self.merger.item_ids |= {line.reference.cause for line in lines if line.reference}
            self._root = self._root_of(lines, problem)
        for line in lines:
            id_ = line.reference.cause if line.reference else ""
            if id_ and self._fresh:
                self._add_cause(line.texts["name"], None if id_ == self._root else self._root, id_)
                line = line._replace(reference=None)
            elif id_ and id_ not in self._causes:
                self._report.leave_out(line.row, "The project no longer has this cause. Empty its reference to add it.")
                continue
            id_ = id_ or self._cause_of_new_row(line)
            self._headings[plain(line.texts["name"])].append(id_)  # the sheet may know it by an older or newer name
            self._latest[plain(line.texts["name"])] = id_
            yield id_, line
        self._latest.clear()

    def _root_of(self, lines: list[SheetLine], problem: str) -> str:
        tops = [line for line in lines if not line.texts.get("parent")]
        for line in tops:
            if line.reference and line.reference.parent == fingerprint(""):
                return line.reference.cause
        is_only_top = len(tops) == 1 and len(lines) > 1 and not tops[0].reference
        return self._add_cause(tops[0].texts["name"] if is_only_top else problem, None)

    def _cause_of_new_row(self, line: SheetLine) -> str:
        """The same sheet may be imported twice, or two people may have added the same cause."""
        name = plain(line.texts["name"])
        under = line.texts.get("parent", "")
        root = self._causes.get(self._root)
        if root and not under and name == plain(root.name):
            return root.id
        heading = self._heading(under) or self._root
        if (heading, name) in self._places:
            return self._places[heading, name]
        if "reference" not in line.texts and not self._fresh and len(self._headings[name]) == 1:
            only = self._headings[name][0]
            if only in self._now:  # it has been moved, in the sheet or in the project
                return only
        return self._add_cause(line.texts["name"], heading)

    def _add_cause(self, name: str, heading: str | None, id_: str = "") -> str:
        id_ = id_ or make_id(name, self.merger.item_ids)
        self.merger.add(CauseData(id=id_, name=name, parent=heading))
        self._items.setdefault(plain(name), id_)
        return id_

    def _heading(self, label: str) -> str | None:
        name, id_ = name_and_id(one_line(label))
        if id_ in self._causes:
            return id_
        for wording in map(plain, (label, name)):
            found = self._latest.get(wording) or next(iter(self._headings[wording]), None)
            if found:
                return found
        return None

    def _edit_fields(self, id_: str, line: SheetLine) -> tuple[dict[str, str], str]:
        """Returns the fingerprints of the fields and of the heading's id. Those of refused edits stay as they were."""
        prints = dict(line.reference.fields) if line.reference else dict.fromkeys(FIELDS, fingerprint(""))
        parent = line.reference.parent if line.reference else fingerprint(self._causes[id_].parent or "")
        for name in FIELDS:
            if not line.is_edited(name):
                continue
            try:
                self._edit_field(id_, line, name)
            except InputError as error:
                self._report.remark(line.row, error.cause)
                continue
            prints[name] = fingerprint(MARK_WORDS[self._causes[id_].mark] if name == "mark" else line.texts[name])
            if name == "parent":
                parent = fingerprint(self._causes[id_].parent or "")
        return prints, parent

    def _edit_field(self, id_: str, line: SheetLine, name: str) -> None:
        value = self._value(id_, name, line.texts[name])
        if value == getattr(self._causes[id_], name) or (name == "name" and not line.reference):
            return
        if not self._changed_meanwhile(id_, line, name):
            self.merger.change(self._causes[id_], **{name: value})
        elif line.reference or fingerprint(line.texts[name]) != fingerprint(self._now[id_].fields[name]):
            why = "was changed in the project too" if line.reference else "is different in the project"
            theirs = self._now[id_].fields[name] or "nothing"
            raise InputError(f"“{HEADINGS[name]}” {why}. It stays as it is there: “{theirs}”.")

    def _changed_meanwhile(self, id_: str, line: SheetLine, name: str) -> bool:
        now = self._now.get(id_)
        if not now:
            return False
        if not line.reference:
            return bool(now.fields[name])
        if name == "parent":
            return fingerprint(now.cause.parent or "") != line.reference.parent
        return fingerprint(now.fields[name]) != line.reference.fields[name]

    def _value(self, id_: str, name: str, text: str) -> str | None:
        if name == "mark":
            if text and text.casefold() not in MARKS:
                raise InputError(f"“{text}” is not a mark: use diagnosis, permissible or abstract.")
            return MARKS.get(text.casefold())
        if name != "parent":
            return text
        heading = above = self._heading(text) if text else self._root
        if heading is None:
            raise InputError(f"No cause is called “{text}”, so it was not put under that.")
        for _ in range(MAX_DEPTH + 1):
            if above is None:
                return heading
            if above == id_:
                raise InputError(f"It cannot go under “{text}”, which is under it.")
            above = self._causes[above].parent
        raise InputError(f"It cannot go under “{text}”: the hierarchy may be {MAX_DEPTH} levels deep at most.")

    def _reword(self, lines: list[SheetLine]) -> None:
        """A reworded observation or action keeps its id, and so all that the sheet does not show of it."""
        observations = {id_: each.name for id_, each in self._observations.items()}
        for each in rewordings(lines, get_args(Role), observations, self._without_state):
            if not self._stated(each.text):
                name, _, word = each.text.rpartition(": ")
                has_state = name and state_called(word, self._observations[each.id]) is not None
                self._rename(self._observations, self._items, each, name if has_state else each.text)
        actions = {id_: each.name for id_, each in self._actions.items()}
        for each in rewordings(lines, ["action"], actions, _action_label):
            self._rename(self._actions, self._named_actions, each, _action_label(each.text))

    def _without_state(self, text: str) -> str:
        name, _, word = text.rpartition(": ")
        return name if name and plain(word) in self._state_words else text

    def _stated(self, text: str) -> tuple[str, str] | None:
        """The observation and the state of an entry such as "Superheat: low", unless something has that name."""
        id_ = name_and_id(text)[1]
        if plain(text) in self._items or id_ in self._causes:
            return None
        for colon in re.finditer(": ", text):
            label = text[: colon.start()]
            observation = self._observations.get(self._items.get(plain(label)) or name_and_id(label)[1])
            state = state_called(text[colon.end() :], observation) if observation else None
            if observation and state is not None:
                return observation.id, state
        return None if id_ else self._wordings.find(text)

    def _rename(self, entries: Mapping[str, Any], by_name: dict[str, str], rewording: Rewording, label: str) -> None:
        entry = entries[rewording.id]
        name, id_ = name_and_id(label)
        if id_ != entry.id:
            if id_ in entries or id_ in self._causes:
                return
            name = label
        if name == entry.name or by_name.setdefault(plain(label), entry.id) != entry.id:
            return  # it names something else that the project has
        if rewording.old_print in self._prints_of(entry):
            self.merger.change(entry, name=name)
        else:
            reason = f"“{name}” was renamed in the project too. It stays as it is there: “{entry.name}”."
            self._report.remark(rewording.line.row, reason)

    @staticmethod
    def _prints_of(entry: ObservationData | ActionData) -> set[str]:
        """Of each way in which a sheet may list it under its present name."""
        name = one_line(tidy(entry.name))
        kinds = ["", RECOVERY, WORKAROUND, RECOVERY + WORKAROUND]
        if isinstance(entry, ObservationData):
            kinds = ["", *(with_state("", word) for word in state_words(entry).values())]
        return {fingerprint(label + kind) for label in (name, f"{name} [{entry.id}]") for kind in kinds}

    def _edit_list(self, id_: str, line: SheetLine, name: str) -> Mapping[str, str]:
        """Returns the fingerprints of the entries' texts and ids."""
        then = line.reference.lists[name] if line.reference else {}
        if not line.is_edited(name):
            return then
        written = line.entries(name)
        removed = {entry for text, entry in then.items() if text not in written}
        now = self._now[id_].lists[name] if id_ in self._now else {}
        listed = {plain(self._causes[entry].name): entry for entry in now if name != "action" and entry in self._causes}
        listed |= {plain(text): entry for entry, text in now.items()}
        added = {print_: text for print_, text in written.items() if print_ not in then}
        find = self._action if name == "action" else self._item
        wanted = [listed.get(plain(text)) or find(text) for text in added.values()]
        gone = [entry for entry in now if fingerprint(entry) in removed and entry not in wanted]
        if name != "action":
            self._edit_links(id_, cast(Role, name), wanted, gone)
            for item, text in zip(wanted, added.values(), strict=True):
                stated = self._stated(text)
                is_rewritten = fingerprint(item) in removed and fingerprint(now.get(item, "")) in then
                if stated or is_rewritten:
                    self._set_shows(self.merger.links[id_, item, cast(Role, name)], stated[1] if stated else None)
        else:
            for action in gone:
                self.merger.remove_fix(action, id_)
            for action, text in zip(wanted, added.values(), strict=True):
                self._set_kind(action, text, rewritten=fingerprint(action) in removed)
                self.merger.add_fix(action, FixData(cause=id_))
        ids = {**then, **dict(zip(added, map(fingerprint, wanted), strict=True))}
        return {print_: ids[print_] for print_ in written}

    def _edit_links(self, id_: str, role: Role, wanted: list[str], gone: list[str]) -> None:
        for item in gone:
            self.merger.remove_link(id_, item, role)
        for item in wanted:
            link = LinkData(cause=id_, item=item, role=role)
            shows = next((each.shows for each in self._with_ends_of(link)), None)
            self.merger.add(link.model_copy(update={"shows": shows}))

    def _with_ends_of(self, link: LinkData) -> list[LinkData]:
        """A symptom and a test with the same ends are one influence, so they show the same state."""
        listed = (self.merger.links.get((link.cause, link.item, role)) for role in get_args(Role))
        return [each for each in listed if each and each.ends == link.ends]

    def _set_shows(self, link: LinkData, shows: str | None) -> None:
        for each in self._with_ends_of(link):
            self.merger.change(each, shows=shows)

    def _item(self, label: str) -> str:
        stated = self._stated(label)
        if stated:
            return stated[0]
        name, id_ = name_and_id(label)
        if id_ in self._causes or id_ in self._observations:
            return id_
        if plain(label) in self._items:
            return self._items[plain(label)]
        if not (id_ and self._fresh):
            name = label
            id_ = ""
        id_ = id_ or make_id(name, self.merger.item_ids)
        self.merger.add(ObservationData(id=id_, name=name))
        self._items[plain(label)] = id_
        return id_

    def _action(self, text: str) -> str:
        label = _action_label(text)
        name, id_ = name_and_id(label)
        if id_ not in self._actions:
            if plain(label) in self._named_actions or not (id_ and self._fresh and id_ != CONTINUE):
                name = label
                id_ = self._named_actions.get(plain(label)) or make_id(label, self.merger.action_ids)
            self._named_actions[plain(label)] = id_
            self.merger.add(ActionData(id=id_, name=name))
        return id_

    def _set_kind(self, id_: str, text: str, rewritten: bool) -> None:
        """Listing an action under a further cause without its "(workaround)" does not make it a permanent fix."""
        action = self._actions[id_]
        workaround = WORKAROUND in text or (action.workaround and not rewritten)
        recovers = RECOVERY in text or (action.kind == "recovery" and not rewritten)
        kind = "recovery" if recovers else "repair"
        self.merger.change(action, workaround=workaround, kind=kind)
