"""Parsers of workbooks, Word, HTML, Markdown and PDF. They run in a process of their own: see `bounded_process`."""
