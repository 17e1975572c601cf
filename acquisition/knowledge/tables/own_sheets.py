"""Reading our own sheet back. Each row's reference tells what was edited offline from what changed in the project."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple, cast

from acquisition.knowledge.guesses import SOMETHING_ELSE
from acquisition.knowledge.identifiers import is_id, make_id
from acquisition.knowledge.likeness import plain
from acquisition.knowledge.limits import MAX_DEPTH
from acquisition.knowledge.rules import check_count
from acquisition.knowledge.schema import CONTINUE, Action, Cause, Fix, Knowledge, Link, Observation, Role
from acquisition.knowledge.slots import Slot
from acquisition.knowledge.tables.cells import key, one_line
from acquisition.knowledge.tables.grid import Row
from acquisition.knowledge.tables.layout import Layout
from acquisition.knowledge.tables.lists import check_entries
from acquisition.knowledge.tables.outlines import MARKS
from acquisition.knowledge.tables.own_format import (
    HEADINGS,
    LISTS,
    RECOVERY,
    WORKAROUND,
    Reference,
    cause_rows,
    fingerprint,
    unguarded,
)
from acquisition.knowledge.tables.records import Report
from workspace.errors import InputError

_LABEL = re.compile(r"(.*?) ?\[(\w+)\]", re.ASCII)
_NAMES = {key(heading): name for name, heading in HEADINGS.items()}


class _Line(NamedTuple):
    row: Row
    texts: Mapping[str, str]  # without the columns that the person has deleted
    reference: Reference | None


def is_own_sheet(layout: Layout) -> bool:
    return {"name", "reference"} <= {_NAMES.get(key(column.heading)) for column in layout.columns}


def is_export_of(layout: Layout, present: Knowledge) -> bool:
    """Whether the project has its overall problem, or most of its causes."""
    ids = {cause.id: cause for cause in present.causes}
    known = [ids.get(line.reference.cause) for line in _lines(layout) if line.reference]
    return any(cause and cause.parent is None for cause in known) or 2 * sum(map(bool, known)) > len(known)


def read_own_sheet(layout: Layout, present: Knowledge | None, problem: str, report: Report) -> Knowledge:
    """The present knowledge with the sheet's edits, or without any, all that the sheet holds."""
    lines = []
    for line in _lines(layout):
        if not line.texts["name"]:
            report.leave_out(line.row, "It names no cause.")
        elif line.texts["reference"] and not line.reference and present:
            report.leave_out(line.row, "Its reference has been altered, so its edits cannot be told from old text.")
        else:
            lines.append(line)
    if not lines:
        raise InputError("No row below the headings names a cause.")
    check_count("causes", lines)
    check_entries(sum(text.count("\n") for line in lines for text in line.texts.values()))
    return _Editor(present, report).apply(lines, problem)


def _lines(layout: Layout) -> Iterator[_Line]:
    columns = {_NAMES[key(c.heading)]: c.index for c in reversed(layout.columns) if key(c.heading) in _NAMES}
    for row in layout.sheet.rows[layout.start :]:
        texts = {name: row.cell(index) for name, index in columns.items()}
        if layout.sheet.separator:
            texts = {name: unguarded(text) for name, text in texts.items()}
        texts["name"] = one_line(texts["name"])
        yield _Line(row, texts, Reference.parse(texts["reference"]))


def _name_and_id(label: str) -> tuple[str, str]:
    match = _LABEL.fullmatch(label)
    return (match[1] or match[2], match[2]) if match and is_id(match[2]) else (label, "")


class _Editor:
    def __init__(self, present: Knowledge | None, report: Report) -> None:
        self._fresh, self._report = present is None, report
        self._present = present or Knowledge(causes=())
        self._now = {row.cause.id: row for row in cause_rows(present)} if present else {}
        self._causes = {cause.id: cause for cause in self._present.causes}
        self._observations = {each.id: each for each in self._present.observations}
        self._actions = {action.id: action for action in self._present.actions}
        self._links = {(link.cause, link.item, link.role): link for link in self._present.links}
        self._fixes = {(action.id, fix.cause): fix for action in self._present.actions for fix in action.fixes}
        self._taken, self._taken_by_actions = {*self._causes, *self._observations}, {CONTINUE, *self._actions}
        self._items = {plain(cause.name): cause.id for cause in self._present.causes}
        self._items |= {plain(each.name): each.id for each in self._present.observations}
        self._named_actions = {plain(action.name): action.id for action in self._present.actions}
        self._places = {(cause.parent, plain(cause.name)): cause.id for cause in self._present.causes}
        self._headings: dict[str, list[str]] = defaultdict(list)
        for cause in self._present.causes:
            self._headings[plain(cause.name)].append(cause.id)
        self._latest: dict[str, str] = {}
        self._root = next((cause.id for cause in self._present.causes if cause.parent is None), "")

    def apply(self, lines: list[_Line], problem: str) -> Knowledge:
        rows = list(self._identified(lines, problem))
        for id_, line in rows:
            self._edit_fields(id_, line)
            self._latest[plain(line.texts["name"])] = id_
        for id_, line in rows:
            for name in LISTS:
                if name in line.texts:
                    self._edit_list(id_, line, name)
        if absent := len(self._now.keys() - dict(rows).keys()):
            self._report.warnings.append(f"The sheet has no row for {absent:,} of the project's causes. They are kept.")
        return self._knowledge()

    def _identified(self, lines: list[_Line], problem: str) -> Iterator[tuple[str, _Line]]:
        """Each row with its cause. Where a row was copied, the original is the one that still has its name."""
        owners: dict[str, _Line] = {}
        for line in sorted(lines, key=lambda line: (self._is_edited(line, "name"), self._is_edited(line, "parent"))):
            if line.reference and is_id(line.reference.cause):
                owners.setdefault(line.reference.cause, line)
        if self._fresh:
            self._taken |= owners.keys()
            tops = [line for line in lines if not line.texts.get("parent")]
            top = next((line for line in tops if line.reference and line.reference.parent == fingerprint("")), None)
            self._root = top.reference.cause if top and top.reference else self._add_cause(problem, None)
        for line in lines:
            id_ = line.reference.cause if line.reference and owners.get(line.reference.cause) is line else ""
            if id_ and self._fresh:
                self._add_cause(line.texts["name"], None if id_ == self._root else self._root, id_)
            elif id_ and id_ not in self._causes:
                self._report.leave_out(line.row, "The project no longer has this cause. Empty its reference to add it.")
                continue
            line = line if id_ and not self._fresh else line._replace(reference=None)
            id_ = id_ or self._cause_of_new_row(line)
            self._headings[plain(line.texts["name"])].append(id_)  # the sheet may know it by an older or newer name
            self._latest[plain(line.texts["name"])] = id_
            yield id_, line
        self._latest.clear()

    def _cause_of_new_row(self, line: _Line) -> str:
        """The same sheet may be imported twice, or two people may have added the same cause."""
        heading = self._heading(line.texts.get("parent", "")) or self._root
        return self._places.get((heading, plain(line.texts["name"]))) or self._add_cause(line.texts["name"], heading)

    def _add_cause(self, name: str, heading: str | None, id_: str = "") -> str:
        self._taken.add(id_ := id_ or make_id(name, self._taken))
        self._causes[id_] = Cause(id=id_, name=name, parent=heading)
        self._items.setdefault(plain(name), id_)
        return id_

    def _heading(self, label: str) -> str | None:
        name, id_ = _name_and_id(one_line(label))
        if id_ in self._causes:
            return id_
        for wording in map(plain, (label, name)):
            if found := self._latest.get(wording) or next(iter(self._headings[wording]), None):
                return found
        return None

    @staticmethod
    def _is_edited(line: _Line, name: str) -> bool:
        if name not in line.texts:
            return False
        text = line.texts[name]
        return fingerprint(text) != line.reference.fields[name] if line.reference else bool(text)

    def _edit_fields(self, id_: str, line: _Line) -> None:
        for name in ("name", "parent", "mark", "question", "remarks"):
            if not self._is_edited(line, name):
                continue
            try:
                value = self._value(id_, name, line.texts[name])
            except InputError as error:
                self._report.remark(line.row, error.cause)
                continue
            if value == getattr(self._causes[id_], name) or (name == "name" and not line.reference):
                continue
            if self._changed_meanwhile(id_, line, name):
                theirs = self._now[id_].fields[name] or "nothing"
                reason = f"“{HEADINGS[name]}” was changed in the project too. It stays as it is there: “{theirs}”."
                self._report.remark(line.row, reason)
            else:
                self._causes[id_] = self._causes[id_].model_copy(update={name: value})

    def _changed_meanwhile(self, id_: str, line: _Line, name: str) -> bool:
        if not (now := self._now.get(id_)):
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

    def _edit_list(self, id_: str, line: _Line, name: str) -> None:
        then = line.reference.lists[name] if line.reference else {}
        written = {fingerprint(text): text for text in line.texts[name].splitlines()}
        removed = {entry for text, entry in then.items() if text not in written}
        now = self._now[id_].lists[name] if id_ in self._now else {}
        listed = {plain(text): entry for entry, text in now.items()}
        added = [text for print_, text in written.items() if print_ not in then]
        find = self._action if name == "action" else self._item
        wanted = [listed.get(plain(text)) or find(text) for text in added]
        gone = [entry for entry in now if fingerprint(entry) in removed and entry not in wanted]
        if name != "action":
            self._edit_links(id_, cast(Role, name), wanted, gone)
        else:
            for action in gone:
                del self._fixes[action, id_]
            for action, text in zip(wanted, added, strict=True):
                self._set_kind(action, text, rewritten=fingerprint(action) in removed)
                self._fixes.setdefault((action, id_), Fix(cause=id_))

    def _edit_links(self, id_: str, role: Role, wanted: list[str], gone: list[str]) -> None:
        for item in gone:
            del self._links[id_, item, role]
        for item in wanted:
            self._links.setdefault((id_, item, role), Link(cause=id_, item=item, role=role))

    def _item(self, label: str) -> str:
        name, id_ = _name_and_id(label)
        if id_ in self._causes or id_ in self._observations:
            return id_
        if not (id_ and self._fresh):
            name, id_ = label, ""
        if not id_ and plain(name) in self._items:
            return self._items[plain(name)]
        self._taken.add(id_ := id_ or make_id(name, self._taken))
        self._observations[id_] = Observation(id=id_, name=name)
        self._items[plain(label)] = id_
        return id_

    def _action(self, text: str) -> str:
        label = text.removesuffix(WORKAROUND).removesuffix(RECOVERY)
        name, id_ = _name_and_id(label)
        if id_ not in self._actions:
            if not (id_ and self._fresh and id_ != CONTINUE):
                name, id_ = label, self._named_actions.get(plain(label)) or make_id(label, self._taken_by_actions)
            self._taken_by_actions.add(id_)
            self._named_actions[plain(label)] = id_
            self._actions.setdefault(id_, Action(id=id_, name=name))
        return id_

    def _set_kind(self, id_: str, text: str, rewritten: bool) -> None:
        """Listing an action under a further cause without its "(workaround)" does not make it a permanent fix."""
        action = self._actions[id_]
        workaround = WORKAROUND in text or (action.workaround and not rewritten)
        recovers = RECOVERY in text or (action.kind == "recovery" and not rewritten)
        kind = "recovery" if recovers else "repair"
        self._actions[id_] = action.model_copy(update={"workaround": workaround, "kind": kind})

    def _knowledge(self) -> Knowledge:
        fixes, about = defaultdict(list), {}
        for (action, _), fix in self._fixes.items():
            fixes[action].append(fix)
        if self._fresh:
            root = self._causes[self._root] = self._causes[self._root].model_copy(update={"base": (SOMETHING_ELSE,)})
            about = {"name": root.name, "guessed": (str(Slot("base", root.id)),)}
        parts = {
            "causes": tuple(self._causes.values()),
            "observations": tuple(self._observations.values()),
            "links": tuple(self._links.values()),
            "actions": tuple(
                each.model_copy(update={"fixes": tuple(fixes[id_])}) for id_, each in self._actions.items()
            ),
        }
        return self._present.model_copy(update=parts | about)
