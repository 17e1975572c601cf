"""A file that takes long to parse does not hold the server's threads."""

import pytest
from playwright.sync_api import expect

from acquisition.knowledge.documents.bounded_process import parse_apart
from acquisition.knowledge.tables.grid_files import parsed_files
from acquisition.models.sheets import ParsedTable
from acquisition.services.knowledge import knowledge_of
from acquisition.services.sheets import accept_held, hold_upload, preview_table
from tests.fixtures.browser import look
from tests.fixtures.jobs import run_jobs
from tests.tables.samples import MANUAL, as_workbook, paths, read
from tests.tables.test_pages import NEW, Importing
from workspace.errors import TooOften
from workspace.interruption import Interrupted, interruptible
from workspace.models import Job, Project
from workspace.services import budgeted_work
from workspace.services.background_changes import start_change


@pytest.fixture
def parsing_is_slow(monkeypatch):
    monkeypatch.setattr("workspace.services.budgeted_work.REQUEST_WORK_SECONDS", 0)


def test_a_slow_file_is_parsed_by_a_worker_and_only_once(cast, parsing_is_slow, monkeypatch):
    importing = Importing(cast.expert, NEW, as_workbook(Faults=MANUAL), "pump.xlsx")
    assert "<progress" in importing.page.text
    run_jobs()
    parsed_files.clear()  # as in another process
    monkeypatch.delattr("acquisition.knowledge.tables.grid_files.parse_apart")
    importing.page = importing.client.get(importing.address)
    assert "Seized bearing" in importing.post(name="Pump stops").text
    importing.post(accept="")
    assert paths(knowledge_of(Project.objects.get())) == paths(read(MANUAL))
    assert Job.objects.get().result is None
    assert not ParsedTable.objects.exists()


def test_a_waiting_import_parses_its_file_if_no_preview_has(cast, parsing_is_slow):
    pending = hold_upload(cast.expert, None, as_workbook(Faults=MANUAL), "pump.xlsx", "")
    start_change(cast.expert, None, accept_held, "Import", NEW, table_id=pending.pk, choices={}, name="", seen=None)
    run_jobs()
    assert paths(knowledge_of(Project.objects.get())) == paths(read(MANUAL))


def test_a_workers_refusal_is_shown_in_the_preview(cast, parsing_is_slow):
    importing = Importing(cast.expert, NEW, b"%PDF-1.4 cut short", "a.pdf")
    run_jobs()
    assert "This file is damaged" in importing.client.get(importing.address).text
    assert Job.objects.count() == 1


def test_discarding_a_file_cancels_its_parsing(cast, parsing_is_slow):
    Importing(cast.expert, NEW, as_workbook(Faults=MANUAL), "pump.xlsx").post(discard="")
    assert Job.objects.get().state == Job.State.CANCELLED


def test_the_preview_replaces_the_progress_bar(cast, open_page, parsing_is_slow):
    page = open_page(cast.expert, Importing(cast.expert, NEW, as_workbook(Slow=MANUAL), "pump.xlsx").address)
    look(page, "table-parsing")
    run_jobs()
    expect(page.locator("#preview")).to_contain_text("Seized bearing")
    page.get_by_role("button", name="Accept and create").click()
    expect(page.locator("h1")).to_have_text("The table is in")


def test_a_parser_is_ended_when_nobody_waits_for_it():
    with interruptible(lambda: True), pytest.raises(Interrupted):
        parse_apart("markdown_files", b"A paragraph\n\n" * 200_000)


def test_a_program_has_one_file_parsed_at_a_time(cast, parsing_is_slow, monkeypatch):
    data = as_workbook(Faults=MANUAL)
    assert preview_table(cast.expert, None, data, "pump.xlsx").reading
    monkeypatch.setitem(budgeted_work._attempts, str(cast.expert.pk), budgeted_work._Attempt())
    with pytest.raises(TooOften):
        preview_table(cast.expert, None, data, "pump.xlsx")
