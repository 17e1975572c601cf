"""The blocks of a Word document (.docx)."""

import io
import re
from collections.abc import Iterator
from typing import Any

import docx
from docx.table import Table
from docx.text.paragraph import Paragraph

from acquisition.knowledge.documents.blocks import BOLD_LEVEL, DocumentBlock, check_cells

# The file keeps the English names of the built-in styles, whatever language Word shows them in.
_HEADING_STYLE = re.compile(r"Heading (\d)")


def blocks_of(data: bytes) -> Iterator[DocumentBlock]:
    document = docx.Document(io.BytesIO(data))
    styles = {style.style_id: style.name or "" for style in document.styles}
    for part in document.iter_inner_content():
        if isinstance(part, Table):
            yield DocumentBlock("table", rows=list(_rows(part, styles)))
        elif part.text.strip():
            yield _paragraph(part, styles)


def _paragraph(paragraph: Paragraph, styles: dict[str, str]) -> DocumentBlock:
    style = styles.get(paragraph._p.style or "", "")
    heading = _HEADING_STYLE.fullmatch(style)
    if heading:
        return DocumentBlock("heading", paragraph.text, int(heading[1]))
    if style == "Caption" or all(run.bold for run in paragraph.runs if run.text.strip(": ")):
        return DocumentBlock("heading", paragraph.text, BOLD_LEVEL)
    levels = paragraph._p.xpath("w:pPr/w:numPr/w:ilvl/@w:val")
    is_inner = levels not in ([], ["0"])
    return DocumentBlock("item" if _is_listed(paragraph, styles) else "paragraph", paragraph.text, int(is_inner))


def _is_listed(paragraph: Paragraph, styles: dict[str, str]) -> bool:
    return bool(paragraph._p.xpath("w:pPr/w:numPr")) or styles.get(paragraph._p.style or "", "").startswith("List")


def _rows(table: Table, styles: dict[str, str]) -> Iterator[list[str]]:
    """`row.cells` searches upwards from each merged cell, which takes quadratic time, so the elements are read."""
    above: list[str] = []
    for row in table.rows:
        check_cells(row.grid_cols_before + sum(cell.grid_span for cell in row._tr.tc_lst))
        texts = [""] * row.grid_cols_before
        for cell in row._tr.tc_lst:
            is_merged = cell.vMerge == "continue" and len(texts) < len(above)
            texts.append(above[len(texts)] if is_merged else _cell_text(cell, table, styles))
            texts += [""] * (cell.grid_span - 1)
        yield texts
        above = texts


def _cell_text(cell: Any, table: Table, styles: dict[str, str]) -> str:
    paragraphs = [Paragraph(element, table) for element in cell.xpath(".//w:p")]
    filled = [each for each in paragraphs if each.text.strip()]
    return "\n".join(f"• {each.text}" if _is_listed(each, styles) else each.text for each in filled)
