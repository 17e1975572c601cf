"""What is typed outlives whatever else is done on its page."""

from playwright.sync_api import expect

from acquisition.models import Cause, Comment, Observation
from acquisition.services import causes, comments, observations
from tests.acquisition.samples import picture, press
from tests.fixtures.browser import look
from workspace.services.undo import undo

KEPT = "not saved yet"


def click(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def test_remarks_and_a_mark_outlive_other_buttons_and_links_until_they_are_saved(visit, cast):
    page = visit(cast.expert, "causes/fuel/")
    page.get_by_label("Remarks").fill("Look at the gauge.")
    page.get_by_label("A heading: too").check()
    page.get_by_label("Who looks after").select_option(str(cast.expert.pk))
    click(page, "Assign")
    expect(page.get_by_text("Assigned “No fuel”")).to_be_visible()
    page.get_by_role("link", name="Its numbers").click()
    page.get_by_role("heading", name="Numbers of").wait_for()
    page.go_back()
    expect(page.get_by_text(KEPT)).to_have_count(2)
    look(page, "experts-kept")
    click(page, "Save")
    expect(page.get_by_text("Changed “No fuel”")).to_be_visible()
    expect(page.get_by_text(KEPT)).to_have_count(0)
    assert Cause.objects.values_list("remarks", "mark").get(key="fuel") == ("Look at the gauge.", "abstract")

    page.get_by_label("Add causes under it").fill("Leak")
    click(page, "Add causes")
    expect(page.get_by_role("link", name="Leak")).to_be_visible()
    expect(page.get_by_label("Add causes under it")).to_have_value("")


def test_kept_text_does_not_replace_what_a_colleague_wrote_meanwhile(visit, cast, project):
    page = visit(cast.expert, "causes/fuel/")
    page.get_by_label("Remarks").fill("Mine")
    causes.edit_cause(cast.second_expert, project, "fuel", remarks="Theirs")
    page.reload()
    expect(page.locator(".unsent blockquote")).to_have_text("Mine")
    expect(page.get_by_label("Remarks")).to_have_value("Theirs")
    click(page, "Use mine")
    page.reload()
    expect(page.get_by_label("Remarks")).to_have_value("Mine")
    click(page, "Discard")
    expect(page.get_by_label("Remarks")).to_have_value("Theirs")


def test_upload_and_save_each_take_both_the_photo_and_the_texts(visit, cast):
    for key, button in (("click", "Upload"), ("old", "Save")):
        page = visit(cast.expert, f"observations/about/{key}/")
        page.get_by_label("Help").fill("Open the bonnet.")
        page.get_by_label("Photo").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": picture()})
        click(page, button)
        expect(page.locator("img.photo")).to_be_visible()
        assert Observation.objects.get(key=key).help == "Open the bonnet."
    look(page, "experts-photo")


def test_a_comment_outlives_escape_and_resolve_sends_it(visit, cast, project):
    comments.add_comment(cast.engineer, project, "starter", "symptom", "Only when cold?")
    page = visit(cast.expert, "table/?at=starter&column=symptom")
    press(page, "Alt+c")
    page.get_by_label("Comment", exact=True).fill("No, always.")
    press(page, "Escape", "Alt+c")
    expect(page.get_by_text(KEPT)).to_be_visible()
    click(page, "Resolve")
    expect(page.get_by_text("2 resolved")).to_be_visible()
    expect(page.get_by_label("Comment", exact=True)).to_have_value("")
    assert Comment.objects.latest("pk").text == "No, always."


def test_saving_what_someone_deleted_says_who_did_and_keeps_the_text(visit, cast, project):
    page = visit(cast.expert, "observations/about/click/")
    address = page.url
    page.get_by_label("Help").fill("Open the bonnet.")
    observations.delete_observation(cast.second_expert, project, "click")
    click(page, "Save")
    expect(page.locator("main")).to_contain_text(f"{cast.second_expert}: Deleted “Clicking sound”")
    expect(page.locator("#unsent blockquote")).to_have_text("Open the bonnet.")
    look(page, "experts-deleted")
    undo(cast.second_expert, project, project.changes.latest("revision").revision)
    page.goto(address)
    expect(page.get_by_label("Help")).to_have_value("Open the bonnet.")


def test_forms_work_after_signing_in_again_in_another_tab(visit, cast):
    page = visit(cast.expert, "causes/fuel/")
    page.context.add_cookies([{"name": "csrftoken", "value": "a" * 32, "url": page.url.split("/projects")[0]}])
    page.get_by_label("Comment", exact=True).fill("Which tank?")
    click(page, "Add comment")
    expect(page.locator(".comment")).to_contain_text("Which tank?")
    page.get_by_label("Remarks").fill("Look at the gauge.")
    click(page, "Save")
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
