"""Any file of tables as titled grids. What kind of file it is comes from its first bytes, or else from its name."""

import hashlib
import io
import re
import zipfile
from collections.abc import Sequence
from pathlib import PurePath
from typing import NamedTuple

from acquisition.knowledge import limits
from acquisition.knowledge.documents.blocks import DocumentBlock
from acquisition.knowledge.documents.bounded_process import parse_apart
from acquisition.knowledge.tables.document_grids import grids_in
from acquisition.knowledge.tables.grid import Sheet
from acquisition.knowledge.tables.text_files import is_markdown, separated_text
from acquisition.knowledge.tables.vocabulary import HEADING_WORDS, pattern_of
from workspace.caches import MEGABYTE, ByteCache
from workspace.encodings import decode_text
from workspace.errors import InputError, TooLarge

_ZIP = b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_NOT_READ = {
    b"\x89PNG": "This is a picture. Run text recognition (OCR) on it, or type the table in.",
    b"\xff\xd8\xff": "This is a picture. Run text recognition (OCR) on it, or type the table in.",
    b"{\\rtf": "This is rich text (RTF). Save it as .docx.",
}
_DECLARED_ENCODING = re.compile(rb"<meta[^<>]+charset=[\"']?([\w-]+)", re.IGNORECASE)
_WEB_PAGE = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|table)", re.IGNORECASE)
_CUES = pattern_of(
    f"*{word}*" if len(word) > 6 else word
    for kind in ("cause", "action", "mode")
    for word in HEADING_WORDS[kind]
    if not word.startswith("=")
)


class FileGrids(NamedTuple):
    grids: list[Sheet]
    notices: list[str]  # about what was not read


def _bytes_of(blocks: Sequence[DocumentBlock]) -> int:
    return sum(300 + 4 * len(block.text) + sum(80 + 4 * len(c) for row in block.rows for c in row) for block in blocks)


# A program may read one file several times, with other choices.
parsed_files: ByteCache[list[DocumentBlock]] = ByteCache(32 * MEGABYTE, _bytes_of)


class Document(NamedTuple):
    """A file as its parser takes it. `parser` names a module of the package `documents`."""

    parser: str
    data: bytes

    @property
    def digest(self) -> str:
        return f"{self.parser} {hashlib.sha256(self.data).hexdigest()}"

    def blocks(self) -> list[DocumentBlock]:
        arguments = [_CUES] if self.parser == "pdf_files" else []
        return parsed_files.fetch(self.digest, lambda: parse_apart(self.parser, self.data, *arguments))


def check_size(size: int) -> None:
    if size > limits.MAX_TABLE_FILE_BYTES:
        raise TooLarge(f"A file of tables may be {limits.MAX_TABLE_FILE_BYTES // 2**20} MB at most.", field="file")


def is_text(data: bytes) -> bool:
    return not data.startswith((_ZIP, _OLD_OFFICE, b"%PDF-", *_NOT_READ))


def read_grids(
    data: bytes,
    filename: str,
    separator: str | None = None,
    encoding: str | None = None,
    most_rows: int = limits.MAX_ROWS,
    blocks: Sequence[DocumentBlock] | None = None,
) -> FileGrids:
    """Every sheet, table and section that is not empty. Give the file's `blocks` if it has been parsed already."""
    if blocks is None:
        document = document_in(data, filename, separator, encoding)
        if document is None:
            sheet = separated_text(decode_text(data, encoding), separator, most_rows)
            return FileGrids([sheet] if sheet.rows else [], [])
        blocks = document.blocks()
    return FileGrids(grids_in(blocks, most_rows), [block.text for block in blocks if block.kind == "notice"])


def document_in(data: bytes, filename: str, separator: str | None, encoding: str | None) -> Document | None:
    """None for separated text, which needs no parser. Text is UTF-8 unless `encoding` names another."""
    check_size(len(data))
    suffix = PurePath(filename).suffix.lower()
    if not is_text(data):
        return Document(_binary_parser(data, suffix), data)
    if suffix in (".html", ".htm") or _WEB_PAGE.match(data):
        declared = _DECLARED_ENCODING.search(data[:2048])
        return Document("web_pages", decode_text(data, encoding or (declared and declared[1].decode())).encode())
    text = decode_text(data, encoding)
    return Document("markdown_files", text.encode()) if not separator and is_markdown(text, suffix) else None


def _binary_parser(data: bytes, suffix: str) -> str:
    for start, refusal in _NOT_READ.items():
        if data.startswith(start):
            raise InputError(refusal)
    if data.startswith(_ZIP):
        return _zipped_parser(data)
    if data.startswith(_OLD_OFFICE) and suffix in (".doc", ".docx"):
        raise InputError("This Word file is in the old format, or has a password. Save it as .docx without one.")
    return "workbooks" if data.startswith(_OLD_OFFICE) else "pdf_files"


def _zipped_parser(data: bytes) -> str:
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise InputError("This file is damaged. Open it in its own program and save it again.") from None
    if sum(member.file_size for member in members) > limits.MAX_UNZIPPED_BYTES:
        raise TooLarge(f"A file may be {limits.MAX_UNZIPPED_BYTES // 2**20} MB at most when unzipped.")
    folders = {member.filename.partition("/")[0] for member in members}
    if "word" in folders:
        return "word_files"
    if "xl" in folders or ("content.xml" in folders and b"opendocument.text" not in data[:100]):
        return "workbooks"
    raise InputError("This is neither a workbook nor a Word document. Save it as .xlsx, .docx or .pdf.")
