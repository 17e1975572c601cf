import pytest

from tests.knowledge.samples import analysis, cause, item, link

ITEMS = [item("noise"), item("heat"), item("lamp", states=["bright", "dim", "off"])]
NOISY = [link("a", "noise"), link("b", "noise")]


def groups(links, causes=None):
    return analysis(causes or [cause("a"), cause("b")], ITEMS, links).look_alikes


def test_the_same_symptoms_make_a_group_whatever_the_marks_likeliest_first():
    assert groups(NOISY, [cause("a", base=0.01), cause("b", mark="-", base=0.1), cause("c")]) == [("b", "a")]


def test_causes_with_no_symptom_look_alike():
    assert groups([]) == [("a", "b")]


def test_a_small_difference_in_strength_does_not_separate():
    assert groups([link("a", "noise"), link("b", "noise", "test")]) == [("a", "b")]


def test_a_link_of_no_strength_does_not_separate():
    assert groups([*NOISY, link("a", "heat", strength=0)]) == [("a", "b")]


@pytest.mark.parametrize(
    "links",
    [
        [*NOISY, link("a", "heat", "test")],
        [*NOISY, link("a", "heat", "background")],
        [link("a", "noise", strength=0.9), link("b", "noise", strength=0.3)],
        [link("a", "lamp", strength=[0.9, 0]), link("b", "lamp", strength=[0, 0.9])],
    ],
)
def test_a_test_a_background_a_strength_or_a_grade_separates(links):
    assert groups(links) == []


def test_asking_directly_separates():
    assert groups(NOISY, [cause("a", question="Is it A?"), cause("b")]) == []


def test_a_headings_symptoms_count_for_its_causes():
    causes = [cause("pump"), cause("a", "pump"), cause("b"), cause("c")]
    assert groups([link("pump", "noise"), link("b", "noise")], causes) == [("a", "b")]


def test_a_cause_as_symptom_separates_only_if_it_can_be_seen():
    causes, links = [cause("a"), cause("b"), cause("c")], [*NOISY, link("a", "c")]
    assert groups(links, causes) == [("a", "b")]
    assert groups([*links, link("c", "heat")], causes) == []


def test_a_guide_without_the_separating_question_has_them_together():
    found = analysis([cause("a"), cause("b")], ITEMS, [*NOISY, link("a", "heat", "test")])
    assert (found.candidates, found.candidates_asking(["noise"])) == ([("a",), ("b",)], [("a", "b")])
