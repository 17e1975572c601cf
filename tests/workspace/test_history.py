"""A change's page speaks in names."""

import pytest

from acquisition.knowledge.slots import Slot
from acquisition.models import Observation
from acquisition.services import causes, comments, numbers, observations
from acquisition.services.knowledge_import import create_from_knowledge
from consultation.services.guide_settings import set_settings
from networks.services.corrections import add_correction, edit_correction
from tests.fixtures.people import client_of, enrol
from tests.routes.reading import Page
from tests.routes.world import knowledge_with, picture, stock


@pytest.fixture
def project(cast):
    return enrol(cast, create_from_knowledge(cast.owner, knowledge_with("id_", "The")))


def page_of(user, project, revision=None, page=1):
    return client_of(user).get(f"/projects/{project.pk}/history/{revision or project.revision}/?page={page}")


def words_on(reply):
    return " ".join(" ".join(Page("", reply.text).texts).split())


def name_of(key):
    knowledge = knowledge_with("id_", "The")
    return next(entry.name for entry in (*knowledge.causes, *knowledge.observations) if entry.id == key)


def test_a_deletion_names_the_cause_first_and_then_each_entry(cast, project):
    causes.delete_cause(cast.expert, project, "id_seal")
    titles = [edit.title for edit in page_of(cast.expert, project).context["edits"]]
    assert titles[0] == name_of("id_seal")
    assert f"“{name_of('id_puddle')}”, symptom of “{name_of('id_seal')}”" in titles
    assert len(set(titles)) == len(titles) > 2


def test_a_comments_change_shows_its_text(cast, project):
    comments.add_comment(cast.expert, project, "id_seal", "symptom", "Only when it is cold.")
    assert "Only when it is cold." in words_on(page_of(cast.second_expert, project))


def test_a_numbers_change_says_what_it_is_about_but_not_the_figure(cast, project):
    numbers.answer_number(cast.expert, project, Slot("base", "id_seal"), [0.0123], "1.23%")
    words = words_on(page_of(cast.second_expert, project))
    assert f"how often “{name_of('id_seal')}” occurs" in words
    assert "1.23" not in words
    assert "0.0123" not in words


def test_fields_that_hold_ids_are_shown_as_names(cast, project):
    causes.assign_branch(cast.expert, project, "id_seal", cast.second_expert.pk)
    assert page_of(cast.expert, project).context["edits"][0].fields[0].after == "Second expert"
    causes.move_cause(cast.expert, project, "id_seal", "id_electrics")
    (field,) = page_of(cast.expert, project).context["edits"][0].fields
    assert (field.label, field.after) == ("heading", name_of("id_electrics"))
    observations.set_photo(cast.expert, project, "id_puddle", picture("red"))
    assert page_of(cast.expert, project).context["edits"][0].fields[0].after == "a photo"


def test_no_change_of_any_kind_shows_an_id(cast):
    project, _ = stock(cast, "id_", "The")
    observations.edit_observation(cast.expert, project, "id_puddle", only_when={"id_rattle": ["yes"]})
    for revision in project.changes.values_list("revision", flat=True):
        for page in page_of(cast.owner, project, revision).context["page"].paginator.page_range:
            assert "id_" not in words_on(page_of(cast.owner, project, revision, page))


def test_an_observations_answers_are_shown_as_they_are_worded(cast, project):
    observations.edit_observation(cast.expert, project, "id_puddle", labels=["Dry", "A few drops", "A pool"])
    (field,) = page_of(cast.expert, project).context["edits"][0].fields
    assert (field.label, field.before, field.after) == ("answers", "no, yes", "Dry, A few drops, A pool")


def changed_fields(user, project):
    project.refresh_from_db()
    return [(field.label, field.before, field.after) for field in page_of(user, project).context["edits"][0].fields]


def test_an_edited_correction_shows_its_old_and_new_values(cast, project):
    arc = {"kind": "add_arc", "parent": "id_electrics", "child": "id_puddle", "strength": 0.2, "reason": "Seen once"}
    stored = add_correction(cast.engineer, project, arc)
    assert changed_fields(cast.engineer, project) == []
    edit_correction(cast.engineer, project, stored.pk, arc | {"strength": 0.4, "reason": "Seen twice"})
    assert changed_fields(cast.engineer, project) == [("reason", "Seen once", "Seen twice"), ("strength", "0.2", "0.4")]


def test_changed_guide_settings_show_their_old_and_new_values(cast, project):
    set_settings(cast.engineer, project, {"threshold": 0.8})
    assert changed_fields(cast.engineer, project) == [("threshold", "90%", "80%")]
    set_settings(cast.engineer, project, {"threshold": 0.8, "opening": ["id_puddle"], "costs": {"id_puddle": 3}})
    puddle = Observation.objects.get(key="id_puddle").name
    assert changed_fields(cast.engineer, project) == [
        ("opening questions", "", puddle),
        (f"cost of asking about “{puddle}”", "", "3"),
    ]
