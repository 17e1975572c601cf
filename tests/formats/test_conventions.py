"""Where HUGIN and GeNIe mean something else by a file than we do."""

from itertools import product

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given

import ascertain
from ascertain.cli.convert import convert
from consultation.services.guide_settings import stored_settings
from consultation.services.transfer import create_project_from, export_file
from networks.engine.decisions_policy import best_policy
from networks.engine.validation import validate_network
from networks.formats.recall import missing_recall, with_recall_arcs
from networks.model_files import read_model, write_model
from tests.api.calling import Caller
from tests.consulting.samples import example, pump_model
from tests.fixtures.people import client_of
from tests.formats.models import diagrams

# The inspector sees the fault and can pass nothing on, as both options are free. Only recall helps the repair.
FORGETFUL = b"""net {}
node fault { states = ("no" "yes"); }
decision look { states = ("go"); }
decision repair { states = ("no" "yes"); }
utility cost {}
potential (fault) { data = (0.5 0.5); }
potential (look | fault) {}
potential (repair | look) {}
potential (cost | fault repair) { data = ((0 -40) (-100 -40)); }
"""


def without_recall(network):
    """HUGIN's value of FORGETFUL: the best of all rules in which `repair` sees only its parents."""
    sees = "fault" in network.decisions["repair"].parents
    rules = [rule for rule in product(range(2), repeat=2) if sees or rule[0] == rule[1]]
    return max(np.mean(network.utilities["cost"].values[[0, 1], rule]) for rule in rules)


def test_an_import_from_hugin_says_that_decisions_recall_here():
    model = read_model(FORGETFUL, "d.net")
    assert (model.expected_utility(), without_recall(model.network)) == (-20, -40)
    (warning,) = model.warnings
    assert "recalls" in warning and warning.endswith(": repair")


def test_an_export_to_hugin_has_the_same_value_there():
    copy = read_model(write_model(read_model(FORGETFUL, "d.net"), ".net")[0], "copy.net")
    assert (without_recall(copy.network), copy.warnings) == (-20, [])


@given(diagrams(5))
def test_recall_arcs_are_complete_and_change_nothing_here(network):
    linked, _ = with_recall_arcs(network)
    validate_network(linked)
    assert not missing_recall(linked)
    try:
        expected = best_policy(network).expected_utility
    except ascertain.InputError:  # decisions that have no order
        return
    assert best_policy(linked).expected_utility == pytest.approx(expected)


def test_an_export_to_hugin_names_decisions_without_an_order():
    assert any("no order" in warning for warning in write_model(pump_model(), ".net")[1])


def genie(costs="", **marks):
    """A fault with one sign for each mark. A mark is the attributes of the node and of its first state."""
    signs = "".join(
        f'<cpt id="{id_}" diagtype="observation" {node}><state id="no" {state}/><state id="yes"/>'
        "<parents>fault</parents><probabilities>0.8 0.2 0.3 0.7</probabilities></cpt>"
        for id_, (node, state) in marks.items()
    )
    fault = '<state id="no"/><state id="yes" fault="true"/><probabilities>0.5 0.5</probabilities>'
    nodes = f'<nodes><cpt id="fault" diagtype="target">{fault}</cpt>{signs}</nodes>'
    return read_model(f'<smile id="n">{nodes}<observationcost>{costs}</observationcost></smile>'.encode(), "n.xdsl")


RANKED = ('ranked="true"', "")


def test_a_free_observation_is_the_cheapest():
    costs = '<node id="zero"><cost>0</cost></node><node id="cheap"><cost>0.25</cost></node>'
    variables = genie(costs, cheap=RANKED, zero=RANKED, unpriced=RANKED).network.variables
    assert variables["zero"].cost == variables["unpriced"].cost < variables["cheap"].cost == 0.25


def test_genie_says_what_is_asked_and_what_first():
    model = genie(ranked=RANKED, unranked=("", ""), must=('mandatory="true"', ""), usual=("", 'default="true"'))
    for each in (model, *(read_model(write_model(model, suffix)[0], f"n{suffix}") for suffix in (".xdsl", ".net"))):
        guide = ascertain.Guide(each, ("fault", "yes"))
        assert (set(guide.questions.names), guide.advise({}).question) == ({"ranked", "must", "usual"}, "must")
    assert [warning.rpartition(": ")[2] for warning in model.warnings] == ["unranked", "usual"]


def test_a_project_opens_with_the_mandatory_observations(cast):
    project = create_project_from(cast.owner, genie(ranked=RANKED, must=('mandatory="true"', "")), filename="n")
    assert stored_settings(project)["opening"] == ["must"]
    assert export_file(project, ".xdsl")[1] == []


def test_the_diagnosis_export_has_chance_nodes_only_by_page_api_and_command(cast, tmp_path):
    model = pump_model()
    project = create_project_from(cast.owner, model)
    address = f"/projects/{project.pk}/transfer/export/xdsl/"
    assert "?anyway&amp;diagnosis" in client_of(cast.owner).get(f"{address}?diagnosis").text
    page = client_of(cast.owner).get(f"{address}?anyway&diagnosis")
    api = Caller(cast.owner, project).send("GET", "export/xdsl/?anyway=true&diagnosis=true")
    ascertain.save(model, tmp_path / "pump.json")
    CliRunner().invoke(convert, [str(tmp_path / "pump.json"), str(tmp_path / "pump.xdsl"), "--diagnosis"])
    for data in (page.getvalue(), api.getvalue(), (tmp_path / "pump.xdsl").read_bytes()):
        copy = read_model(data, "pump.xdsl")
        assert not copy.network.decisions and not copy.network.utilities
        assert copy.beliefs({"puddle": "yes"})["seal"] == pytest.approx(model.beliefs({"puddle": "yes"})["seal"])


@pytest.mark.parametrize("suffix", [".net", ".xdsl", ".bif"])
def test_an_export_says_that_it_drops_the_hypothesis_and_the_chosen_questions(cast, suffix):
    settings = {"hypothesis": ["M", "true"], "observables": ["P", "F"]}
    project = create_project_from(cast.owner, example("cardiac.bif"), settings=settings)
    assert "the hypothesis, the chosen questions" in export_file(project, suffix)[1][-1]
