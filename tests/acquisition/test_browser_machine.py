"""Describing models, readings, set-ups and instructions on the pages."""

import pytest
from playwright.sync_api import expect

from acquisition.knowledge.rules import validate
from acquisition.services import causes, observations
from acquisition.services.knowledge import knowledge_of
from tests.acquisition.samples import picture
from tests.fixtures.browser import look


@pytest.fixture
def visit_machine(open_page, cast, machine):
    return lambda path: open_page(cast.expert, machine.get_absolute_url() + path)


def analysis_of(project):
    return validate(knowledge_of(project))


def press(page, button):
    with page.expect_navigation():
        page.get_by_role("button", name=button, exact=True).first.click()


def save(page):
    with page.expect_navigation():
        page.locator("#details").get_by_role("button", name="Save").click()


def test_an_expert_lists_models_and_makes_a_reading_whose_ranges_differ_by_model(visit, cast, project):
    page = visit(cast.expert, "models/")
    look(page, "experts-no-models")
    page.get_by_label("Answers").fill("Petrol\nDiesel")
    press(page, "Add")
    page.get_by_text("Add a set-up").click()
    page.locator("#setup-name").fill("Open the bonnet")
    page.locator("#setup-cost").fill("1,5")
    press(page, "Add the set-up")
    page.get_by_label("Unit for costs").fill("min")
    save(page)
    expect(page.locator("#setups")).to_contain_text("1.5 min")
    look(page, "experts-models")

    page.goto(project.get_absolute_url() + "observations/about/click/")
    look(page, "experts-folded-observation")
    page.get_by_text("A reading, answered with a number").click()
    page.get_by_label("Unit").fill("V")
    page.get_by_label("normal from").fill("12,4")
    page.get_by_label("high from").fill("14.8 V")
    page.get_by_text("Together with others").click()
    page.get_by_label("Open the bonnet").check()
    page.get_by_text("Only for some models, or after an answer").click()
    page.get_by_label("Find another question").fill("headl")
    page.get_by_role("group", name="Headlights").get_by_label("dim").check()
    page.get_by_label("Find another question").fill("old bat")
    expect(page.get_by_role("group", name="Old battery")).to_be_visible()
    save(page)
    page.get_by_text("Other ranges for some models").click()
    other = page.get_by_role("group", name="New ranges")
    other.get_by_label("normal from").fill("24")
    other.get_by_label("high from").fill("29")
    save(page)
    expect(page.get_by_text("Tick the models")).to_be_visible()
    page.get_by_role("group", name="Other ranges 1").get_by_label("Diesel").check()
    save(page)
    expect(page.locator(".unsent")).to_have_count(0)
    look(page, "experts-reading")

    analysis = analysis_of(project)
    reading = analysis.observations["click"]
    assert (reading.unit, reading.only_when, reading.needs) == ("V", {"lights": ("dim",)}, ("open_the_bonnet",))
    said = [analysis.states_of({"click": 13, "model": model})["click"] for model in ("petrol", "diesel")]
    assert [analysis.state_label("click", state) for state in said] == ["normal", "low"]
    assert reading.ranges["high"] == (14.8, None)


def test_saving_a_page_untouched_changes_nothing(visit_machine, machine):
    before = machine.revision
    page = visit_machine("models/")
    for path in (
        "models/",
        "models/setups/gauges/",
        "causes/fault/",
        "causes/capacitor/",
        "observations/about/model/",
        "observations/about/stopped/",
        "observations/about/superheat/",
        "observations/actions/new_capacitor/",
    ):
        page.goto(machine.get_absolute_url() + path)
        save(page)
        assert not page.locator("#details").locator(".errorlist, [role=alert]").all_inner_texts(), path
        look(page, "experts-" + path.split("/")[-2])
    machine.refresh_from_db()
    assert machine.revision == before


def test_a_new_answer_of_a_reading_is_asked_for_its_range(visit_machine, machine):
    page = visit_machine("observations/about/superheat/")
    page.get_by_label("Answers").fill("normal\nlow\nhigh\nvery high")
    save(page)
    expect(page.get_by_text("Say where “very high” starts")).to_be_visible()
    page.get_by_role("group", name="Usual ranges").get_by_label("very high from").fill("20")
    page.get_by_label("Remove these ranges").check()
    save(page)
    reading = analysis_of(machine).observations["superheat"]
    assert (reading.ranges["high"], reading.ranges["very_high"], reading.ranges_when) == ((10, 20), (20, None), ())


def test_an_expert_writes_an_instruction_with_a_photo_and_parts_by_model(visit_machine, machine):
    page = visit_machine("observations/actions/recharge/")
    page.get_by_text("How to do it").click()
    page.get_by_label("Steps").fill("Recover the gas.\nBraze the leak.")
    page.get_by_text("Part numbers").click()
    page.get_by_label("Number of part 1").fill("FD-16")
    page.get_by_role("group", name="Part 1").get_by_label("AW-90").check()
    page.get_by_label("Photo").set_input_files({"name": "a.png", "mimeType": "image/png", "buffer": picture()})
    press(page, "Upload")
    expect(page.get_by_alt_text("Photo 1 of Mend and recharge")).to_be_visible()
    action = analysis_of(machine).actions["recharge"]
    assert action.steps == ("Recover the gas.", "Braze the leak.")
    assert [(part.number, part.only_when) for part in action.parts] == [("FD-16", {"model": ("large",)})]
    press(page, "Remove photo 1")
    assert not analysis_of(machine).actions["recharge"].photos


def test_a_symptom_leads_to_another_and_a_refused_deletion_says_why(visit_machine, machine):
    page = visit_machine("observations/about/stopped/")
    page.get_by_label("Answer of Radiators", exact=True).select_option("cold")
    press(page, "Set the answer of Radiators")
    page.get_by_label("Leads to").fill("No hum")
    press(page, "Add")
    press(page, "Delete")
    expect(page.get_by_text("because “Superheat” depends on it")).to_be_visible()
    links = {link.item: link.shows for link in knowledge_of(machine).links if link.cause == "stopped"}
    assert links == {"warmth": "cold", "no_hum": None}
    press(page, "Remove No hum")
    assert "no_hum" not in {link.item for link in knowledge_of(machine).links}


def test_a_colleagues_ticks_and_ranges_are_not_overwritten_unseen(visit_machine, cast, machine):
    page = visit_machine("causes/capacitor/")
    page.get_by_label("AW-60").check()
    causes.edit_cause(cast.second_expert, machine, "capacitor", only_when={"model": ["large"]})
    save(page)
    expect(page.locator(".contest")).to_contain_text("Model: AW-90")
    save(page)
    assert analysis_of(machine).causes["capacitor"].only_when == {"model": ("small", "medium")}

    page.goto(machine.get_absolute_url() + "observations/about/superheat/")
    page.get_by_label("Help").fill("At the suction line.")
    observations.edit_observation(cast.second_expert, machine, "superheat", ranges_when=[])
    save(page)
    reading = analysis_of(machine).observations["superheat"]
    assert (reading.help, reading.ranges_when) == ("At the suction line.", ())
