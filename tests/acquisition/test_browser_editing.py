import random

from playwright.sync_api import expect

from acquisition.services.knowledge_import import create_from_knowledge
from benchmarks.plants import plant
from tests.acquisition.samples import cell, name_box, outline_of, paste, press, saved, table_of
from tests.fixtures.browser import look


def test_the_outline_is_rearranged_by_keys_buttons_dragging_and_pasting(visit, cast, project):
    page = visit(cast.expert, "causes/?at=starter")
    press(page, "Alt+ArrowUp", "Shift+Tab")
    page.get_by_role("button", name="Move down").click()
    paste(page, "- Brushes\n    - Worn\n- Solenoid")
    saved(page)
    below = ["    Brushes", "      Worn", "    Solenoid"]
    start = ["Car won't start", "  Electrics", "    +Flat battery"]
    assert outline_of(project) == [*start, "  No fuel", "  Worn starter", *below]

    grip = page.locator("li[data-key=starter] .grip span").bounding_box()
    target = name_box(page, "fuel").bounding_box()
    page.mouse.move(grip["x"] + 8, grip["y"] + 10)
    page.mouse.down()
    page.mouse.move(grip["x"] + 45, target["y"] + 8, steps=8)
    expect(page.locator("#rows > li").nth(3)).to_have_attribute("data-key", "starter")
    page.mouse.up()
    saved(page)
    dragged = [*start, "    Worn starter", *(f"  {line}" for line in below), "  No fuel"]
    assert outline_of(project) == dragged

    name_box(page, "electrics").click()
    press(page, "Control+Shift+Backspace")
    expect(page.locator("#status")).to_contain_text("Deleted “Electrics” and 5 more under it")
    press(page, "Control+z")
    expect(name_box(page, "battery")).to_be_visible()
    assert outline_of(project) == dragged
    assert ("Flat battery", "action", "Jump-start") in table_of(project)


def test_typing_in_a_cell_suggests_what_exists_and_catches_near_duplicates(visit, cast, project):
    before = table_of(project)
    page = visit(cast.expert, "table/?at=fuel&column=symptom")
    page.keyboard.type("light")
    expect(page.get_by_role("option", name="Headlights any abnormal answer")).to_be_visible()
    look(page, "experts-suggestions")
    press(page, "ArrowDown", "Enter")
    page.keyboard.type("old  BATTERY \nClikcing sound\n")
    expect(page.locator("#tray")).to_contain_text("Use “Clicking sound”")
    press(page, "Alt+1")
    expect(cell(page, "fuel", "symptom").get_by_role("link")).to_have_count(3)
    press(page, "Backspace", "ArrowLeft", "Delete", "Tab")
    paste(page, 'Dip the tank\t"Refuel\nCall for help"\n')
    saved(page)
    assert {entry[1:] for entry in table_of(project) - before} == {
        ("symptom", "Headlights"),
        ("symptom", "Clicking sound"),
        ("test", "Dip the tank"),
        ("action", "Refuel"),
        ("action", "Call for help"),
    }


def test_on_a_phone_a_rows_empty_cells_open_with_a_tap(visit, cast, project):
    page = visit(cast.expert, "table/", phone=True)
    heading = cell(page, "fuel", "name")
    heading.click(position={"x": heading.bounding_box()["width"] - 25, "y": 15})
    cell(page, "fuel", "symptom").click()
    page.keyboard.type("Gauge at zero\n")
    saved(page)
    assert ("No fuel", "symptom", "Gauge at zero") in table_of(project)


def test_a_symptoms_causes_are_ticked(visit, cast, project):
    page = visit(cast.expert, "observations/about/click/causes/")
    page.get_by_label("Symptom: No fuel").check()
    page.get_by_label("Symptom: Flat battery").uncheck()
    saved(page)
    assert {cause for cause, _, item in table_of(project) if item == "Clicking sound"} == {"Worn starter", "No fuel"}


def test_a_refused_number_is_retyped_without_a_moments_wait(visit, cast):
    page = visit(cast.expert, "numbers/")
    page.clock.install(time=0)
    page.clock.pause_at(3600)  # whatever the page leaves to a timer is not done yet
    card = page.locator(".question", has_text="“Worn starter” and nothing else")
    card.get_by_label("Your answer").fill("20")
    press(page, "Enter")
    expect(card.locator("[aria-invalid]")).to_be_focused()
    card.get_by_label("Your answer").fill("1 in 20")
    press(page, "Enter")
    expect(card.locator(".pooled")).to_contain_text("1 in 20 is in use")
    expect(page.locator(".question[data-open] input:focus")).to_have_count(1)


def test_500_causes_start_folded_and_can_be_searched_and_paged(open_page, cast):
    project = create_from_knowledge(cast.expert, plant(500))
    page = open_page(cast.expert, f"{project.get_absolute_url()}causes/")
    expect(name_box(page, "line1_machine2")).to_have_count(0)
    page.get_by_label("Causes under Problem in line1", exact=True).click()
    expect(name_box(page, "line1_machine2")).to_be_visible()
    page.get_by_label("Search").fill("line7 MACHINE3 fault1")
    expect(page.locator("#rows > li")).to_have_count(4)

    page.goto(f"{project.get_absolute_url()}table/")
    page.get_by_role("link", name="Next").click()
    expect(page.get_by_text("Page 2 of")).to_be_visible()
    page.get_by_label("Search").fill("mend line7 machine3 fault1")
    expect(page.locator("#rows > tr")).to_have_count(4)


def test_after_a_burst_of_keys_the_server_has_the_outline_that_was_on_the_page(visit, cast, project):
    page, rng = visit(cast.expert, "causes/?at=starter"), random.Random(4)
    keys = ["Tab", "Shift+Tab", "Alt+ArrowUp", "Alt+ArrowDown", "ArrowUp", "ArrowDown"] * 3 + [
        "Control+Shift+Backspace"
    ]
    held = []
    page.route("**/edit/add/", lambda route: held.append(route) if not held else route.continue_())
    for number in range(25):
        press(page, "Enter")
        page.keyboard.type(f"n{number}")
        press(page, *rng.choices(keys, k=3))
    press(page, "Escape")
    shown = page.locator("#rows > li").evaluate_all(
        "rows => rows.map(row => '  '.repeat(row.dataset.depth) + row.querySelector('.name').value)"
    )
    held[0].continue_()
    saved(page)
    assert [line.replace("+", "") for line in outline_of(project)] == shown
    assert len(shown) > 10
