import pytest

from acquisition.knowledge.file import parse_knowledge
from acquisition.services.knowledge_import import load_knowledge
from tests.acquisition.heat_pump import HEAT_PUMP

CAR = {
    "name": "Pump station",
    "causes": [
        {"id": "no_start", "name": "Car won't start", "base": 0.001},
        {"id": "electrics", "name": "Electrics", "parent": "no_start"},
        {"id": "battery", "name": "Flat battery", "parent": "electrics", "mark": "+", "base": 0.02, "harm": 200},
        {"id": "starter", "name": "Worn starter", "parent": "electrics", "remarks": "Tap it first."},
        {"id": "fuel", "name": "No fuel", "parent": "no_start", "question": "Is the tank empty?", "cost": 2},
    ],
    "observations": [
        {"id": "old", "name": "Old battery", "base": 0.3},
        {"id": "lights", "name": "Headlights", "states": ["bright", "dim", "off"], "base": [0.02, 0.01], "cost": 1},
        {"id": "click", "name": "Clicking sound", "help": "Listen at the bonnet.", "safety": "Mind the fan."},
    ],
    "links": [
        {"cause": "battery", "role": "background", "item": "old", "strength": 0.05},
        {"cause": "battery", "role": "symptom", "item": "lights", "strength": [0.6, 0.35]},
        {"cause": "battery", "role": "symptom", "item": "click"},
        {"cause": "starter", "role": "symptom", "item": "click"},
    ],
    "actions": [
        {
            "id": "jump",
            "name": "Jump-start",
            "kind": "recovery",
            "workaround": True,
            "cost": 10,
            "fixes": [{"cause": "battery", "success": 0.9}],
        }
    ],
    "guessed": ["base:no_start"],
}


@pytest.fixture
def car():
    return parse_knowledge(CAR)


@pytest.fixture
def project(cast, bare_project, car):
    load_knowledge(cast.owner, bare_project, car, "Loaded the car")
    return bare_project


@pytest.fixture
def heat_pump():
    return parse_knowledge(HEAT_PUMP)


@pytest.fixture
def machine(cast, bare_project, heat_pump):
    load_knowledge(cast.owner, bare_project, heat_pump, "Loaded the heat pump")
    return bare_project


@pytest.fixture
def visit(open_page, project):
    return lambda user, path, **options: open_page(user, project.get_absolute_url() + path, **options)
