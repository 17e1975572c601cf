from hypothesis import given

from acquisition.knowledge.file import parse_knowledge
from acquisition.knowledge.hierarchy import Hierarchy
from tests.knowledge.samples import analysis, cause, documents


def test_unset_marks_follow_the_place_in_the_tree():
    causes = [cause("fuel"), cause("pump", "fuel"), cause("luck"), cause("fate", "luck", mark="-"), cause("key")]
    hierarchy = analysis(causes).hierarchy
    assert list(hierarchy.marks.values()) == ["abstract", "abstract", "+", "abstract", "-", "+"]
    assert hierarchy.diagnoses == ("pump", "key")
    assert hierarchy.eligible == {"problem", "fuel", "pump", "key"}


def test_the_order_is_an_outline_whatever_the_order_of_the_file():
    hierarchy = analysis([cause("b1", "b"), cause("a"), cause("b"), cause("a1", "a")]).hierarchy
    assert hierarchy.order == ("problem", "a", "a1", "b", "b1")
    assert hierarchy.ancestors("b1") == ["b", "problem"]


@given(documents())
def test_subtrees_and_eligibility_agree_with_walking_up(source):
    hierarchy = Hierarchy(parse_knowledge(source).causes)
    for heading in hierarchy.order:
        under = {id_ for id_ in hierarchy.order if heading in hierarchy.ancestors(id_)}
        assert set(hierarchy.subtree(heading)) == under | {heading}
        assert {id_ for id_ in hierarchy.order if hierarchy.is_under(id_, heading)} == under
        assert (heading in hierarchy.eligible) == any(hierarchy.marks[id_] == "+" for id_ in under | {heading})
