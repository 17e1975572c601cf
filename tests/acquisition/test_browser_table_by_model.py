"""A head of service with three models works in the table."""

from importlib.resources import files

import pytest
from django.utils.text import slugify
from playwright.sync_api import expect

from acquisition.knowledge.file import read_knowledge
from acquisition.services.knowledge_import import load_knowledge
from tests.fixtures.browser import look

CHILLER = read_knowledge((files("ascertain") / "examples/chiller.json").read_bytes())


@pytest.fixture
def visit_chiller(open_page, cast, bare_project):
    load_knowledge(cast.owner, bare_project, CHILLER, "Loaded the chiller")
    return lambda path: open_page(cast.expert, bare_project.get_absolute_url() + path)


def test_an_expert_filters_by_model_and_says_low_or_high(visit_chiller):
    model = next(each for each in CHILLER.observations if each.context)
    limited = next(cause for cause in CHILLER.causes if cause.only_when)
    other = next(state for state in model.states if state not in limited.only_when[model.id])
    page = visit_chiller("table/")
    row = page.locator(f"[data-key={limited.id}]")
    expect(row.locator(".badge.applies")).to_be_visible()
    page.locator("#model").select_option(f"{model.id}:{other}")
    expect(row).to_have_count(0)
    cell = page.locator("[data-column=test]").first
    cell.click()
    page.keyboard.type("superheat low")
    page.keyboard.press("Enter")
    expect(cell.locator("[data-entry]")).to_have_text(["Superheat: low"])
    page.keyboard.type("superh")
    expect(page.locator("#suggestions [role=option]")).to_have_count(3)
    page.get_by_role("option", name="Superheat: high").click()
    expect(cell.locator("[data-entry]")).to_have_text(["Superheat: high"])
    expect(page.locator("body")).not_to_have_attribute("data-saving", "")
    page.reload()
    expect(page.locator("#model")).to_have_value(f"{model.id}:{other}")
    expect(row).to_have_count(0)


@pytest.mark.parametrize("path", ["table/?q=fan", "causes/", "overview/missing/", "table/print/"])
def test_pages_with_models_are_accessible_and_fit_a_phone(visit_chiller, path):
    look(visit_chiller(path), f"by-model-{slugify(path)}")


def test_an_expert_gives_a_fault_rate(visit_chiller):
    page = visit_chiller(f"numbers/?about={CHILLER.causes[-1].id}")
    card = page.locator(".question", has=page.get_by_placeholder("3 a year"))
    card.get_by_label("Your answer").fill("3 a year")
    card.get_by_role("button", name="Save").first.click()
    expect(page.locator(".pooled", has_text="a year")).to_be_visible()
    look(page, "numbers-rate-given")
