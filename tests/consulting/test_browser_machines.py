"""A technician at a chiller, with a phone."""

import pytest
from playwright.sync_api import expect

from tests.consulting.driving import tap
from tests.fixtures.browser import look
from workspace.services.projects import describe_project


def heading_is(page, title):
    expect(page.locator("h1")).to_have_text(title)


def choose_the_model(page):
    page.get_by_label("C20").check()
    page.get_by_label("Plain water").check()
    tap(page, "Continue")


def tick(page, *names):
    for name in names:
        page.get_by_role("checkbox", name=name).check()
    tap(page, "Continue")


def gauge(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


@pytest.mark.parametrize("javascript", [True, False])
def test_from_a_model_through_codes_and_a_gauge_to_a_part_number(begin, chiller, javascript):
    page = begin(chiller, javascript=javascript)
    inspect = look if javascript else lambda page, name: None  # the accessibility check is a script
    inspect(page, "context")
    choose_the_model(page)
    tap(page, "Not sure. Ask me questions")
    tick(page, "Water leaves too warm", "then cuts out")
    heading_is(page, "Codes on the display")
    inspect(page, "codes")
    if javascript:
        page.get_by_role("searchbox").fill("e-02")
        page.keyboard.press("Enter")
        expect(page.get_by_role("checkbox")).to_have_count(1)
    tick(page, "E02")
    expect(page.locator(".setup")).to_contain_text("Take the side panel off")
    tap(page, "None of these")
    heading_is(page, "Gauges")
    for name, typed in {
        "Suction pressure": "5,2",
        "Discharge pressure": "24",
        "Superheat": "1o",
        "Subcooling": "8",
    }.items():
        gauge(page, name).fill(typed)
    if javascript:
        expect(page.locator("output:visible")).to_have_text(["Low", "Normal", "Normal"])
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_role("alert")).to_contain_text("Type a number")
    expect(gauge(page, "Suction pressure")).to_have_value("5,2")
    inspect(page, "gauges")
    gauge(page, "Superheat").fill("18 K")
    tap(page, "Continue")
    heading_is(page, "Replace the expansion valve's motor")
    expect(page.locator(".ending .parts")).to_contain_text("XM-12")
    expect(page.locator(".aside")).to_contain_text("Superheat: 18 K (High)")
    inspect(page, "part")
    page.get_by_role("link", name="Change: Superheat").click()
    expect(gauge(page, "Suction pressure")).to_have_value("5.2")


def test_a_danger_and_a_call_for_help(begin, cast, chiller):
    describe_project(cast.owner, chiller, contact="Service desk, extension 42", contact_email="desk@example.org")
    page = begin(chiller)
    choose_the_model(page)
    tap(page, "Not sure. Ask me questions")
    tick(page, "Smell of hot plastic")
    expect(page.locator(".turn > :first-child")).to_contain_text("Danger:")
    look(page, "danger")
    while not page.get_by_role("link", name="Pass on your answers").count():
        tap(page, "That didn't help" if page.locator(".ending").count() else "Don't know")
    look(page, "unsolved")
    page.get_by_role("link", name="Pass on your answers").click()
    page.get_by_label("Who are you").fill("Bay 4, radio 7")
    look(page, "escalate")
    page.get_by_role("button", name="Record it").click()
    assert "Bay 4, radio 7" in page.get_by_label("Your answers, and what was tried").input_value()
    look(page, "escalated")
