import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from lxml import html
from playwright.sync_api import expect

from acquisition import limits
from acquisition.models.sheets import PendingTable
from acquisition.services import sheets
from acquisition.services.causes import delete_cause
from acquisition.services.knowledge import knowledge_of
from acquisition.services.knowledge_import import create_from_knowledge, load_knowledge
from tests.consulting.driving import answer_as_normal, notice
from tests.consulting.samples import example
from tests.fixtures.browser import look
from tests.fixtures.jobs import run_jobs
from tests.fixtures.people import client_of, enrol
from tests.tables.samples import FMEA, MANUAL, MATRIX, Offline, as_csv, as_workbook, items, paths, read
from workspace.errors import Forbidden
from workspace.models import Project
from workspace.services.undo import undo

NEW = "/projects/new/table/"


@pytest.fixture
def project(cast):
    return enrol(cast, create_from_knowledge(cast.owner, read(MANUAL)))


def import_page(project):
    return reverse("acquisition:import_table", args=[project.pk])


class Importing:
    def __init__(self, user, start, data, filename="pump.csv"):
        self.client = client_of(user)
        self.address = self.client.post(start, {"file": SimpleUploadedFile(filename, data)}).url
        self.page = self.client.get(self.address)

    def post(self, **changed):
        """The form as a browser sends it. A box is unticked with None."""
        form = html.fromstring(self.page.text).get_element_by_id("preview")
        fields = dict.fromkeys(form.xpath(".//input[@type='hidden']/@name"), "") | dict(form.form_values()) | changed
        self.page = self.client.post(self.address, {name: text for name, text in fields.items() if text is not None})
        return self.page


def test_nothing_is_stored_until_the_corrected_preview_is_accepted(cast):
    importing = Importing(cast.expert, NEW, as_csv([["Seen", "Because", "Then"], *MANUAL[1:]]))
    assert "No column names the causes" in importing.page.text
    assert "Seized bearing" in importing.post(column_0_0="symptom", column_0_1="cause").text
    assert not Project.objects.exists()
    importing.post(accept="", name="Pump stops")
    project = Project.objects.get()
    assert (project.name, paths(knowledge_of(project))) == ("Pump stops", paths(read(MANUAL)))
    assert importing.client.post(importing.address, {"accept": ""}).status_code == 404


def test_a_reloaded_preview_keeps_the_mended_columns(cast):
    importing = Importing(cast.expert, NEW, as_csv([["Seen", "Because", "Then"], *MANUAL[1:]]))
    importing.post(column_0_0="symptom", column_0_1="cause", name="Pump stops")
    importing.page = importing.client.get(importing.address)
    importing.post(accept="")
    assert paths(knowledge_of(Project.objects.get(name="Pump stops"))) == paths(read(MANUAL))


@pytest.mark.parametrize("rows", [MANUAL, MATRIX], ids=["without it", "with its namesake"])
def test_what_was_deleted_before_an_import_comes_back_with_its_numbers(cast, rows):
    project = enrol(cast, create_from_knowledge(cast.owner, read(MATRIX)))
    before = knowledge_of(project)
    delete_cause(cast.expert, project, "worn_bearing")
    deletion = project.revision
    assert Importing(cast.expert, import_page(project), as_csv(rows)).post(accept="").status_code == 302
    undo(cast.expert, project, deletion)
    after = knowledge_of(project)
    assert all(cause in after.causes for cause in before.causes)
    assert all(link in after.links for link in before.links)


def test_a_sheet_can_be_corrected_and_imported_again(cast, project):
    sheet = Offline(knowledge_of(project))
    for name in ("Blwon main fuse", "Blown main fuse"):
        sheet.rows[1]["Cause"] = name
        Importing(cast.expert, import_page(project), sheet.as_csv()).post(accept="")
        assert paths(knowledge_of(project))[0] == name


@pytest.mark.browser
def test_the_preview_says_what_would_be_renamed_and_lost(cast, open_page):
    project = enrol(cast, create_from_knowledge(cast.owner, example("car.json").knowledge))
    sheet = Offline(knowledge_of(project))
    sheet.replace("Low fuel pressure", "")
    sheet.replace("Jump-start the car", "Use jump leads")
    page = open_page(cast.expert, Importing(cast.expert, import_page(project), sheet.as_csv()).address)
    expect(page.locator("#lost")).to_contain_text("no longer lists “Low fuel pressure”, and loses the number for it")
    expect(page.locator("#lost")).to_contain_text("Out of use with it: its safety note, question")
    expect(page.locator("#renamed")).to_contain_text("“Jump-start the car” is renamed “Use jump leads”")
    look(page, "table-losses")


def test_a_table_can_be_pasted_and_discarded(cast):
    client = client_of(cast.expert)
    address = client.post(NEW, {"text": as_csv(MANUAL, "\t").decode()}).url
    assert "3 causes, 2 observations, 3 actions." in " ".join(client.get(address).text.split())
    client.post(address, {"discard": ""})
    assert not PendingTable.objects.exists()


def test_an_unreadable_file_is_refused_beside_its_field(cast):
    page = client_of(cast.expert).post(NEW, {"file": SimpleUploadedFile("a.pdf", b"%PDF-1.4 cut short")})
    assert "damaged" in page.context["form"].errors["file"][0]
    assert not PendingTable.objects.exists()


def test_a_windows_csv_is_read_once_its_encoding_is_chosen(cast):
    importing = Importing(cast.expert, NEW, "Panne;Cause\nFuite;Joint usé\n".encode("cp1252"))
    assert "not UTF-8 text" in importing.page.text
    importing.post(encoding="cp1252")
    importing.post(accept="")
    assert paths(knowledge_of(Project.objects.get())) == ["Joint usé"]


@pytest.mark.parametrize(("answer", "count"), [("seized_bearing", 3), ("", 4)])
def test_the_preview_asks_about_a_cause_in_another_wording(cast, project, answer, count):
    importing = Importing(cast.expert, import_page(project), as_csv([MANUAL[0], ["Hot", "Seized front bearing"]]))
    assert "The same as “Seized bearing”" in importing.page.text
    importing.post(same_seized_front_bearing=answer)
    importing.post(accept="")
    assert len(paths(knowledge_of(project))) == count


def test_ranges_for_a_reading_that_the_project_has_can_be_accepted(cast):
    levels = [["Fault", "Pressure", "Heat"], ["Leak", "Low", "Normal"], ["Dirt", "High", "High"]]
    ranges = [levels[0], ["Leak", "< 2", "1-5"], ["Dirt", "> 4", "> 5"], ["Normal", "2-4", "1-5"]]
    project = enrol(cast, create_from_knowledge(cast.owner, read(levels)))
    importing = Importing(cast.expert, import_page(project), as_csv(ranges))
    assert "normal: from 2 to below 4" in importing.page.text and "Accept and merge" in importing.page.text
    importing.post(accept="")
    assert knowledge_of(project).observations[0].ranges["normal"] == (2, 4)


def test_two_tabs_of_one_preview_each_accept_what_they_show(cast):
    importing = Importing(cast.expert, NEW, as_workbook(FMEA=FMEA, Manual=MANUAL), "pump.xlsx")
    first_tab = importing.page
    importing.post(used_0=None)
    importing.page = first_tab
    importing.post(accept="")
    assert len(paths(knowledge_of(Project.objects.get()))) == 5 + 3


def test_a_table_that_is_ticked_out_is_shown_so_before_it_can_be_accepted(cast):
    importing = Importing(cast.expert, NEW, as_workbook(FMEA=FMEA, Manual=MANUAL), "pump.xlsx")
    assert importing.post(used_0=None, accept="").status_code == 409
    importing.post(accept="")
    assert paths(knowledge_of(Project.objects.get())) == paths(read(MANUAL))


def test_a_merge_is_one_change_that_can_be_undone(cast, project):
    before, changes = knowledge_of(project), project.changes.count()
    importing = Importing(cast.expert, import_page(project), as_csv(MATRIX))
    assert "Undo" in importing.client.get(importing.post(accept="").url).text
    assert items(knowledge_of(project), "Blocked strainer")["Low flow alarm"] == (0.99,)
    assert project.changes.count() == changes + 1
    importing.client.post(reverse("workspace:undo", args=[project.pk, project.revision]))
    assert knowledge_of(project) == before


def test_a_preview_that_someone_has_overtaken_is_shown_again(cast, project):
    importing = Importing(cast.expert, import_page(project), as_csv(MATRIX))
    load_knowledge(cast.second_expert, project, read(FMEA), "Added more")
    assert importing.post(accept="").status_code == 409
    assert importing.post(accept="").status_code == 302
    assert len(paths(knowledge_of(project))) == 3 + 5 + 2


@pytest.mark.parametrize("extension", ["xlsx", "csv"])
def test_an_exported_sheet_comes_back_as_no_change(cast, project, extension):
    file = client_of(cast.expert).get(reverse("acquisition:export_table", args=[project.pk, extension]))
    importing = Importing(cast.expert, import_page(project), b"".join(file.streaming_content), f"a.{extension}")
    assert "Nothing would change" in importing.page.text


def test_only_experts_import_and_only_the_uploader_sees_a_preview(cast, project):
    address = Importing(cast.expert, import_page(project), as_csv(MATRIX)).address
    assert client_of(cast.second_expert).get(address).status_code == 404
    exports = [
        reverse("acquisition:print_table", args=[project.pk]),
        reverse("acquisition:export_table", args=[project.pk, "csv"]),
    ]
    for page in (import_page(project), address, *exports):
        assert [client_of(user).get(page).status_code for user in (cast.expert, cast.end_user, cast.outsider)] == [
            200,
            403,
            404,
        ]
    with pytest.raises(Forbidden):
        sheets.preview_table(cast.end_user, project, as_csv(MATRIX), "a.csv")


def test_a_table_given_to_the_pages_for_any_file_goes_to_the_preview(cast, project):
    for page in (reverse("consultation:upload"), reverse("consultation:transfer", args=[project.pk])):
        assert "Preview of pump.csv" in Importing(cast.expert, page, as_csv(MATRIX)).page.text


def test_waiting_tables_do_not_pile_up(cast):
    for _ in range(limits.MAX_WAITING_TABLES + 2):
        sheets.hold_table(cast.expert, None, as_csv(MANUAL), "a.csv")
    assert PendingTable.objects.count() == limits.MAX_WAITING_TABLES


def test_a_tables_text_stays_text(cast):
    bad = "<script>alert(1)</script>"
    page = Importing(cast.expert, NEW, as_csv([[bad], ["Cause", "Symptom", bad], [bad, bad, bad]])).page
    assert "alert(1)" in page.text and bad not in page.text


@pytest.mark.browser
def test_from_an_fmea_sheet_to_a_diagnosis(cast, open_page):
    page = open_page(cast.expert, NEW)
    look(page, "table-upload")
    data = as_workbook(Cover=[["Pump"]], FMEA=[["Pump FMEA"], [*FMEA[0][:3], "What happens", *FMEA[0][4:]], *FMEA[1:]])
    page.get_by_label("File").set_input_files({"name": "pump.xlsx", "mimeType": "application/zip", "buffer": data})
    page.get_by_role("button", name="Show the preview").click()
    expect(page.locator("#left-out")).to_contain_text("row 1. It stands above the headings.")
    page.get_by_label("What happens", exact=True).select_option("Symptoms")
    expect(page.locator(".result")).to_contain_text("Burning smell; No flow")
    expect(page.get_by_text("Someone notices")).to_be_visible(timeout=60_000)
    look(page, "table-preview")
    page.get_by_role("button", name="Accept and create the project").click()
    look(page, "table-imported")
    page.get_by_role("button", name="Try it").click()
    notice(page, "Puddle under the pump")
    expect(answer_as_normal(page)).to_contain_text("Dry running")
    page.goto(reverse("acquisition:print_table", args=[Project.objects.get().pk]))
    expect(page.get_by_role("row", name="Blocked fan")).to_contain_text("Clean the fan")
    look(page, "table-print")


@pytest.mark.browser
def test_a_large_table_is_imported_in_the_background_with_its_mended_columns(cast, open_page, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_RECORDS_IN_A_REQUEST", 0)
    page = open_page(cast.expert, NEW)
    page.get_by_label("Or paste the table").fill(as_csv([["Seen", "Cause", "Remedy"], *MANUAL[1:]]).decode())
    page.get_by_role("button", name="Show the preview").click()
    page.get_by_label("Seen", exact=True).select_option("Symptoms")
    expect(page.locator(".result")).to_contain_text("Pump is noisy")
    page.reload()
    page.get_by_role("button", name="Accept and create the project").click()
    expect(page.get_by_text("Waiting for a worker")).to_be_visible()
    look(page, "import-waiting")
    run_jobs()
    expect(page.get_by_role("link", name="Open the project")).to_be_visible()
    look(page, "import-done")
    assert knowledge_of(Project.objects.get()).links == read(MANUAL).links
