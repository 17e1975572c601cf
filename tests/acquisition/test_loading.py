from importlib.resources import files

import pytest

from acquisition.knowledge.fields import column_fields
from acquisition.knowledge.file import parse_knowledge, read_knowledge
from acquisition.knowledge.schema import CauseData
from acquisition.knowledge.slots import Slot
from acquisition.models import Action, Cause, Observation, Setup
from acquisition.models.queries import has_knowledge
from acquisition.services.authorship import authors_of
from acquisition.services.knowledge import knowledge_of
from acquisition.services.knowledge_import import create_from_knowledge, load_knowledge
from acquisition.services.numbers import answer_number, settle_number
from tests.acquisition.samples import learn
from workspace.errors import Conflict, Forbidden, InputError
from workspace.services.undo import undo

MORE = {
    "causes": [
        {"id": "other_root", "name": "Dead car"},
        {"id": "battery", "name": "Flat battery", "parent": "other_root", "base": 0.05},
        {"id": "key", "name": "Wrong key", "parent": "other_root"},
    ],
    "observations": [{"id": "click", "name": "Clicking"}],
    "links": [{"cause": "key", "item": "click", "strength": 0.1}],
}


def test_what_is_loaded_comes_back_and_loading_it_again_changes_nothing(cast, project, car):
    assert knowledge_of(project) == car
    for replace in (True, False):
        assert load_knowledge(cast.expert, project, car, "Again", replace=replace) is None


def test_every_key_of_format_two_comes_back(cast, machine, heat_pump):
    assert knowledge_of(machine) == heat_pump
    for replace in (True, False):
        assert load_knowledge(cast.expert, machine, heat_pump, "Again", replace=replace) is None


@pytest.mark.parametrize("model", [Cause, Observation, Action, Setup])
def test_every_declared_field_has_a_column(model):
    assert set(column_fields(model.declaration)) <= {field.name for field in model._meta.fields}


def test_replacing_takes_the_keys_of_format_two_away_and_an_undo_brings_them_back(cast, machine, heat_pump, car):
    change = load_knowledge(cast.expert, machine, car, "Replaced", replace=True)
    assert knowledge_of(machine) == car
    undo(cast.expert, machine, change.revision)
    assert knowledge_of(machine) == heat_pump


def test_a_merge_keeps_the_keys_of_format_two_and_refuses_another_unit_for_costs(cast, machine, heat_pump):
    more = {
        "format": 2,
        "causes": [{"id": "fault", "name": "No heat"}],
        "setups": [{"id": "lid", "name": "Lid", "cost": 1}],
    }
    with pytest.raises(InputError, match="same unit"):
        load_knowledge(cast.expert, machine, parse_knowledge(more | {"cost_unit": "€"}), "Merged")
    load_knowledge(cast.expert, machine, parse_knowledge(more), "Merged")
    merged = knowledge_of(machine)
    assert [setup.id for setup in merged.setups] == ["gauges", "lid"]
    assert merged.model_copy(update={"setups": heat_pump.setups}) == heat_pump


def test_a_merge_adds_and_overwrites_but_empties_nothing_and_can_be_undone(cast, project, car):
    change = load_knowledge(cast.expert, project, parse_knowledge(MORE), "Merged")
    merged = knowledge_of(project)
    causes = {cause.id: cause for cause in merged.causes}
    assert (causes["key"].parent, causes["no_start"].name) == ("no_start", "Car won't start")
    assert (causes["battery"].base, causes["battery"].harm) == ((0.05,), 200)
    assert (merged.observations[2].name, merged.observations[2].safety) == ("Clicking", "Mind the fan.")
    undo(cast.expert, project, change.revision)
    assert knowledge_of(project) == car


def test_replacing_leaves_only_the_new_knowledge_and_can_be_undone(cast, project, car):
    more = parse_knowledge(MORE | {"name": project.name})
    change = load_knowledge(cast.expert, project, more, "Replaced", replace=True)
    assert knowledge_of(project) == more
    undo(cast.expert, project, change.revision)
    assert knowledge_of(project) == car


def test_undoing_the_first_load_empties_the_project_and_it_can_be_loaded_again(cast, project, car):
    undo(cast.owner, project, project.revision)
    assert not has_knowledge(project)
    load_knowledge(cast.owner, project, car, "Again")
    assert knowledge_of(project) == car


def test_a_merge_that_closes_a_circle_or_is_stale_or_not_allowed_changes_nothing(cast, project, car):
    circle = MORE | {"links": [{"cause": "battery", "item": "click", "role": "background"}]}
    with pytest.raises(InputError, match="circle"):
        load_knowledge(cast.expert, project, parse_knowledge(circle), "Merged")
    with pytest.raises(Conflict):
        load_knowledge(cast.expert, project, parse_knowledge(MORE), "Merged", seen=project.revision - 1)
    with pytest.raises(Forbidden):
        load_knowledge(cast.end_user, project, parse_knowledge(MORE), "Merged")
    assert knowledge_of(project) == car


def test_an_experts_file_does_not_override_a_settled_number(cast, project):
    settle_number(cast.engineer, project, Slot("base", "battery"), [0.03], "From the workshop's records")
    load_knowledge(cast.expert, project, parse_knowledge(MORE), "Merged")
    assert knowledge_of(project).causes[2].base == (0.03,)


def test_authors_are_known_for_cells_and_numbers(cast, project):
    answer_number(cast.expert, project, Slot("base", "battery"), [0.04])
    learn(cast.engineer, project, Slot("base", "starter"), [0.01], "40 outcomes")
    authors = authors_of(project)
    assert authors.cells["battery", "action", "jump"].name == authors.items["lights"].name == "Owner"
    assert authors.numbers["base:battery"].names == ("Owner", "Expert")
    assert authors.numbers["base:starter"][2:] == ("learnt", "40 outcomes")


@pytest.mark.parametrize("name", ["agv.json", "car.json"])
def test_the_examples_come_back_as_they_were_loaded(cast, name):
    example = read_knowledge((files("ascertain") / "examples" / name).read_bytes())
    project = create_from_knowledge(cast.owner, example)
    assert knowledge_of(project) == example.model_copy(update={"corrections": (), "guide": None})


def test_a_file_may_turn_an_observation_into_a_cause(cast, project, car):
    old = CauseData(id="old", name="Old battery", parent="no_start", base=0.1)
    turned = car.model_copy(update={"causes": (*car.causes, old), "observations": car.observations[1:]})
    change = load_knowledge(cast.expert, project, turned, "Replaced", replace=True)
    assert knowledge_of(project) == turned
    undo(cast.expert, project, change.revision)
    assert knowledge_of(project) == car
