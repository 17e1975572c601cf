"""Changes that are worked out first and written afterwards, while colleagues go on editing."""

from itertools import count

import pytest

from acquisition.knowledge.slots import Slot
from acquisition.models import Cause
from acquisition.services.causes import add_cause, delete_cause, edit_cause
from acquisition.services.comments import add_comment
from acquisition.services.knowledge import knowledge_of
from acquisition.services.knowledge_import import create_from_knowledge, load_knowledge, store_knowledge
from acquisition.services.numbers import settle_number
from benchmarks.plants import plant
from tests.fixtures.jobs import run_jobs
from tests.fixtures.people import client_of, enrol
from workspace.errors import Conflict
from workspace.models import Role
from workspace.services import bulk_rows
from workspace.services.changes import changing
from workspace.services.prepared_changes import ChangeProgress, make_prepared_change
from workspace.services.undo import undo

FAULT = "line0_machine0_fault0"


@pytest.fixture
def project(cast, monkeypatch):
    monkeypatch.setattr(bulk_rows, "ROWS_AT_ONCE", 7)
    monkeypatch.setattr(bulk_rows, "PAGE", 7)
    return enrol(cast, create_from_knowledge(cast.owner, plant(12)))


def with_fault(**values):
    knowledge = plant(12)
    causes = (cause.model_copy(update=values) if cause.id == FAULT else cause for cause in knowledge.causes)
    return knowledge.model_copy(update={"causes": tuple(causes)})


def causes_of(project):
    return {cause.id: cause for cause in knowledge_of(project).causes}


def load_beside(cast, project, knowledge, colleague, times=1):
    """The colleague writes between the plan and its writing. Returns how often it was planned."""
    plans = []

    def plan(batch):
        store_knowledge(batch, cast.expert, knowledge, replace=True)
        plans.append(batch)
        if len(plans) <= times:
            colleague()

    make_prepared_change(cast.expert, project, Role.EXPERT, "Loaded", plan)
    return len(plans)


def test_it_writes_the_same_records_and_history_as_a_plain_change(cast):
    def plan(batch):
        stored = list(Cause.objects.filter(project=batch.project).order_by("pk"))
        batch.create_all(Cause(key=f"new{n}", name=f"100% “{n}”", parent="plant", position=n / 2) for n in range(20))
        batch.update(stored[2], name="Renamed", assignee_id=cast.expert.pk)
        batch.update(stored[2], assignee_id=None)
        batch.update_all(stored[3:6], remarks="Alike")

    def stored(project):
        rows = Cause.objects.filter(project=project).order_by("pk")
        keys = dict(rows.values_list("pk", "key"))
        edits = project.changes.get(revision=2).edits.order_by("pk")
        fields = ("key", "name", "position", "remarks", "assignee", "revision", "archived")
        return list(rows.values(*fields)), [(each.model, keys[each.record], each.before, each.after) for each in edits]

    plain, prepared = (create_from_knowledge(cast.owner, plant(12)) for _ in range(2))
    with changing(cast.owner, plain, Role.EXPERT, "Changed") as batch:
        plan(batch)
    make_prepared_change(cast.owner, prepared, Role.EXPERT, "Changed", plan)
    assert stored(prepared) == stored(plain)


def test_many_statements_and_pages_give_back_what_was_loaded(project):
    assert knowledge_of(project) == plant(12)


def test_a_colleagues_work_elsewhere_stays_and_costs_no_second_plan(cast, project):
    def colleague():
        add_cause(cast.second_expert, project, "plant", "Flood")
        edit_cause(cast.second_expert, project, "line0", remarks="Theirs")

    assert load_beside(cast, project, with_fault(name="Mine"), colleague) == 1
    causes = causes_of(project)
    assert (causes[FAULT].name, causes["line0"].remarks, causes["flood"].name) == ("Mine", "Theirs", "Flood")
    assert list(project.changes.order_by("revision").values_list("revision", flat=True))[-1] == project.revision


def test_an_edit_of_the_same_record_has_it_planned_again(cast, project):
    def colleague():
        edit_cause(cast.second_expert, project, FAULT, name="Theirs")

    assert load_beside(cast, project, with_fault(name="Mine"), colleague) == 2
    assert project.changes.latest("revision").edits.get().before == {"name": "Theirs"}


def test_it_gives_up_whole_when_it_is_overtaken_each_time(cast, project):
    names = map(str, count())

    def colleague():
        edit_cause(cast.second_expert, project, FAULT, name=next(names))

    with pytest.raises(Conflict, match="kept changing"):
        load_beside(cast, project, with_fault(name="Mine", harm=7), colleague, times=99)
    assert causes_of(project)[FAULT].harm is None


def test_a_number_settled_meanwhile_is_not_overridden(cast, project):
    def colleague():
        settle_number(cast.engineer, project, Slot("base", FAULT), [0.03], "From the records")

    assert load_beside(cast, project, with_fault(base=(0.01,)), colleague) == 2
    assert causes_of(project)[FAULT].base == (0.03,)


def test_nothing_is_written_under_a_heading_that_was_deleted_meanwhile(cast, project):
    knowledge = plant(12)
    added = knowledge.causes[-1].model_copy(update={"id": "added", "parent": "line0_machine0"})
    knowledge = knowledge.model_copy(update={"causes": (*knowledge.causes, added)})
    with pytest.raises(Conflict):
        load_beside(cast, project, knowledge, lambda: delete_cause(cast.second_expert, project, "line0_machine0"))
    assert "added" not in causes_of(project)


def test_a_reading_that_a_write_interrupts_is_of_one_revision(cast, project, monkeypatch):
    writes = [lambda: delete_cause(cast.expert, project, FAULT)]

    def interrupted(*arguments):
        yield from bulk_rows.in_pages(*arguments)
        if writes:
            writes.pop()()

    monkeypatch.setattr("acquisition.services.knowledge.in_pages", interrupted)
    during = knowledge_of(type(project)(pk=project.pk))
    assert during == knowledge_of(project)
    assert FAULT not in causes_of(project)


def test_an_undo_does_not_take_along_what_a_colleague_adds_while_it_is_planned(cast, project):
    add_cause(cast.expert, project, "plant", "Flood")
    writes = [lambda: add_comment(cast.second_expert, project, "flood", "name", "Seen twice")]

    class Interrupting(ChangeProgress):
        def report(self, fraction):
            if writes and fraction >= 0.9:
                writes.pop()()

    with pytest.raises(Conflict, match="later work would be lost"):
        undo(cast.expert, project, project.revision, Interrupting())
    assert "flood" in causes_of(project)


def test_a_large_undo_runs_in_the_background_and_once(cast, project, monkeypatch):
    monkeypatch.setattr("workspace.services.undo.MAX_RECORDS_IN_A_REQUEST", 10)
    change = load_knowledge(cast.expert, project, plant(12, seed=1), "Replaced", replace=True)
    expert = client_of(cast.expert)
    first, second = (expert.post(f"/projects/{project.pk}/history/{change.revision}/undo/").url for _ in range(2))
    assert first == second
    assert "<progress" in expert.get(first).text
    run_jobs()
    assert "Undid: Replaced" in expert.get(first).text
    assert knowledge_of(project) == plant(12)
