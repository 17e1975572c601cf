from itertools import pairwise

import networkx
import pytest
from hypothesis import given

from acquisition.knowledge.cycles import LinkCycle
from acquisition.knowledge.file import parse_knowledge
from acquisition.knowledge.rules import validate
from tests.knowledge.samples import analysis, cause, documents, item, link


def sources(found, target):
    return [influence.source for influence in found.influences.into[target]]


def test_the_deepest_hierarchy_arc_of_a_cycle_gives_way():
    links = [link("problem", "heat"), link("seal", "heat", "background")]
    found = analysis([cause("pump"), cause("seal", "pump"), cause("shaft", "pump")], [item("heat")], links)
    assert found.influences.broken == [("seal", "pump", ("pump", "problem", "heat", "seal"))]
    assert (sources(found, "pump"), sources(found, "problem")) == (["shaft"], ["pump"])


def test_a_cycle_of_links_is_told_in_the_experts_words():
    links = [link("leak", "heat"), link("wear", "heat", "background"), link("wear", "leak", "test")]
    with pytest.raises(LinkCycle) as raised:
        analysis([cause("leak"), cause("wear")], [item("heat")], links)
    assert set(pairwise(raised.value.path)) == {("leak", "heat"), ("heat", "wear"), ("wear", "leak")}
    for step in ("“Leak” shows as “Heat”", "“Heat” makes “Wear” more likely", "“Wear” is found by “Leak”"):
        assert step in str(raised.value)


def test_a_cause_cannot_be_its_own_symptom():
    with pytest.raises(LinkCycle):
        analysis([cause("leak")], [], [link("leak", "leak")])


def test_a_long_cycle_has_a_short_message():
    count = 3000
    links = [link(f"c{number}", f"c{(number + 1) % count}") for number in range(count)]
    with pytest.raises(LinkCycle) as raised:
        analysis([cause(f"c{number}") for number in range(count)], [], links)
    assert len(raised.value.path) == count + 1 and len(str(raised.value)) < 600


def test_links_that_repeat_the_hierarchy_or_each_other_add_nothing():
    links = [link("seal", "pump"), link("pump", "seal", "background"), link("seal", "problem")]
    links += [link("seal", "drip"), link("seal", "drip", "test", strength=0.4)]
    found = analysis([cause("pump"), cause("seal", "pump")], [item("drip")], links)
    assert [sources(found, id_) for id_ in ("problem", "pump", "drip")] == [["pump"], ["seal"], ["seal"]]
    assert found.signs["seal"] == {"drip": (0.4,)}
    assert len(found.influences.repeats) == 4


def test_a_link_past_a_broken_arc_is_kept():
    links = [link("pump", "heat"), link("seal", "heat", "background"), link("seal", "problem")]
    found = analysis([cause("pump"), cause("seal", "pump")], [item("heat")], links)
    assert sources(found, "problem") == ["pump", "seal"]


@given(documents(cycles=True))
def test_only_arcs_that_would_close_a_cycle_give_way(source):
    found = validate(parse_knowledge(source))
    graph = networkx.DiGraph([arc[:2] for into in found.influences.into.values() for arc in into])
    graph.add_nodes_from(found.names)
    assert networkx.is_directed_acyclic_graph(graph)
    depth, parent = found.hierarchy.depth, found.hierarchy.parent
    for broken, heading, path in found.influences.broken:
        assert networkx.has_path(graph, heading, broken) and (path[0], path[-1]) == (heading, broken)
        assert all(depth[lower] <= depth[broken] for lower, upper in pairwise(path) if parent.get(lower) == upper)
    kept = {id_ for id_ in parent if graph.has_edge(id_, parent[id_])}
    assert kept | {arc.cause for arc in found.influences.broken} == set(parent) - {"c0"}
