"""The table, the gaps and the numbers of a project with models, readings and symptoms that lead to others."""

from math import exp

import pytest

from acquisition.knowledge.slots import Slot
from acquisition.models import Link, Observation
from acquisition.models.queries import live
from acquisition.presenters.suggestions import suggestions_for
from acquisition.services import causes, observations, table
from acquisition.services.drafts import draft_of
from workspace.errors import InputError


@pytest.fixture
def pages(client, cast, machine):
    client.force_login(cast.expert)

    def fetch(path, **posted):
        address = machine.get_absolute_url() + path
        response = client.post(address, posted, follow=True) if posted else client.get(address)
        machine.refresh_from_db()
        return " ".join(response.content.decode().split())

    return fetch


def shown(project, cause):
    return dict(live(Link, project).filter(cause=cause).values_list("item", "shows"))


@pytest.mark.parametrize("path", ["table/", "causes/"])
def test_a_model_shows_only_the_causes_that_apply_to_it(pages, path):
    assert "only AW-40" in pages(path)
    assert "Fan capacitor" in pages(f"{path}?model=model:small")
    large = pages(f"{path}?model=model:large")
    assert "Fan capacitor" not in large
    assert "1 cause does not apply to AW-90" in large
    assert "Fan capacitor" in pages(f"{path}?model=model:gone")


def test_a_heading_hides_its_causes_and_a_cell_counts_what_is_for_other_models(pages, cast, machine):
    causes.add_cause(cast.expert, machine, "capacitor", "Bulged can")
    table.add_by_key(cast.expert, machine, ["leak"], "action", "new_capacitor")
    large = pages("table/?model=model:large")
    assert "Bulged can" not in large
    assert "Replace the capacitor" not in large
    assert "1 for other models" in large


def test_a_cell_names_the_state_and_what_a_symptom_leads_to(pages, machine):
    page = pages("table/")
    assert "Superheat: high" in page
    assert "leads to Radiators" in page
    assert not [gap for gap in draft_of(machine).gaps if gap.kind == "unused_item"]


@pytest.mark.parametrize("typed", ["Superheat low", "superheat: LOW", "Low superheat", "Superheat is too low."])
def test_a_typed_state_is_the_state_of_the_reading(cast, machine, typed):
    assert suggestions_for(machine, "leak", "test", typed)[0]["shows"] == "low"
    assert table.add_by_name(cast.expert, machine, ["leak"], "test", typed) == "superheat"
    table.add_by_name(cast.expert, machine, ["leak"], "test", "Superheat")
    assert shown(machine, "leak") == {"superheat": "low"}


def test_a_whole_name_comes_before_a_state_and_the_normal_state_is_refused(cast, machine):
    key = table.add_by_name(cast.expert, machine, ["capacitor"], "test", "Superheat low", new=True)
    assert key != "superheat"
    assert table.add_by_name(cast.expert, machine, ["leak"], "test", "superheat low") == key
    with pytest.raises(InputError, match="normal answer"):
        table.add_by_name(cast.expert, machine, ["leak"], "test", "Superheat normal")
    with pytest.raises(InputError):
        table.add_by_name(cast.expert, machine, ["leak"], "background", "Model AW-40")
    assert live(Observation, machine).count() == 6


def test_causes_that_look_alike_on_one_model_only_are_a_gap_for_it(pages, cast, machine):
    observations.edit_observation(cast.expert, machine, "superheat", only_when={"model": ["small", "medium"]})
    for cause in ("leak", "valve"):
        table.add_by_key(cast.expert, machine, [cause], "symptom", "warmth")
    missing = pages("overview/missing/")
    assert missing.count("Nothing in the table tells") == 1
    assert "For “AW-90”" in missing
    assert "look-alikes/leak/?model=model%3Alarge" in missing
    assert "Nothing in the table tells" not in pages("overview/missing/?model=model:small")
    assert "For AW-90, nothing in the table tells these 2" in pages("overview/look-alikes/leak/?model=model:large")


@pytest.mark.parametrize(
    ("typed", "chance"),
    [("3 a year", 1 - exp(-3 * 30 / 365.25)), ("MTBF 20,000 h", 1 - exp(-30 * 8 / 20_000)), ("1 in 50", 0.02)],
)
def test_a_fault_rate_is_read_on_the_projects_scale(pages, machine, typed, chance):
    pages("numbers/base:valve/", form="answer", value_=typed)
    assert draft_of(machine).analysis.numbers[Slot("base", "valve")].value == pytest.approx(chance)


def test_a_link_that_shows_one_state_takes_one_number_and_a_cost_has_its_unit(pages, machine):
    assert "the test “Superheat: low”" in pages("numbers/strength:valve:superheat/")
    pages("numbers/strength:valve:superheat/", form="answer", value_low="70%")
    assert draft_of(machine).analysis.numbers[Slot("strength", "valve", "superheat")].values == (0.7,)
    assert "<strong>45 min</strong>" in pages("numbers/action_cost:recharge/", form="answer", value_="45 min")


def test_the_printed_table_has_conditions_ranges_and_instructions(pages):
    page = pages("table/print/")
    for text in ("Superheat: high", "Model: AW-40", "from 3 to below 8.5", "Discharge it first.", "C-1", "12.5 min"):
        assert text in page
