"""Saving over a connection that drops, hangs or has been signed out."""

import pytest
from playwright.sync_api import expect

from acquisition.knowledge.file import parse_knowledge
from acquisition.models import Comment
from acquisition.services import causes, comments
from acquisition.services.knowledge_import import create_from_knowledge
from tests.consulting.samples import PUMP
from tests.fixtures.browser import look
from tests.fixtures.people import PASSWORD, enrol
from workspace.models import Token, User


@pytest.fixture
def project(transactional_db, cast):
    return enrol(cast, create_from_knowledge(cast.owner, parse_knowledge(PUMP)))


@pytest.fixture
def thread(open_page, cast, project):
    page = open_page(cast.expert, f"/projects/{project.pk}/table/comments/seal/symptom/")
    page.locator(".thread textarea").fill("Only when cold.")
    return page


def on_next_post(page, handle):
    unused = [handle]

    def once(route):
        if unused and route.request.method == "POST":
            unused.pop()(route)
        else:
            route.fallback()

    page.route("**/*", once)


def lose_the_reply(route):
    route.fetch()
    route.abort()


def make_token(page):
    page.get_by_label("Name").fill("Vehicle")
    page.get_by_role("button", name="Make the token").dblclick()


def sign_in_again_in_another_tab(page):
    tab = page.context.new_page()
    tab.goto("/account/")
    tab.get_by_role("button", name="Sign out").click()
    tab.get_by_label("E-mail address").fill("expert@example.org")
    tab.get_by_label("Password").fill(PASSWORD)
    tab.get_by_role("button", name="Sign in").click()
    expect(tab.get_by_role("button", name="Sign out")).to_be_visible()


def test_a_double_click_and_a_reload_make_one_token_and_the_next_form_another(open_page, cast, project):
    page = open_page(cast.expert, f"/projects/{project.pk}/tokens/")
    make_token(page)
    secret = page.locator("#secret").input_value()
    page.reload()
    expect(page.locator("#secret")).to_have_value(secret)
    assert Token.objects.count() == 1
    make_token(page)
    expect(page.get_by_role("button", name="Revoke")).to_have_count(2)


def test_reloading_the_browsers_error_page_after_a_lost_reply_shows_the_first_result(open_page, cast, project):
    page = open_page(cast.expert, "/projects/new/")
    name = page.locator("main input[type=text]").first
    create = page.get_by_role("button", name="Create project")
    on_next_post(page, lose_the_reply)
    name.fill("Boiler is cold")
    create.click()
    page.wait_for_url("chrome-error://**")
    page.reload()
    expect(page.locator(".menu-title")).to_have_text("Boiler is cold")
    made = cast.expert.memberships.filter(project__name="Boiler is cold")
    assert made.count() == 1


def test_going_back_from_a_result_and_submitting_again_is_a_new_request(open_page, cast, project):
    page = open_page(cast.expert, "/projects/new/")
    for _ in range(2):
        page.locator("main input[type=text]").first.fill("Boiler is cold")
        page.get_by_role("button", name="Create project").click()
        expect(page.locator(".menu-title")).to_have_text("Boiler is cold")
        page.go_back()
    assert cast.expert.memberships.filter(project__name="Boiler is cold").count() == 2


def test_a_post_whose_reply_is_lost_is_shown_as_unsaved_and_trying_again_saves_it_once(thread):
    on_next_post(thread, lose_the_reply)
    thread.locator("#send-symptom").click()
    expect(thread.locator(".unsaved")).to_contain_text("This may not be saved. The server cannot be reached.")
    look(thread, "unsaved")
    thread.locator("#send-symptom").evaluate("button => button.replaceWith(button.cloneNode(true))")  # a live update
    thread.get_by_role("button", name="Try again").click()
    expect(thread.locator("#said-symptom")).to_contain_text("Only when cold.")
    expect(thread.locator(".unsaved")).to_have_count(0)
    assert Comment.objects.count() == 1


def test_a_hanging_save_says_so_until_it_ends(thread):
    held = []
    on_next_post(thread, held.append)
    thread.locator("#send-symptom").click()
    expect(thread.get_by_text("Still saving…")).to_be_visible()
    look(thread, "still-saving")
    held[0].continue_()
    expect(thread.get_by_text("Still saving…")).to_be_hidden()
    expect(thread.locator("#said-symptom")).to_contain_text("Only when cold.")


def test_open_pages_can_post_after_a_sign_in_in_another_tab(thread):
    account = thread.context.new_page()
    account.goto("/account/")
    sign_in_again_in_another_tab(thread)
    thread.locator("#send-symptom").click()
    expect(thread.locator("#said-symptom")).to_contain_text("Only when cold.")
    account.get_by_role("button", name="Save").click()
    expect(account.get_by_text("Saved.")).to_be_visible()


def test_the_pages_that_explain_a_change_a_refused_undo_and_a_suspension(open_page, cast, project):
    User.objects.filter(pk=cast.expert.pk).update(is_administrator=True)
    causes.delete_cause(cast.expert, project, "seal")
    page = open_page(cast.expert, f"/projects/{project.pk}/history/{project.revision}/")
    look(page, "change-deletion")
    frost = causes.add_cause(cast.expert, project, "down", "Frost")
    comments.add_comment(cast.second_expert, project, frost.key, "", "Only in January.")
    page.goto(f"/projects/{project.pk}/history/{frost.revision}/")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".notice.danger")).to_contain_text("Second expert: Commented on “Frost”.")
    look(page, "undo-refused")
    page.goto("/accounts/")
    page.get_by_role("listitem").filter(has_text="owner@").get_by_role("button", name="Suspend").click()
    look(page, "sole-owner")
    page.get_by_role("button", name="Suspend anyway").click()
    expect(page.locator(".badge.danger")).to_have_text("suspended")
