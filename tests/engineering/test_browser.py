from playwright.sync_api import expect

from acquisition.services import causes, table
from consultation.services.guides import live_guide
from consultation.services.publishing import publish
from tests.consulting.driving import Session, answer_as_normal, notice, tap
from tests.engineering.outcomes import record_outcomes
from tests.fixtures.browser import look
from tests.networks.samples import at, find, state


def test_a_saved_case_catches_a_harmful_edit_before_publication(cast, pump, open_page, worker):
    publish(cast.engineer, pump)
    page = open_page(cast.engineer, at(pump, "network/"))
    find(page, "puddle")
    state(page, "puddle", "yes").click()
    page.get_by_role("link", name="Save as a case").click()
    page.get_by_label("Name").fill("Water on the floor")
    page.get_by_label("Worn seal").check()
    look(page, "case")
    page.get_by_role("button", name="Save the case").click()
    expect(page.get_by_text("The case passes on the draft")).to_be_visible()
    look(page, "cases")

    table.remove_entry(cast.expert, pump, "seal", "symptom", "puddle")
    table.add_by_key(cast.expert, pump, ["valve"], "symptom", "puddle")
    page.get_by_role("link", name="Publish").click()
    expect(page.get_by_label("Differences")).to_contain_text("Closed valve")
    before, after = (page.get_by_role("row", name="Water on the floor").get_by_role("cell").nth(n) for n in (1, 2))
    expect(before).to_contain_text("passes Worn seal")
    expect(after).to_contain_text("fails Closed valve")
    expect(page.get_by_text("pgmpy computes the same beliefs")).to_be_visible()
    page.get_by_role("button", name="Publish this draft").click()
    expect(page.get_by_text("1 saved case would now fail")).to_be_visible()
    look(page, "publish")
    assert live_guide(pump).number == 1


def test_a_running_consultation_keeps_its_version_through_a_rollback(cast, pump, open_page):
    publish(cast.engineer, pump)
    causes.edit_cause(cast.expert, pump, "seal", name="Torn gasket")
    page = open_page(cast.owner, at(pump, "publish/"))
    page.get_by_role("link", name="Change the settings").click()
    page.get_by_label("Place of Panel is dark").fill("1")
    look(page, "guide-settings")
    page.get_by_role("button", name="Save the settings").click()
    page.get_by_label("Note on this guide").fill("The seal has a new name.")
    page.get_by_role("button", name="Publish this draft").click()
    page.get_by_role("button", name="Make it public by link").click()
    link = page.get_by_label("Public link").input_value()
    look(page, "published")

    def begin():
        visitor = open_page(None, link, phone=True)
        visitor.get_by_role("button", name="Start a consultation").click()
        return visitor

    running = begin()
    tap(running, "Puddle under the pump")
    page.get_by_role("button", name="Roll back to guide 1").click()
    expect(page.get_by_text("Guide 1 is live again")).to_be_visible()
    notice(running)
    expect(answer_as_normal(running)).to_contain_text("Torn gasket")
    later = begin()
    notice(later, "Puddle under the pump")
    expect(answer_as_normal(later)).to_contain_text("Worn seal")


def test_a_simulation_is_charted_and_learnt_numbers_are_accepted(cast, pump, open_page, worker):
    publish(cast.engineer, pump)
    record_outcomes(cast.end_user, pump, 30)
    page = open_page(cast.engineer, at(pump, "tests/simulation/"))
    page.get_by_label("Cases", exact=True).fill("40")
    page.get_by_role("button", name="Run the simulation").click()
    expect(page.locator(".chart")).to_have_count(3)
    expect(page.locator(".chart > svg path")).to_have_count(4)
    expect(page.get_by_role("columnheader", name="With 10% gaps")).to_be_visible()
    look(page, "simulation")

    page.get_by_role("link", name="Outcomes").click()
    look(page, "outcomes")
    page.get_by_role("link", name="Learning").click()
    page.get_by_role("button", name="Learn from 30 recorded outcomes").click()
    page.get_by_label("The base of “Worn seal”").check()
    look(page, "learning")
    page.get_by_role("button", name="Accept the ticked").click()
    page.get_by_role("link", name="Publish").click()
    expect(page.get_by_label("Differences")).to_contain_text("The base of “Worn seal” changed from 2%")


def test_the_published_agv_advises_by_velocity(cast, agv, open_page):
    publish(cast.engineer, agv)
    readings = {"high_consumption": "yes", "measured_rpm": "high", "expected_rpm": "normal", "low_consumption": "yes"}
    for velocity, advised in (("normal", "Reduce velocity"), ("low", "Re-plan mission")):
        session = Session.start(cast.end_user, agv)
        session.run(**readings, velocity=velocity)
        page = open_page(cast.end_user, session.address, phone=True)
        expect(page.get_by_role("heading", level=1)).to_contain_text(advised)
