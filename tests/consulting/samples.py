"""A small pump that can reach every kind of ending. Its numbers are illustrative."""

from functools import cache
from importlib.resources import files

from acquisition.knowledge.file import parse_knowledge
from consultation.services.publishing import publish
from consultation.services.transfer import create_project_from
from networks.diagnostic_model import Model
from networks.model_files import read_model
from tests.fixtures.people import enrol


def _cause(id_, name, parent, base=0.02, **more):
    return {"id": id_, "name": name, "parent": parent, "base": base, "harm": 300, **more}


def _link(cause, item, strength=0.95, role="symptom"):
    return {"cause": cause, "item": item, "strength": strength, "role": role}


def _action(id_, name, cause, cost, **more):
    return {"id": id_, "name": name, "cost": cost, "fixes": [{"cause": cause, "success": 0.98}], **more}


PUMP = {
    "name": "Pump",
    "purpose": "Find out why the pump has stopped.",
    "causes": [
        {"id": "down", "name": "The pump has stopped", "base": 0.02},
        {"id": "wet_end", "name": "Wet end", "parent": "down"},
        _cause("seal", "Worn seal", "wet_end", remarks="Seals last two years."),
        _cause("impeller", "Loose impeller", "wet_end"),
        _cause("bearing", "Worn bearing", "wet_end", 0.01),
        _cause("strainer", "Blocked strainer", "wet_end"),
        _cause("valve", "Closed valve", "wet_end"),
        {"id": "electrics", "name": "Electrics", "parent": "down"},
        _cause("fuse", "Blown fuse", "electrics", 0.03),
        _cause("supply", "No mains supply", "electrics", 0.01),
        _cause("motor", "Burnt motor", "electrics", 0.005, harm=9000, remarks="Risk of fire."),
    ],
    "observations": [
        {"id": "puddle", "name": "Puddle under the pump", "base": 0.0005, "help": "Look below the shaft."},
        {"id": "rattle", "name": "Rattling noise", "base": 0.0005, "safety": "Keep the guard on."},
        {"id": "low", "name": "Pressure too low", "base": 0.0005, "opposite": "high"},
        {"id": "high", "name": "Pressure too high", "base": 0.0005, "opposite": "low"},
        {"id": "dark", "name": "Panel is dark", "base": 0.0005},
        {"id": "smell", "name": "Smell of burning", "states": ["none", "faint", "strong"], "base": [0.001, 0.0001]},
        {"id": "mains", "name": "Meter shows no mains", "base": 0.001, "cost": 30},
    ],
    "links": [
        _link("seal", "puddle", 0.99),
        _link("impeller", "rattle", 0.99),
        _link("bearing", "rattle", 0.99),
        _link("strainer", "low", 0.99),
        _link("valve", "high", 0.99),
        _link("fuse", "dark", 0.99),
        _link("supply", "dark", 0.99),
        _link("motor", "smell", [0.3, 0.69]),
        _link("supply", "mains", 0.99, "test"),
    ],
    "actions": [
        _action("new_seal", "Replace the seal", "seal", 60, remarks="Drain the casing first."),
        _action("tape", "Tape the seal", "seal", 5, workaround=True, kind="recovery"),
        _action("tighten", "Tighten the impeller", "impeller", 10),
        _action("new_bearing", "Replace the bearing", "bearing", 80),
        _action("new_fuse", "Replace the fuse", "fuse", 2),
        _action("call", "Call the power company", "supply", 40),
    ],
}
NORMAL = {"puddle": "no", "rattle": "no", "low": "no", "high": "no", "dark": "no", "smell": "none"}
PUMP_WITH_A_HEADING_TO_CONFIRM = PUMP | {
    "causes": [each | {"mark": "+"} if each["id"] == "wet_end" else each for each in PUMP["causes"]],
    "observations": [*PUMP["observations"], {"id": "hiss", "name": "Hissing", "base": 0.0005}],
    "links": [*PUMP["links"], _link("wet_end", "hiss")],
}

# The lamp is lit exactly when there is power, and the fan runs only with power: some answers are impossible.
SWITCH = b"""network Switchboard {}
variable power { type discrete [2] { on, off }; }
variable lamp { type discrete [2] { lit, dark }; }
variable fan { type discrete [2] { running, still }; }
variable hum { type discrete [2] { heard, silent }; }
probability (power) { table 0.5, 0.5; }
probability (lamp | power) { (on) 1, 0; (off) 0, 1; }
probability (fan | power) { (on) 0.8, 0.2; (off) 0, 1; }
probability (hum | power) { (on) 0.7, 0.3; (off) 0.1, 0.9; }
"""


def pump_model(**changes):
    return Model.from_knowledge(parse_knowledge(PUMP | changes))


@cache
def example(filename):
    return read_model((files("ascertain") / "examples" / filename).read_bytes(), filename)


def published(cast, model, **settings):
    project = enrol(cast, create_project_from(cast.owner, model, filename="model", settings=settings or None))
    publish(cast.owner, project)
    return project
