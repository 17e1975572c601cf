import pytest

from consultation.control.guide import Guide
from consultation.control.wording import Wording
from consultation.services.symptom_search import search
from tests.consulting.samples import example


@pytest.fixture(scope="module")
def car():
    return Wording(Guide(example("car.json")))


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("RAPID CLICKING", "rapid_clicks"),
        ("clicks rapidly", "rapid_clicks"),
        ("it smels of petorl", "petrol_smell"),
        ("headl", "headlights"),
        ("the lights are dim", "headlights"),
        ("dàshboard dark", "dash_dark"),
        ("squeal", "belt_squeal"),
    ],
)
def test_the_search_forgives(car, text, first):
    assert search(car, text, {}).questions[0].id == first


@pytest.mark.parametrize("text", ["xylophone", "???", "\x00", "z" * 100_000])
def test_nonsense_finds_nothing(car, text):
    assert search(car, text, {}).questions == []


def test_with_no_text_it_offers_symptoms_and_no_tests(car):
    assert {car.variables[question.id].kind for question in search(car, " ", {}).questions} == {"symptom"}
