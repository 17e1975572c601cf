"""An observation's numbers stay with their answers."""

import pytest
from playwright.sync_api import expect

from acquisition.knowledge.rules import validate
from acquisition.knowledge.slots import Slot
from acquisition.models import Observation
from acquisition.services.duplicates import merge
from acquisition.services.knowledge import knowledge_of
from acquisition.services.numbers import answer_number
from acquisition.services.observations import edit_observation
from tests.fixtures.browser import look
from workspace.errors import InputError


def strengths(project, cause, key):
    number = validate(knowledge_of(project)).numbers[Slot("strength", cause, key)]
    return dict(zip(Observation.objects.get(key=key).labels[1:], number.values, strict=True))


def test_a_graded_observation_merged_into_a_plain_one_brings_its_answers_and_numbers(cast, project):
    for cause in ("starter", "battery"):
        answer_number(cast.expert, project, Slot("strength", cause, "click"), [0.8])
    merge(cast.expert, project, Observation, "lights", "click")
    assert strengths(project, "battery", "click") == {"dim": 0.6, "off": 0.35}
    assert strengths(project, "starter", "click") == {"dim": 0.4, "off": 0.4}
    numbers = validate(knowledge_of(project)).numbers
    assert numbers[Slot("base", "click")].values == (0.02, 0.01)
    assert numbers[Slot("strength", "starter", "click")].guessed


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        (["no", "yes"], {"dim": 0.4, "off": 0.4}),
        (["on", "Off"], {"dim": pytest.approx(0.1), "off": 0.8}),
    ],
)
def test_a_plain_observation_merged_into_a_graded_one_brings_its_numbers(cast, project, labels, expected):
    answer_number(cast.expert, project, Slot("strength", "starter", "click"), [0.8])
    edit_observation(cast.expert, project, "click", labels=labels)
    merge(cast.expert, project, Observation, "click", "lights")
    assert strengths(project, "starter", "lights") == expected


def test_graded_observations_merge_by_their_answers_and_not_if_one_would_be_lost(cast, project):
    edit_observation(cast.expert, project, "click", labels=["fine", "weak", "out"])
    answer_number(cast.expert, project, Slot("strength", "starter", "click"), [0.1, 0.7])
    with pytest.raises(InputError, match=r"“Headlights” lacks: “weak” and “out”"):
        merge(cast.expert, project, Observation, "click", "lights")
    edit_observation(cast.expert, project, "click", labels=["fine", "Dim", "Off"])
    merge(cast.expert, project, Observation, "click", "lights")
    assert strengths(project, "starter", "lights") == {"dim": 0.1, "off": 0.7}


@pytest.mark.parametrize(
    "labels", [["bright", "flickering", "weak", "off"], ["bright", "flickering", "off", "weak"], ["bright", "off", "x"]]
)
def test_numbers_are_never_given_to_an_answer_on_a_guess(cast, project, car, labels):
    with pytest.raises(InputError, match="which answer takes the numbers of “dim”"):
        edit_observation(cast.expert, project, "lights", labels=labels)
    assert knowledge_of(project) == car


def test_the_page_asks_what_became_of_an_answer_when_others_are_added_too(visit, cast, project):
    page = visit(cast.expert, "observations/about/lights/")
    page.get_by_label("Answers").fill("normal\nflickering\nweak\noff")
    page.get_by_role("button", name="Save").first.click()
    page.get_by_label("It is now “weak”").check()
    look(page, "experts-regrading")
    page.get_by_role("button", name="Save").first.click()
    expect(page.get_by_role("button", name="Undo")).to_be_visible()
    expect(page.locator(".unsent")).to_have_count(0)
    assert strengths(project, "battery", "lights").items() > {"weak": 0.6, "off": 0.35}.items()
