"""The blocks of a Markdown file, given in UTF-8. It may hold HTML, so it is read as the page that it renders to."""

from collections.abc import Iterator

from markdown_it import MarkdownIt

from acquisition.knowledge.documents import web_pages
from acquisition.knowledge.documents.blocks import DocumentBlock


def blocks_of(data: bytes) -> Iterator[DocumentBlock]:
    page = MarkdownIt("commonmark").enable("table").render(data.decode())
    return web_pages.blocks_of(page.encode())
