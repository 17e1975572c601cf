from pathlib import PurePath
from typing import Any

from django import forms

from acquisition.knowledge.suffixes import KNOWLEDGE_SUFFIX, TABLE_SUFFIXES
from networks import formats
from networks.diagnostic_model import Model
from networks.limits import MAX_BYTES_READ_IN_A_REQUEST, MAX_UPLOAD_BYTES
from networks.model_files import read_model
from workspace.encodings import ENCODINGS
from workspace.errors import TooLarge

NETWORK_FILES = "BIF, XMLBIF, HUGIN .net, GeNIe .xdsl, Netica .dne or UAI"


class FileForm(forms.Form):
    file = forms.FileField(max_length=255)
    encoding = forms.ChoiceField(
        required=False,
        choices=[("", "UTF-8"), *((name, label) for name, label in ENCODINGS.items() if name != "utf-8")],
        help_text="Of a table or network in text. Choose another if letters come out wrong.",
    )

    def __init__(self, *args: Any, knowledge: bool = True, network: bool = True) -> None:
        super().__init__(*args)
        kinds = [
            *[("A table or manual: Excel, CSV, Word, PDF, HTML or Markdown", list(TABLE_SUFFIXES))] * knowledge,
            *[("A knowledge file: .json", [KNOWLEDGE_SUFFIX])] * knowledge,
            *[(f"A network: {NETWORK_FILES}", [*formats.READ_SUFFIXES, ".gz"])] * network,
        ]
        self.fields["file"].help_text = " ".join(f"{words}." for words, _ in kinds)
        self.fields["file"].widget.attrs["accept"] = ",".join(suffix for _, suffixes in kinds for suffix in suffixes)

    @property
    def filename(self) -> str:
        return self.cleaned_data["file"].name

    @property
    def is_table(self) -> bool:
        """A table is previewed before anything is stored."""
        return PurePath(self.filename).suffix.lower() in TABLE_SUFFIXES

    @property
    def is_large(self) -> bool:
        return bool(self.cleaned_data["file"].size > MAX_BYTES_READ_IN_A_REQUEST)

    def content(self) -> bytes:
        file = self.cleaned_data["file"]
        if file.size > MAX_UPLOAD_BYTES:
            raise TooLarge(f"A file may be {MAX_UPLOAD_BYTES // 2**20} MB at most.", field="file")
        return bytes(file.read())

    def model(self) -> Model:
        return read_model(self.content(), self.filename, encoding=self.cleaned_data["encoding"])


class ProjectFromFileForm(FileForm):
    name = forms.CharField(
        label="Project name", required=False, max_length=200, help_text="Left empty, it is taken from the file."
    )
