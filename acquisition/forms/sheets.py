from collections.abc import Mapping
from typing import Any, NamedTuple

from django import forms
from django.core.files.uploadedfile import SimpleUploadedFile, UploadedFile
from pydantic import ValidationError

from acquisition.knowledge.limits import HEADER_WITHIN
from acquisition.knowledge.suffixes import TABLE_SUFFIXES
from acquisition.knowledge.tables.columns import SheetColumn
from acquisition.knowledge.tables.meanings import Meaning
from acquisition.knowledge.tables.other_wordings import CauseMatch
from acquisition.knowledge.tables.reader import FoundTable, LayoutChoices
from acquisition.knowledge.tables.text_files import SEPARATORS
from acquisition.limits import MAX_PASTED_CHARACTERS, MAX_PREVIEWED_COLUMNS, MAX_PREVIEWED_MATCHES
from acquisition.services.sheets import Preview
from workspace.encodings import ENCODINGS
from workspace.errors import InputError

_MEANINGS = {meaning: meaning.label for meaning in Meaning}
_PASTED = "Pasted table"
_SHOWN = "initial-"  # Django's prefix for the hidden field that holds what a field was drawn with


class UploadForm(forms.Form):
    file = forms.FileField(
        required=False,
        max_length=255,
        help_text="Excel, OpenDocument, CSV, Word, PDF, HTML or Markdown.",
        widget=forms.FileInput(attrs={"accept": ",".join(TABLE_SUFFIXES)}),
    )
    text = forms.CharField(
        label="Or paste the table",
        required=False,
        strip=False,
        max_length=MAX_PASTED_CHARACTERS,
        help_text="Copy the cells from a spreadsheet or a web page, with their headings.",
        widget=forms.Textarea(attrs={"rows": 7, "wrap": "off"}),
    )

    def __init__(self, *args: Any) -> None:
        super().__init__(*args)
        del self.fields["text"].widget.attrs["maxlength"]  # a browser would cut the table short in silence

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["file"]) == bool(self.cleaned_data["text"].strip()):
            self.add_error("file", "Either choose a file or paste a table.")

    def table(self) -> UploadedFile:
        return self.cleaned_data["file"] or SimpleUploadedFile(_PASTED, self.cleaned_data["text"].encode())


class SubmittedChoices(forms.Form):
    """What the preview posts. `shown` holds the choices that it was drawn with, so that two tabs do not mix theirs."""

    shown = forms.CharField()
    name = forms.CharField(required=False, max_length=200)
    seen = forms.IntegerField(required=False)

    def shown_choices(self) -> LayoutChoices:
        return _checked(self.data.get("shown", "{}"))

    def choices(self) -> LayoutChoices:
        """Only a field that the person has changed becomes a choice. The others stay guesses, and may change."""
        chosen = self.shown_choices().model_dump(mode="json")
        changes = dict(self._changes())
        if changes.keys() & {"separator", "encoding"}:  # the file then has other tables
            chosen |= {name: changes.get(name, chosen[name]) or None for name in ("separator", "encoding")}
            return _checked(chosen | {"tables": {}, "same_causes": {}})
        for name, value in sorted(changes.items()):
            kind, _, rest = name.partition("_")
            if kind == "same":
                chosen["same_causes"][rest] = value
            elif kind in ("column", "header", "used"):
                _correct_table(chosen["tables"], kind, rest, value)
        return _checked(chosen)

    def _changes(self) -> list[tuple[str, str]]:
        names = [name.removeprefix(_SHOWN) for name in self.data if name.startswith(_SHOWN)]
        ticks = {name: str(name in self.data) for name in names if name.startswith("used_")}
        values = {name: ticks.get(name) or str(self.data.get(name, "")) for name in names}
        return [(name, value) for name, value in values.items() if value != self.data[_SHOWN + name]]


def _correct_table(tables: dict[str, Any], kind: str, place: str, value: str) -> None:
    table, _, column = place.partition("_")
    chosen = tables.setdefault(table, {"meanings": {}})
    if kind == "column":
        chosen["meanings"][column] = value
    else:
        chosen[kind] = value
    if kind == "header":  # other headings have columns of their own
        chosen["meanings"] = {}


def _checked(choices: str | Mapping[str, Any]) -> LayoutChoices:
    try:
        if isinstance(choices, str):
            return LayoutChoices.model_validate_json(choices)
        return LayoutChoices.model_validate(choices)
    except ValidationError:
        raise InputError("These are not choices that the preview offers. Load it again.") from None


class TableFields(NamedTuple):
    table: FoundTable
    used: forms.BoundField
    header: forms.BoundField | None  # None in a file with too many columns to show them all
    columns: list[tuple[SheetColumn, forms.BoundField]]
    is_open: bool


class PreviewForm(forms.Form):
    """The fields of a preview, set to how the file was read."""

    shown = forms.CharField(widget=forms.HiddenInput)
    seen = forms.IntegerField(widget=forms.HiddenInput)
    name = forms.CharField(
        label="The overall problem", required=False, max_length=200, help_text="It also names the project."
    )

    def __init__(self, preview: Preview, choices: LayoutChoices, name: str) -> None:
        seen = preview.project.revision if preview.project else None
        super().__init__(initial={"shown": choices.model_dump_json(), "name": name, "seen": seen})
        found = preview.table.tables if preview.table and not preview.table.own_sheet else ()
        self.text_fields = self._text_fields(preview, choices) if preview.is_text else []
        self.tables: list[TableFields] = []
        self._columns_left = MAX_PREVIEWED_COLUMNS
        for at, table in sorted(enumerate(found), key=lambda pair: not pair[1].layout.lists_failures):
            has_doubts = not table.why_unused and any(column.doubt for column in table.layout.columns)
            self.tables.append(self._table_fields(at, table, len(found) == 1 or at in choices.tables or has_doubts))
        matches = preview.reading.matches[:MAX_PREVIEWED_MATCHES] if preview.reading else ()
        self.matches = list(map(self._match_field, matches))

    def _choice(self, name: str, label: str, options: Mapping[Any, str], value: object) -> forms.BoundField:
        self.fields[name] = forms.ChoiceField(
            label=label, choices=list(options.items()), initial=value, required=False, show_hidden_initial=True
        )
        return self[name]

    def _text_fields(self, preview: Preview, choices: LayoutChoices) -> list[forms.BoundField]:
        fields = [self._choice("encoding", "Encoding", ENCODINGS, choices.encoding or "utf-8")]
        found = preview.table.tables[0].layout.sheet.separator if preview.table else choices.separator or ""
        if found or not preview.table:
            fields.append(self._choice("separator", "Separator", {"": "Find it"} | SEPARATORS, found))
        return fields

    def _table_fields(self, at: int, table: FoundTable, is_open: bool) -> TableFields:
        layout = table.layout
        self.fields[f"used_{at}"] = forms.BooleanField(
            label=table.name, initial=not table.why_unused, required=False, show_hidden_initial=True
        )
        if self._columns_left <= 0:
            return TableFields(table, self[f"used_{at}"], None, [], False)
        self._columns_left -= len(layout.columns)
        rows = {row.number: f"Row {row.number}: {row.text[:60]}" for row in layout.sheet.rows[:HEADER_WITHIN]}
        rows[0] = "No row: the table has no headings"
        header = self._choice(f"header_{at}", "The headings are in", rows, layout.header)
        columns = [
            (column, self._choice(f"column_{at}_{column.index}", column.title, _MEANINGS, column.meaning))
            for column in layout.columns
        ]
        return TableFields(table, self[f"used_{at}"], header, columns, is_open)

    def _match_field(self, match: CauseMatch) -> forms.BoundField:
        options = {"": "A new cause"} | {cause.id: f"The same as “{cause.name}”" for cause in match.candidates}
        return self._choice(
            f"same_{match.cause.id}", match.cause.name, options, match.chosen.id if match.chosen else ""
        )
