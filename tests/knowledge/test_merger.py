"""What every way of merging relies on."""

from acquisition.knowledge.file import parse_knowledge
from acquisition.knowledge.merger import Merger
from acquisition.knowledge.schema import CONTINUE, CauseData, FixData, LinkData
from tests.acquisition.heat_pump import HEAT_PUMP

PRESENT = parse_knowledge(HEAT_PUMP)


def test_adding_what_is_there_already_changes_nothing():
    merger = Merger(PRESENT)
    link = PRESENT.links[0]
    action = PRESENT.actions[0]
    assert merger.add(CauseData(id=PRESENT.causes[1].id, name="Another name")) == PRESENT.causes[1]
    assert merger.add(LinkData(cause=link.cause, item=link.item, role=link.role, shows="other")) == link
    merger.add_fix(action.id, FixData(cause=action.fixes[0].cause, success=0.123))
    assert merger.knowledge() == PRESENT


def test_a_changed_entry_keeps_its_place_and_its_other_fields():
    merger = Merger(PRESENT)
    first = PRESENT.causes[0]
    merger.change(first, name="Renamed")
    merger.change(first, remarks="Seen twice")
    expected = first.model_copy(update={"name": "Renamed", "remarks": "Seen twice"})
    assert merger.knowledge().causes == (expected, *PRESENT.causes[1:])


def test_a_new_id_is_none_that_is_in_use_or_was_deleted():
    merger = Merger(PRESENT, deleted_ids=["frost"])
    observation = PRESENT.observations[0].id
    assert [merger.new_item_id("frost") for _ in range(2)] == ["frost_2", "frost_3"]
    assert merger.new_item_id(observation) == f"{observation}_2"
    assert merger.new_action_id(CONTINUE) == f"{CONTINUE}_2"
