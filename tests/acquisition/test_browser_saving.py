"""Edits in place never look saved when they are not, and are neither lost nor made twice."""

from playwright.sync_api import expect

from acquisition.models import Cause
from tests.acquisition.samples import cell, name_box, outline_of, paste, press, saved, table_of
from tests.fixtures.browser import look
from tests.fixtures.people import client_of


def try_again(page):
    press(page, "Alt+1")  # unlike a click, this does no harm if the page has already tried by itself
    saved(page)


def test_moves_marks_and_deletions_wait_in_order_while_the_server_is_down(visit, cast, project):
    page = visit(cast.expert, "causes/?at=starter")
    page.context.set_offline(True)
    press(page, "Alt+ArrowUp", "Alt+m", "ArrowDown", "Control+Shift+Backspace")
    expect(page.locator("#status")).to_have_text("3 edits are not saved.")
    look(page, "experts-unsaved")
    page.context.set_offline(False)
    try_again(page)
    expect(page.locator("#status")).to_have_text("Deleted “Flat battery”.")
    assert outline_of(project) == ["Car won't start", "  Electrics", "    -Worn starter", "  No fuel"]


def test_a_discarded_tick_leaves_the_page(visit, cast):
    page = visit(cast.expert, "observations/about/click/causes/")
    page.context.set_offline(True)
    page.get_by_label("Symptom: No fuel").check()
    page.get_by_role("button", name="Discard").click()
    expect(page.locator("#status")).to_contain_text("discarded")
    page.context.set_offline(False)
    expect(page.get_by_label("Symptom: No fuel")).not_to_be_checked()


def test_an_edit_goes_through_after_signing_in_again_in_another_tab(visit, cast, project, live_server):
    page = visit(cast.expert, "table/?at=fuel&column=test")
    page.context.clear_cookies(name="sessionid")
    page.keyboard.type("Dip the tank\n")
    expect(page.locator("#tray")).to_contain_text("signed out")
    cookies = {"sessionid": client_of(cast.expert).cookies["sessionid"].value, "csrftoken": "a" * 32}
    for name, value in cookies.items():
        page.context.add_cookies([{"name": name, "value": value, "url": live_server.url}])
    try_again(page)
    assert ("No fuel", "test", "Dip the tank") in table_of(project)


def test_an_edit_whose_reply_was_lost_is_made_once(visit, cast):
    def lose_reply(route):
        route.fetch()
        route.abort()

    page = visit(cast.expert, "causes/?at=fuel")
    page.route("**/edit/add/", lose_reply, times=1)
    page.keyboard.type("\nFlooded\n")
    expect(page.locator("#tray")).to_contain_text("Flooded")
    try_again(page)
    assert Cause.objects.filter(name="Flooded").count() == 1


def test_undo_in_the_comment_dialog_leaves_the_table_alone(visit, cast, project):
    page = visit(cast.expert, "table/?at=fuel&column=test")
    page.keyboard.type("Dip the tank\n")
    press(page, "Alt+c")
    expect(page.get_by_label("Comment", exact=True)).to_be_focused()
    press(page, "Control+z")
    saved(page)
    assert ("No fuel", "test", "Dip the tank") in table_of(project)


def test_a_double_clicked_cell_takes_what_is_typed(visit, cast, project):
    page = visit(cast.expert, "table/")
    for column, text in (("test", "Smoke"), ("remarks", " Gently."), ("name", " motor")):
        cell(page, "starter", column).dblclick()
        page.keyboard.type(f"{text}\n")
        saved(page)
    assert ("Worn starter motor", "test", "Smoke") in table_of(project)
    assert Cause.objects.get(key="starter").remarks == "Tap it first. Gently."


def test_bullets_and_a_spreadsheets_quotes_do_not_get_into_cells(visit, cast, project):
    page = visit(cast.expert, "table/?at=fuel&column=symptom")
    paste(page, "•\tSputtering\no\tGauge on red\n")
    cell(page, "fuel", "remarks").focus()
    paste(page, '"Fill up.\nThen wait."\n')
    expect(cell(page, "fuel", "remarks")).to_contain_text("Fill up.")
    saved(page)
    assert {name for cause, _, name in table_of(project) if cause == "No fuel"} == {"Sputtering", "Gauge on red"}
    assert Cause.objects.get(key="fuel").remarks == "Fill up.\nThen wait."


def test_a_cause_added_during_a_search_stays_until_the_search_changes(visit, cast):
    page = visit(cast.expert, "causes/?q=fuel&at=fuel")
    page.keyboard.type("\nFlooded")
    press(page, "ArrowUp")
    saved(page)
    expect(name_box(page, "flooded")).to_be_visible()
    page.get_by_label("Search", exact=True).fill("starter")
    expect(name_box(page, "flooded")).to_have_count(0)
