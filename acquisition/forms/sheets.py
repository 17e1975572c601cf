from collections.abc import Iterator, Mapping
from typing import Any

from django import forms
from django.core.files.uploadedfile import SimpleUploadedFile, UploadedFile

from acquisition.knowledge import limits
from acquisition.knowledge.suffixes import TABLE_SUFFIXES
from acquisition.knowledge.tables.headings import LABELS, Meaning
from acquisition.knowledge.tables.layout import SheetColumn
from acquisition.knowledge.tables.reader import LayoutChoices, OpenedTable
from acquisition.limits import MAX_PASTED_CHARACTERS

_PASTED = "Pasted table"


class UploadForm(forms.Form):
    file = forms.FileField(
        required=False,
        max_length=255,
        help_text="Excel, OpenDocument, CSV, TSV or Markdown.",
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
    """What the preview posts. `shown` is the sheet and header that its fields were drawn for."""

    sheet = forms.IntegerField(required=False)
    header = forms.IntegerField(required=False, min_value=0)
    shown = forms.RegexField(r"^[0-9]{1,9}:[0-9]{1,9}$", required=False)
    name = forms.CharField(required=False, max_length=200)
    seen = forms.IntegerField(required=False)

    def choices(self) -> LayoutChoices:
        """Another sheet has a header of its own, and another header has columns of its own."""
        self.is_valid()
        sheet, header = self.cleaned_data.get("sheet") or 0, self.cleaned_data.get("header")
        if not (shown := self.cleaned_data.get("shown")):
            return LayoutChoices()
        shown_sheet, shown_header = map(int, shown.split(":"))
        if sheet != shown_sheet:
            return LayoutChoices(sheet)
        return LayoutChoices(sheet, header, dict(_meanings(self.data)) if header == shown_header else {})

    def to_keep(self) -> dict[str, str]:
        """The fields that bring the same preview back."""
        self.is_valid()
        kept = {name: str(value) for name, value in self.cleaned_data.items() if value is not None}
        return kept | {f"column_{index}": meaning.value for index, meaning in _meanings(self.data)}

    @property
    def matches_preview(self) -> bool:
        return self.is_valid() and self.cleaned_data["shown"] == f"{self.choices().sheet}:{self.choices().header}"


def _meanings(data: Mapping[str, Any]) -> Iterator[tuple[int, Meaning]]:
    for index in range(limits.MAX_COLUMNS):
        if (meaning := data.get(f"column_{index}")) in LABELS:
            yield index, Meaning(meaning)


class PreviewForm(forms.Form):
    """The fields of a preview, set to how the table was read."""

    sheet = forms.ChoiceField()
    header = forms.ChoiceField(label="The headings are in")
    shown = forms.CharField(widget=forms.HiddenInput)
    seen = forms.IntegerField(widget=forms.HiddenInput)
    name = forms.CharField(
        label="The overall problem", required=False, max_length=200, help_text="It also names the project."
    )

    def __init__(self, table: OpenedTable, name: str, seen: int | None) -> None:
        layout = self._layout = table.layout
        sheet = next(at for at, sheet in enumerate(table.sheets) if sheet is layout.sheet)
        shown = {"sheet": sheet, "header": layout.header, "shown": f"{sheet}:{layout.header}"}
        super().__init__(initial=shown | {"name": name, "seen": seen})
        rows = [(row.number, f"Row {row.number}: {row.text[:60]}") for row in layout.sheet.rows[: limits.HEADER_WITHIN]]
        self.fields["header"].widget.choices = [*rows, (0, "No row: the table has no headings")]
        self.fields["sheet"].widget.choices = [(at, sheet.name) for at, sheet in enumerate(table.sheets)]
        for column in layout.columns:
            self.fields[f"column_{column.index}"] = forms.ChoiceField(
                label=column.title, choices=list(LABELS.items()), initial=column.meaning
            )

    def columns(self) -> list[tuple[SheetColumn, forms.BoundField]]:
        return [(column, self[f"column_{column.index}"]) for column in self._layout.columns]
