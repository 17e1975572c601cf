import re

from acquisition.knowledge.gaps import find_gaps
from tests.knowledge.samples import action, analysis, cause, item, link


def gaps(*parts):
    return [(gap.kind, gap.place) for gap in find_gaps(analysis(*parts))]


def test_a_new_project_is_asked_for_causes():
    assert gaps() == [("no_causes", "problem")]


def test_a_complete_table_has_no_gaps_even_with_entries_only_on_headings():
    causes = [cause("a"), cause("pump"), cause("b", "pump"), cause("c", "pump")]
    links = [link("a", "noise"), link("pump", "heat"), link("c", "noise")]
    assert gaps(causes, [item("noise"), item("heat")], links, [action("reset", {"problem": None})]) == []


def test_each_gap_names_its_place_in_plain_words():
    causes = [cause("pump"), cause("seal", "pump"), cause("a"), cause("b"), cause("wiring", mark="abstract")]
    links, actions = [link("a", "noise"), link("b", "noise")], [action("oil", {"a": 1, "b": 1}), action("pray", {})]
    found = find_gaps(analysis(causes, [item("noise"), item("heat")], links, actions))
    assert [(gap.kind, gap.place, gap.column) for gap in found] == [
        ("no_symptom", "seal", "symptom"),
        ("look_alike", "a", "test"),
        ("no_action", "seal", "action"),
        ("single_sub_cause", "pump", ""),
        ("empty_heading", "wiring", ""),
        ("unused_item", "heat", ""),
        ("unused_action", "pray", ""),
    ]
    assert found[1].message == "Nothing in the table tells “A” and “B” apart. What would you check?"
    assert found[1].others == ("b",)
    assert not any(re.search(r"\b(node|arc|prior|probab\w*|variable)\b", gap.message) for gap in found)


def test_marking_look_alikes_minus_answers_the_question():
    causes, links = [cause("a", mark="-"), cause("b", mark="-")], [link("a", "noise"), link("b", "noise")]
    assert gaps(causes, [item("noise")], links) == []
