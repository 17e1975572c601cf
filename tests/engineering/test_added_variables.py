"""A variable that an engineer adds joins the questions or the diagnoses, and displaces none."""

import pytest

from benchmarks.plants import plant
from consultation.control.guide import Guide
from consultation.control.wording import Wording
from consultation.services.case_runs import judge
from networks.diagnostic_model import Model
from networks.model_files import read_model
from tests.consulting.driving import Session
from tests.consulting.samples import published, pump_model
from tests.fixtures.people import client_of
from tests.networks.samples import CLINIC
from tests.translation.test_corrections import fix

SIGN = fix("add_variable", id="sign", label="Sign", role="symptom", question="Is it there?", probabilities=[1, 0])
FROST = fix("add_variable", id="frost", label="Frost", role="diagnosis", probabilities=[0.9, 0.1])
FROST_SHOWS = [SIGN, FROST, fix("add_arc", parent="frost", child="sign", strength=0.99)]


@pytest.mark.parametrize(
    ("corrections", "questions", "diagnoses"),
    [
        ([SIGN, fix("add_arc", parent="xray", child="sign")], ("xray", "cough", "sign"), {"cancer"}),
        ([FROST], ("xray", "cough"), {"cancer", "frost"}),
        ([FROST, fix("add_arc", parent="frost", child="cancer")], ("xray", "cough"), {"cancer", "frost"}),
    ],
)
def test_an_imported_network_keeps_its_defaults(corrections, questions, diagnoses):
    guide = Guide(Model.from_network(read_model(CLINIC, "clinic.bif").network, corrections))
    assert guide.questions.names == questions
    assert {id_ for id_, _ in guide.advise({}).diagnoses} == diagnoses


@pytest.mark.parametrize("states", [["no", "yes"], ["none", "light", "hard"]])
def test_a_diagnosis_added_to_many_causes_is_diagnosed(states):
    frost = FROST | {"states": states, "probabilities": [0.9, 0.1, 0][: len(states)]}
    knowledge = plant(60).model_copy(update={"corrections": (SIGN, frost, FROST_SHOWS[2])})
    guide = Guide(Model.from_knowledge(knowledge))
    assert judge(guide, {"sign": "yes"}, [f"frost={states[1]}"]).passed


def test_a_consultation_ends_at_an_added_diagnosis(cast):
    model = pump_model(corrections=[*FROST_SHOWS, fix("add_arc", parent="frost", child="down", strength=1)])
    session = Session.start(cast.end_user, published(cast, model))
    session.run(sign="yes")
    assert "Frost" in client_of(cast.end_user).get(session.address).text


def test_an_outcome_can_name_an_added_diagnosis(cast):
    model = pump_model(corrections=FROST_SHOWS)
    assert {"frost", "seal"} <= Wording(Guide(model)).aim.possible_causes.keys()
    session = Session.start(cast.end_user, published(cast, model))
    session.run(sign="yes")
    client = client_of(cast.end_user)
    assert client.post(f"{session.address}outcome/", {"other": "", "causes": "frost"}).status_code == 302
    assert "Frost" in client.get(f"{session.address}report/").text
