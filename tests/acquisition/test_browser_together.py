"""Two people at once."""

from playwright.sync_api import expect

from acquisition.models import Cause, Observation
from acquisition.services import causes, comments, observations
from tests.acquisition.samples import cell, name_box, outline_of, press, saved, table_of
from tests.fixtures.browser import look


def test_edits_to_different_fields_both_stay_and_appear_without_disturbing_typing(visit, cast, project):
    mine, theirs = visit(cast.expert, "table/"), visit(cast.second_expert, "table/")
    cell(mine, "starter", "symptom").focus()
    mine.keyboard.type("Grinding no")
    cell(theirs, "starter", "symptom").focus()
    theirs.keyboard.type("Smoke\n")
    cell(theirs, "starter", "remarks").click()
    theirs.keyboard.type(" Gently.\n")
    causes.move_cause(cast.owner, project, "starter", "no_start", "")

    expect(cell(mine, "starter", "remarks")).to_have_text("Tap it first. Gently.")
    expect(mine.locator("#rows tr").nth(1)).to_have_attribute("data-key", "starter")
    mine.keyboard.type("ise\n")
    for page in (mine, theirs):
        expect(cell(page, "starter", "symptom").locator(".chip")).to_have_text(
            ["Clicking sound", "Smoke", "Grinding noise"]
        )


def test_the_second_to_edit_a_field_sees_both_values_and_chooses(visit, cast, project):
    mine, theirs = visit(cast.expert, "table/"), visit(cast.second_expert, "table/")
    for page, text in ((mine, " Use a hammer."), (theirs, " Never hit it.")):
        cell(page, "starter", "remarks").click()
        page.keyboard.type(text)
    press(theirs, "Enter")
    saved(theirs)
    expect(cell(mine, "starter", "remarks").locator(".text")).to_have_text("Tap it first. Never hit it.")
    press(mine, "Enter")

    expect(mine.locator("#tray dd")).to_have_text(["Tap it first. Never hit it.", "Tap it first. Use a hammer."])
    look(mine, "experts-conflict")
    assert Cause.objects.get(key="starter").remarks == "Tap it first. Never hit it."
    press(mine, "Alt+1")
    expect(cell(theirs, "starter", "remarks")).to_have_text("Tap it first. Use a hammer.")


def test_in_the_outline_typed_text_outlives_a_rename_and_a_deletion_by_someone_else(visit, cast, project):
    page = visit(cast.expert, "causes/?at=fuel")
    page.keyboard.type(" in the tank")
    causes.edit_cause(cast.second_expert, project, "fuel", name="Out of fuel")
    causes.edit_cause(cast.second_expert, project, "battery", name="Dead battery")
    expect(name_box(page, "battery")).to_have_value("Dead battery")
    press(page, "ArrowUp")
    expect(page.locator("#tray dd")).to_have_text(["Out of fuel", "No fuel in the tank"])
    page.get_by_role("button", name="Keep theirs").click()
    expect(name_box(page, "fuel")).to_have_value("Out of fuel")

    page.keyboard.type(" motor")
    causes.delete_cause(cast.second_expert, project, "electrics")
    expect(name_box(page, "battery")).to_have_count(0)
    press(page, "ArrowUp")
    expect(page.locator("#tray dd")).to_have_text("Worn starter motor")
    assert outline_of(project) == ["Car won't start", "  Out of fuel"]


def test_an_undo_that_would_take_a_colleagues_work_says_that_nothing_was_undone(visit, cast, project):
    page = visit(cast.expert, "table/?at=fuel&column=test")
    page.keyboard.type("Dip the tank\n")
    expect(cell(page, "fuel", "test").get_by_role("link")).to_have_text("Dip the tank")
    observations.edit_observation(cast.second_expert, project, "dip_the_tank", help="Use a clean stick.")
    page.locator("#undo").click()
    expect(page.get_by_text("later work would be lost")).to_be_visible()
    expect(page.locator("#status")).to_have_text("Nothing was undone.")
    expect(page.locator("#undo")).to_be_hidden()


def test_what_was_typed_while_the_server_was_out_of_reach_can_be_sent_again(visit, cast, project):
    page = visit(cast.expert, "table/?at=fuel&column=test")
    page.context.set_offline(True)
    page.keyboard.type("Dip the tank\n")
    expect(page.locator("#tray")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    page.get_by_role("button", name="Try again").click()
    expect(cell(page, "fuel", "test").get_by_role("link")).to_have_text("Dip the tank")
    assert ("No fuel", "test", "Dip the tank") in table_of(project)


def test_a_form_shows_both_values_of_a_contested_field_and_keeps_the_others(visit, cast):
    mine, theirs = (visit(user, "observations/about/click/") for user in (cast.expert, cast.second_expert))
    theirs.get_by_label("Help").fill("Open the bonnet.")
    theirs.get_by_label("Safety note").fill("Keep hands clear.")
    mine.get_by_label("Help").fill("Stand at the front.")
    mine.get_by_label("Question", exact=True).fill("Does it click?")
    theirs.get_by_role("button", name="Save").first.click()
    expect(theirs.get_by_role("button", name="Undo")).to_be_visible()
    mine.get_by_role("button", name="Save").first.click()

    expect(mine.locator("blockquote")).to_have_text("Open the bonnet.")
    expect(mine.get_by_label("Help")).to_have_value("Stand at the front.")
    mine.get_by_role("button", name="Keep theirs").click()
    mine.get_by_role("button", name="Save").first.click()
    expect(mine.get_by_role("button", name="Undo")).to_be_visible()
    click = Observation.objects.get(key="click")
    assert (click.help, click.safety, click.question) == ("Open the bonnet.", "Keep hands clear.", "Does it click?")


def test_a_form_and_its_comments_follow_others_edits_but_keep_what_is_typed(visit, cast, project):
    page = visit(cast.expert, "observations/about/click/")
    page.get_by_label("Comment", exact=True).fill("I think")
    observations.edit_observation(cast.second_expert, project, "click", name="Click", help="Open the bonnet.")
    comments.add_comment(cast.engineer, project, "click", "", "Only when cold?")
    expect(page.get_by_role("button", name="Resolve")).to_be_visible()
    expect(page.get_by_label("Help")).to_have_value("Open the bonnet.")
    expect(page.locator("h1")).to_have_text("Click")
    expect(page.get_by_label("Comment", exact=True)).to_have_value("I think")

    page.get_by_label("Help").fill("Stand at the front.")
    page.get_by_label("Comment", exact=True).focus()
    observations.edit_observation(cast.second_expert, project, "click", name="Clicks")
    expect(page.locator("h1")).to_have_text("Clicks")
    look(page, "experts-live-form")
    page.get_by_role("button", name="Resolve").click()
    expect(page.get_by_text("2 resolved")).to_be_visible()
    page.get_by_role("button", name="Save").first.click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    assert Observation.objects.values_list("name", "help").get(key="click") == ("Clicks", "Stand at the front.")


def test_a_comment_on_a_cell_waits_for_the_other_who_resolves_it(visit, cast):
    mine, theirs = visit(cast.engineer, "table/?at=starter&column=symptom"), visit(cast.expert, "overview/")
    press(mine, "Alt+c")
    mine.get_by_label("Comment", exact=True).fill("Only when cold?")
    mine.get_by_role("button", name="Add comment").click()
    expect(mine.locator(".comment")).to_contain_text("Only when cold?")
    look(mine, "experts-dialog")
    press(mine, "Escape")
    expect(cell(mine, "starter", "symptom").get_by_label("1 comment")).to_be_visible()

    theirs.get_by_role("link", name="Engineer wrote on “Worn starter” (symptoms)").click()
    theirs.get_by_role("button", name="Resolve").click()
    expect(theirs.get_by_text("1 resolved")).to_be_visible()
    expect(mine.get_by_label("1 comment")).to_have_count(0)


def test_experts_answer_blind_and_an_engineer_settles_their_disagreement(visit, cast):
    first = visit(cast.expert, "numbers/strength:starter:click/")
    first.get_by_role("button", name="probable", exact=True).click()
    expect(first.locator(".pooled")).to_contain_text("85%")

    second = visit(cast.second_expert, "numbers/")
    card = second.locator(".question", has_text="“Worn starter” and nothing else")
    expect(card.locator(".voices")).to_have_count(0)
    card.get_by_label("Your answer").fill("20")
    press(second, "Enter")
    expect(card).to_contain_text("Do you mean “20%” or “1 in 20”?")
    card.get_by_label("Your answer").fill("1 in 20")
    press(second, "Enter")
    expect(card.locator(".pooled")).to_contain_text("45% is in use answers disagree")
    expect(second.locator("#counts .badge")).to_have_text(["1", "1"])
    expect(second.locator(".question[data-open] input:focus")).to_have_count(1)

    engineer = visit(cast.engineer, "numbers/disputed/")
    engineer.get_by_text("Settle it").click()
    engineer.get_by_label("The number to use").fill("0,7")
    engineer.get_by_label("Reason").fill("The workshop's log")
    look(engineer, "experts-settling")
    engineer.get_by_role("button", name="Settle").click()
    expect(engineer.locator(".pooled")).to_contain_text("70% is in use settled")
