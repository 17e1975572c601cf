import pytest

from acquisition.services import causes, comments
from networks.services.drafts import draft_of, make_version
from networks.services.versions import MODELS, model_of
from workspace.errors import Forbidden, InputError


def test_a_project_without_causes_has_no_draft(cast, bare_project):
    assert draft_of(bare_project) is None
    with pytest.raises(InputError, match="no causes"):
        make_version(cast.engineer, bare_project)


def test_an_unchanged_draft_costs_one_query(pump, django_assert_num_queries):
    first = draft_of(pump)
    with django_assert_num_queries(1):
        assert draft_of(pump) is first


def test_an_edit_gives_a_new_model_and_a_comment_does_not(cast, pump):
    before = draft_of(pump)
    comments.add_comment(cast.expert, pump, "seal", "", "Is this right?")
    assert draft_of(pump).model is before.model
    causes.edit_cause(cast.expert, pump, "seal", name="Torn seal")
    assert draft_of(pump).model.labels["seal"] == "Torn seal"
    assert before.model.labels["seal"] == "Worn seal"


def test_a_version_is_stored_once_and_never_changes(cast, pump):
    version = make_version(cast.engineer, pump)
    beliefs = draft_of(pump).model.beliefs({"puddle": "yes"})
    assert make_version(cast.expert, pump) == version
    causes.delete_cause(cast.expert, pump, "seal")
    assert make_version(cast.engineer, pump) != version
    MODELS.clear()
    assert model_of(version).beliefs({"puddle": "yes"}) == beliefs
    with pytest.raises(TypeError):
        version.save()


def test_an_end_user_cannot_make_a_version(cast, pump):
    with pytest.raises(Forbidden):
        make_version(cast.end_user, pump)
