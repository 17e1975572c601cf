"""Whatever needs an answer waits for someone who can give it."""

from acquisition.knowledge.slots import Slot
from acquisition.services.causes import assign_branch
from acquisition.services.comments import add_comment
from acquisition.services.numbers import answer_number, settle_number
from tests.fixtures.people import client_of
from workspace.services.projects import set_role


def waits_for(cast, project, words):
    people = [cast.owner, cast.engineer, cast.expert, cast.second_expert]
    pages = {person: client_of(person).get(f"{project.get_absolute_url()}overview/") for person in people}
    reached = {person: page.context["waiting"] for person, page in pages.items() if page.status_code == 200}
    return {person for person, waiting in reached.items() if any(words in pointer.text for pointer in waiting)}


def test_the_assignees_own_comment_waits_for_the_others_until_one_takes_it_up(cast, project):
    assign_branch(cast.owner, project, "electrics", cast.expert.pk)
    add_comment(cast.expert, project, "starter", "", "Does anyone know?")
    assert waits_for(cast, project, "wrote on") == {cast.owner, cast.engineer, cast.second_expert}
    add_comment(cast.engineer, project, "starter", "", "Know what?")
    assert waits_for(cast, project, "wrote on") == {cast.expert}
    add_comment(cast.expert, project, "starter", "", "Whether it clicks.")
    assert waits_for(cast, project, "wrote on") == {cast.engineer}


def test_a_comment_waits_for_everyone_once_the_assignee_has_left(cast, project):
    assign_branch(cast.owner, project, "electrics", cast.expert.pk)
    add_comment(cast.engineer, project, "starter", "", "Only when cold?")
    set_role(cast.owner, project, project.memberships.get(user=cast.expert).pk, None)
    assert waits_for(cast, project, "wrote on") == {cast.owner, cast.second_expert}


def test_a_disagreement_waits_for_those_who_can_settle_it(cast, project):
    slot = Slot("strength", "starter", "click")
    answer_number(cast.expert, project, slot, [0.1])
    answer_number(cast.second_expert, project, slot, [0.9])
    assert waits_for(cast, project, "disagree on 1 number") == {cast.owner, cast.engineer}
    settle_number(cast.engineer, project, slot, [0.7], "The log")
    assert not waits_for(cast, project, "disagree")
