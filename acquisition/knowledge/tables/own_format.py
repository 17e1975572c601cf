"""Our own sheet: one row for each cause, and in each row a reference that recalls what it said when exported."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from hashlib import blake2b
from typing import NamedTuple, get_args

from acquisition.knowledge.hierarchy import Hierarchy
from acquisition.knowledge.schema import ActionData, CauseData, Knowledge, Mark, ObservationData, Role, SetupData
from acquisition.knowledge.similar_names import plain
from acquisition.knowledge.tables.cells import one_line, paragraphs, tidy
from acquisition.knowledge.worded_states import with_state

HEADINGS = {
    "name": "Cause",
    "parent": "Under",
    "mark": "Mark",
    "background": "Background",
    "symptom": "Symptoms",
    "test": "Tests",
    "action": "Actions",
    "question": "Question",
    "remarks": "Remarks",
    "reference": "Reference (do not edit)",
}
FIELDS = ("name", "parent", "mark", "question", "remarks")
LISTS = (*get_args(Role), "action")
MARK_WORDS = {"+": "diagnosis", "-": "permissible", "abstract": "abstract", None: ""}
WORKAROUND = " (workaround)"
RECOVERY = " (recovery)"

_DIGITS = 10
PRINT = f"[0-9a-f]{{{_DIGITS}}}"
_REFERENCE = re.compile(rf"v1:(\w+):((?:{PRINT}){{{len(FIELDS) + 1}}})((?::(?:{PRINT}{PRINT})*){{{len(LISTS)}}})")
# Also after a separator, since a spreadsheet set up for another one would start a cell there.
_FORMULA = r"(^|[;\t\n])( *)({})(?='*[=+\-@＝＋－＠])"
_UNGUARDED = re.compile(_FORMULA.format(""))
_GUARDED = re.compile(_FORMULA.format("'"))


def guarded(text: str) -> str:
    """With an apostrophe before whatever a spreadsheet would take for a formula in a CSV file."""
    return _UNGUARDED.sub(r"\1\2'", text)


def unguarded(text: str) -> str:
    return _GUARDED.sub(r"\1\2", text)


def fingerprint(text: str) -> str:
    """Blind to spacing and apostrophes, which spreadsheets change unasked."""
    return blake2b(one_line(text.replace("'", "")).encode(), digest_size=_DIGITS // 2).hexdigest()


class Reference(NamedTuple):
    """Fingerprints: of each field's text, of the heading's id, and in each list of an entry's text to its id."""

    cause: str
    fields: Mapping[str, str]
    parent: str
    lists: Mapping[str, Mapping[str, str]]

    def __str__(self) -> str:
        lists = ("".join(text + id_ for text, id_ in self.lists[name].items()) for name in LISTS)
        return ":".join(["v1", self.cause, "".join(self.fields[name] for name in FIELDS) + self.parent, *lists])

    @classmethod
    def parse(cls, text: str) -> "Reference | None":
        match = _REFERENCE.fullmatch(text)
        if not match:
            return None
        *fields, parent = re.findall(PRINT, match[2])
        lists = (dict(re.findall(f"({PRINT})({PRINT})", part)) for part in match[3].split(":")[1:])
        return cls(match[1], dict(zip(FIELDS, fields, strict=True)), parent, dict(zip(LISTS, lists, strict=True)))


class CauseRow(NamedTuple):
    cause: CauseData
    depth: int
    mark: Mark  # in force, whether given or not
    fields: Mapping[str, str]
    lists: Mapping[str, Mapping[str, str]]  # the text of each entry, by id

    @property
    def reference(self) -> Reference:
        return Reference(
            self.cause.id,
            {name: fingerprint(text) for name, text in self.fields.items()},
            fingerprint(self.cause.parent or ""),
            {name: {fingerprint(text): fingerprint(id_) for id_, text in self.lists[name].items()} for name in LISTS},
        )

    def cells(self) -> list[str]:
        texts = {**self.fields, **{name: "\n".join(entries.values()) for name, entries in self.lists.items()}}
        texts["reference"] = str(self.reference)
        return [texts[name] for name in HEADINGS]


def cause_rows(knowledge: Knowledge, *, exact: bool = True) -> list[CauseRow]:
    """In outline order. With `exact`, a name that several things have is followed by the id in square brackets."""
    hierarchy = Hierarchy(knowledge.causes)
    items = labels_of([*knowledge.causes, *knowledge.observations], exact)
    actions = labels_of(knowledge.actions, exact)
    lists: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: {name: {} for name in LISTS})
    observations = {each.id: each for each in knowledge.observations}
    taken = set(map(plain, items.values()))
    for link in knowledge.links:
        text = items[link.item]
        if link.shows is not None and link.item in observations:
            state = one_line(tidy(state_words(observations[link.item]).get(link.shows, "")))
            is_anothers_name = exact and plain(with_state(text, state)) in taken
            text = with_state(f"{text} [{link.item}]" if is_anothers_name else text, state)
        lists[link.cause][link.role][link.item] = text
    for action in knowledge.actions:
        kind = RECOVERY * (action.kind == "recovery") + WORKAROUND * action.workaround
        for fix in action.fixes:
            lists[fix.cause]["action"][action.id] = actions[action.id] + kind
    causes = {cause.id: cause for cause in knowledge.causes}
    return [
        CauseRow(causes[id_], hierarchy.depth[id_], hierarchy.marks[id_], _fields(causes[id_], items), lists[id_])
        for id_ in hierarchy.order
    ]


def state_words(observation: ObservationData) -> dict[str, str]:
    """What a sheet calls each state: its label, if the labels tell the states apart."""
    labels = observation.state_labels
    are_distinct = len(set(labels)) == len(labels) == len(observation.states)
    return dict(zip(observation.states, labels if are_distinct else observation.states, strict=True))


def state_called(text: str, observation: ObservationData) -> str | None:
    words = state_words(observation)
    exact = [state for state, word in words.items() if word == text]
    close = [state for state, word in words.items() if plain(text) in (plain(tidy(word)), plain(state))]
    return next(iter(exact or close), None)


def _fields(cause: CauseData, labels: Mapping[str, str]) -> dict[str, str]:
    return {
        "name": one_line(tidy(cause.name)),
        "parent": labels[cause.parent] if cause.parent else "",
        "mark": MARK_WORDS[cause.mark],
        "question": paragraphs(cause.question),
        "remarks": paragraphs(cause.remarks),
    }


def labels_of(
    entries: Iterable[CauseData | ObservationData | ActionData | SetupData], exact: bool = True
) -> dict[str, str]:
    names = {entry.id: one_line(tidy(entry.name)) for entry in entries}
    prints = {id_: fingerprint(plain(name)) for id_, name in names.items()}
    uses = Counter(prints.values())
    return {
        id_: f"{name} [{id_}]" if exact and (uses[prints[id_]] > 1 or not name) else name for id_, name in names.items()
    }
