"""Contexts, conditions and readings on the engineers' pages."""

import pytest
from playwright.sync_api import expect

from acquisition.knowledge.file import parse_knowledge
from consultation.models import SavedCase
from consultation.services.transfer import import_model
from networks.diagnostic_model import Model
from networks.model_files import read_model, write_model
from networks.services.corrections import add_correction
from networks.services.drafts import draft_of
from tests.fixtures.browser import look
from tests.networks.samples import at, drawn, project_of
from tests.networks.test_corrections import submit
from workspace.errors import InputError

RANGES = {"low": [0, 1], "normal": [1, 2], "high": [2, None]}
TALL_RANGES = {"low": [0, 2], "normal": [2, 3], "high": [3, None]}


def boiler_model(tall_ranges=TALL_RANGES, **changes):
    pressure = {"id": "pressure", "name": "Pressure", "unit": "bar", "states": ["normal", "low", "high"]}
    pressure |= {"ranges": RANGES, "ranges_when": [{"when": {"size": ["tall"]}, "ranges": tall_ranges}]}
    only_tall = {"only_when": {"size": ["tall"]}}
    knowledge = {
        "format": 2,
        "causes": [
            {"id": "cold", "name": "No heat"},
            {"id": "leak", "name": "Leak", "parent": "cold", "base": 0.02},
            {"id": "vessel", "name": "Vessel flat", "parent": "cold", "base": 0.01},
            {"id": "booster", "name": "Booster seized", "parent": "cold", "base": 0.03, **only_tall},
        ],
        "observations": [
            {"id": "size", "name": "Size", "states": ["short", "tall"], "context": True},
            {"id": "hum", "name": "Hum"},
            pressure,
        ],
        "links": [
            {"cause": "leak", "item": "pressure", "role": "test", "shows": "low", "strength": 0.9},
            {"cause": "vessel", "item": "pressure", "role": "test", "shows": "high", "strength": 0.8},
            {"cause": "booster", "item": "hum", "strength": 0.7},
        ],
        "actions": [
            {"id": "seal", "name": "Seal the leak", "cost": 5, "fixes": [{"cause": "leak"}]},
            {"id": "free", "name": "Free the booster", "cost": 5, "fixes": [{"cause": "booster"}], **only_tall},
        ],
    }
    return Model.from_knowledge(parse_knowledge(knowledge | changes))


@pytest.fixture
def boiler(cast):
    return project_of(cast, boiler_model())


@pytest.mark.parametrize("one_fault", [False, True])
def test_no_page_shows_a_helper_variable(cast, engineer, one_fault):
    project = project_of(cast, boiler_model(one_fault=one_fault))
    model = draft_of(project).model
    helpers = [each for id_, each in model.network.variables.items() if id_ not in model.gates.variables]
    assert helpers
    views = [f"network/{view}/?e=cold=yes" for view in ("graph", "matrix", "table", "decide", "policy", "sensitivity")]
    nodes = [f"network/node/?id={id_}" for id_ in (*model.gates.variables, *model.gates.decisions, "harm_booster")]
    forms = [f"corrections/new/{kind}/" for kind in ("add_arc", "drop_arc", "set_table", "set_known")]
    for path in (*views, *nodes, *forms, "network/beliefs/", "tests/cases/new/", "publish/", "publish/settings/"):
        page = engineer.get(at(project, path))
        assert page.status_code == 200, path
        assert not [each.id for each in helpers if each.id in page.text or each.label in page.text], path


def test_the_tornado_names_the_numbers_behind_helper_variables(cast, engineer, boiler):
    query = "network/sensitivity/?e=cold=yes&e=pressure=low&of=booster=yes"
    names = [bar["number"].name for bar in engineer.get(at(boiler, query)).context["bars"]]
    assert names[0] == "The base of “Booster seized”"
    one_fault = project_of(cast, boiler_model(one_fault=True))
    bars = engineer.get(at(one_fault, query)).context["bars"]
    assert "Booster seized: yes, given Size: tall" in [bar["words"] for bar in bars]
    assert "The strength from “Leak” to “Pressure”" in [bar["number"].name for bar in bars if bar["number"]]


@pytest.mark.parametrize(("size", "state"), [("short", "normal"), ("tall", "low")])
def test_a_number_is_evidence_for_the_state_that_it_falls_in(engineer, boiler, size, state):
    by_number = engineer.get(at(boiler, f"network/beliefs/?e=pressure=1,5&e=size={size}")).json()
    by_state = engineer.get(at(boiler, f"network/beliefs/?e=pressure={state}&e=size={size}")).json()
    assert by_number["figures"] == by_state["figures"]
    assert by_number["evidence"][0]["label"] == f"Pressure: 1.5 bar ({state})"


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("e=hum=yes&reading=pressure&number=1.5", "Answer that first"),
        ("e=hum=yes&e=pressure=-4", "outside every range"),
        ("e=hum=yes&reading=pressure&number=much", "takes a number in bar"),
    ],
)
def test_a_number_that_cannot_be_used_is_named_and_left_out(engineer, boiler, query, advice):
    page = engineer.get(at(boiler, f"network/table/?{query}"))
    assert advice in page.text
    assert [finding["value"] for finding in page.context["findings"]] == ["hum=yes"]


def test_an_action_that_does_not_apply_is_no_option(engineer, boiler):
    def decisions(size):
        page = engineer.get(at(boiler, f"network/decide/?e=size={size}"))
        return {decision["label"] for decision in page.context["page"]}, page.context["not_applying"]

    assert decisions("tall") == ({"Seal the leak", "Free the booster"}, 0)
    assert decisions("short") == ({"Seal the leak"}, 1)


def test_a_table_for_a_cause_with_a_condition_keeps_the_condition(engineer, boiler):
    submit(engineer, boiler, "corrections/new/set_table/?node=booster", row0=["0.6", "0.4"])
    model = draft_of(boiler).model
    assert model.beliefs({"size": "tall"})["booster"]["yes"] == pytest.approx(0.4)
    assert model.beliefs({"size": "short"})["booster"]["yes"] == 0


def test_an_arc_from_a_context_must_say_which_states_act(cast, engineer, boiler):
    form = engineer.get(at(boiler, "corrections/new/add_arc/?parent=size&child=hum")).context["form"]
    assert form.initial["when"] == []
    arc = {"kind": "add_arc", "parent": "size", "child": "hum", "reason": "Tall ones hum."}
    with pytest.raises(InputError, match="which states of “Size” act"):
        add_correction(cast.engineer, boiler, arc)
    assert add_correction(cast.engineer, boiler, arc | {"when": ["tall"]}).content["when"] == ["tall"]


def test_a_saved_number_follows_a_change_of_the_ranges(cast, engineer, boiler):
    form = {"name": "Low in a tall one", "causes": ["leak"], "answer:pressure": "1,5 bar"}
    refused = engineer.post(at(boiler, "tests/cases/new/"), form)
    assert "Answer that first" in refused.text
    assert 'value="1,5 bar"' in refused.text
    engineer.post(at(boiler, "tests/cases/new/"), form | {"answer:size": "tall"})
    assert SavedCase.objects.get().answers == {"pressure": 1.5, "size": "tall"}
    (shown,) = engineer.get(at(boiler, "tests/")).context["rows"]
    assert (shown["answers"][0], shown["row"].now.passed) == ("Pressure: 1.5 bar (low)", True)

    narrower = {"low": [0, 0.5], "normal": [0.5, 1], "high": [1, None]}
    import_model(cast.engineer, boiler, boiler_model(narrower), "boiler.json")
    (shown,) = engineer.get(at(boiler, "tests/")).context["rows"]
    assert (shown["answers"][0], shown["row"].now.label) == ("Pressure: 1.5 bar (high)", "Vessel flat")


def test_a_saved_reading_may_be_a_state(engineer, boiler):
    engineer.post(at(boiler, "tests/cases/new/"), {"name": "High", "causes": ["vessel"], "answer:pressure": "High"})
    assert SavedCase.objects.get().answers == {"pressure": "high"}


def test_a_new_context_is_told_as_one():
    before = boiler_model()
    season = {"id": "season", "name": "Season", "states": ["summer", "winter"], "context": True}
    observations = [*(each.model_dump() for each in before.knowledge.observations), season]
    assert boiler_model(observations=observations).difference_from(before) == ["Added the context “Season”."]


@pytest.mark.parametrize("suffix", [".net", ".xdsl", ".bif"])
def test_an_export_explains_its_helper_variables_and_keeps_the_beliefs(suffix):
    model = boiler_model(actions=[])
    data, warnings = write_model(model, suffix)
    assert any("helper variables: “Booster seized, if it applies”" in warning for warning in warnings)
    assert not any("/if_applies" in warning for warning in warnings)
    answers = {"size": "tall", "hum": "yes"}
    assert read_model(data, f"boiler{suffix}").beliefs(answers)["booster"] == pytest.approx(
        model.beliefs(answers)["booster"]
    )


def test_a_reading_is_typed_beside_the_graph_and_saved_as_a_case(cast, boiler, open_page):
    page = open_page(cast.engineer, at(boiler, "network/?id=pressure&e=size=tall"))
    drawn(page)
    expect(page.locator(".arc.condition[data-parent=size][data-node=booster]")).to_be_attached()
    page.get_by_label("Reading").fill("1,5")
    page.keyboard.press("Enter")
    expect(page.locator("#chips")).to_contain_text("Pressure: 1.5 bar (low)")
    look(page, "graph-reading")
    page.get_by_role("link", name="Matrix").click()
    page.get_by_role("button", name="Evidence on Size").click()
    expect(page.locator("#toast")).to_contain_text("Answer that first")
    look(page, "matrix-contexts")
    page.get_by_role("link", name="Save as a case").click()
    expect(page.get_by_label("Pressure")).to_have_value("1.5")
    look(page, "case-reading")
