"""From an empty database to a diagnosis, in a browser, with nothing prepared but the link that the server prints."""

from playwright.sync_api import expect

from tests.acquisition.samples import press, saved
from tests.consulting.driving import answer_as_normal, notice
from tests.fixtures.browser import look
from tests.fixtures.people import PASSWORD
from workspace.services.invitations import invite_first_administrator

ROWS = {
    "Blown fuse": ("Lamp stays dark", "Replace the fuse"),
    "Furred element": ("White flakes in the water", "Descale it"),
    "Split seal": ("Puddle under the kettle", "Fit a new seal"),
}


def follow(page, name):
    with page.expect_navigation():
        page.get_by_role("link", name=name, exact=True).first.click()


def create_account(page, name):
    page.get_by_label("Your name").fill(name)
    page.get_by_label("E-mail address").fill(f"{name.replace(' ', '.')}@example.org")
    page.get_by_label("Password").fill(PASSWORD)
    with page.expect_navigation():
        page.get_by_role("button", name="Create account").click()
    return page


def invited(open_page, owner, role, **options):
    follow(owner, "People")
    owner.get_by_role("radio", name=role).check()
    owner.get_by_role("button", name="Invite").click()
    return create_account(open_page(None, owner.get_by_label("Invitation link").input_value(), **options), role)


def describe_the_kettle(expert):
    follow(expert, "Add causes")
    expect(expert.get_by_label("New cause")).to_be_focused()
    expert.keyboard.type("".join(f"{cause}\n" for cause in ROWS))
    press(expert, "Escape")
    saved(expert)
    follow(expert, "Table")
    for cause, (symptom, repair) in ROWS.items():
        expert.get_by_role("rowheader", name=cause).focus()
        press(expert, "Tab", "Tab")
        expert.keyboard.type(f"{symptom}\n")
        press(expert, "Tab", "Tab")
        expert.keyboard.type(f"{repair}\n")
        saved(expert)


def test_an_experts_table_becomes_a_guide_that_leads_an_end_user_to_the_cause(open_page, worker):
    owner = create_account(open_page(None, invite_first_administrator()), "Owner")
    look(owner, "empty-home")
    owner.locator("a[href='/projects/new/']").first.click()
    owner.get_by_label("overall problem").fill("Kettle does not work")
    owner.get_by_label("overall problem").press("Enter")

    describe_the_kettle(invited(open_page, owner, "Expert"))

    engineer = invited(open_page, owner, "Engineer")
    follow(engineer, "Network")
    for name in ("Split seal", "Puddle under the kettle", "Fit a new seal"):
        expect(engineer.locator(".node", has_text=name).first).to_be_visible()
    follow(engineer, "Publish")
    expect(engineer.get_by_text("pgmpy computes the same beliefs")).to_be_visible()
    engineer.get_by_role("button", name="Publish this draft").click()
    expect(engineer.get_by_role("status").first).to_contain_text("Guide 1")

    end_user = invited(open_page, owner, "End user", phone=True)
    end_user.get_by_role("button", name="Start a consultation").click()
    notice(end_user, "Puddle under the kettle")
    end_user.reload()
    expect(answer_as_normal(end_user, with_worker=True).locator(".how-sure")).to_contain_text("Split seal")
    expect(end_user.locator("h1")).to_contain_text("Fit a new seal")
