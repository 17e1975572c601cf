import pytest
from django.utils.html import escape

from acquisition.knowledge.slots import Slot
from acquisition.presenters.addresses import cell_url
from acquisition.services import causes, comments, numbers, table
from networks.engine.network import Network, Variable
from networks.services.corrections import add_correction
from networks.services.drafts import draft_of
from networks.services.evidence import parse_finding
from networks.translation.nodes import nodes_of
from tests.fixtures.jobs import run_jobs
from tests.networks.samples import at, network_of

PAGES = [
    "network/",
    "network/table/",
    "network/graph/",
    "network/matrix/",
    "network/decide/",
    "network/policy/",
    "network/sensitivity/",
    "corrections/",
]


@pytest.mark.parametrize("path", PAGES)
def test_each_page_opens_for_knowledge_a_network_and_an_empty_project(engineer, agv, switchboard, bare_project, path):
    assert engineer.get(at(agv, path)).status_code == engineer.get(at(switchboard, path)).status_code == 200
    assert "no network yet" in engineer.get(at(bare_project, path)).text


def test_every_node_has_its_details(engineer, agv, switchboard):
    for project in (agv, switchboard):
        for id_ in nodes_of(network_of(project)):
            assert engineer.get(at(project, "network/node/"), {"id": id_}).context["origin"].text
    assert engineer.get(at(agv, "network/node/?id=nothing")).status_code == 404


def test_an_arc_leads_back_to_its_cell_its_author_and_its_number(cast, engineer, pump):
    table.add_by_key(cast.expert, pump, ["valve"], "symptom", "rattle")

    def arc():
        _, _, arcs = engineer.get(at(pump, "network/node/?id=rattle")).context["sides"][0]
        return next(each for each in arcs if each.parent == "valve")

    assert (arc().origin.by, arc().origin.address) == ("Expert", cell_url(pump.pk, "valve", "symptom"))
    assert arc().numbers[0].standing == "guessed"
    numbers.answer_number(cast.second_expert, pump, Slot("strength", "valve", "rattle"), [0.25])
    (number,) = arc().numbers
    assert (number.standing, number.by, number.value) == ("assessed", "Second expert", "25%")


def test_a_question_lands_in_the_cells_thread(engineer, pump):
    engineer.post(at(pump, "network/node/?id=puddle"), {"place": "seal:symptom", "text": "Always?"})
    assert [comment.text for comment in comments.thread_of(pump, "seal", "symptom")] == ["Always?"]


def test_the_figures_are_the_engines_beliefs(engineer, pump):
    figures = engineer.get(at(pump, "network/beliefs/?e=rattle=yes")).json()["figures"]
    for id_, belief in draft_of(pump).model.beliefs({"rattle": "yes"}).items():
        assert [share for share, _ in figures[id_]] == pytest.approx(list(belief.values()), abs=1e-4)


def test_impossible_evidence_is_named_and_a_page_still_opens(engineer, switchboard):
    query = "?e=lamp=dark&e=fan=running&e=gone=yes"
    refusal = engineer.get(at(switchboard, "network/beliefs/?e=lamp=dark&e=fan=running"), headers={"HX-Request": "1"})
    assert (refusal.status_code, refusal.text.count(": ")) == (400, 3)
    page = engineer.get(at(switchboard, f"network/table/{query}"))
    assert [finding["value"] for finding in page.context["findings"]] == ["lamp=dark"]


def test_ids_and_states_may_hold_an_equals_sign():
    network = Network("", {"a=b": Variable("a=b", ("<=3", ">3"), (), None)})
    assert parse_finding(network, "a=b=<=3") == ("a=b", "<=3")


def test_names_stay_text(cast, engineer, pump):
    name = "</script><b>seal"
    causes.edit_cause(cast.expert, pump, "seal", name=name)
    for path in [*PAGES[:4], "network/node/?id=seal", "corrections/new/drop_arc/", "corrections/new/set_known/"]:
        assert name not in engineer.get(at(pump, path)).text
    assert escape(name) in engineer.get(at(pump, "network/table/")).text


def test_the_policy_of_the_agv_depends_on_velocity(engineer, agv):
    rules = engineer.get(at(agv, "network/policy/")).context["rules"]
    assert "Velocity" in next(rule for rule in rules if rule.label == "Mission action").conditions


def test_the_tornado_names_the_experts_numbers(engineer, pump):
    page = engineer.get(at(pump, "network/sensitivity/?e=rattle=yes"))
    assert page.context["of"] == "impeller=yes"
    assert {bar["bar"].variable for bar in page.context["bars"][:2]} == {"impeller", "bearing"}
    assert all(bar["number"] for bar in page.context["bars"])


def test_a_slow_tornado_comes_from_a_worker(engineer, switchboard, monkeypatch, transactional_db):
    path = at(switchboard, "network/sensitivity/?e=hum=heard&of=power=on")
    monkeypatch.setattr("networks.engine.sensitivity.MAX_HELPER_ENTRIES", 0)
    quick = engineer.get(path).context["bars"]
    monkeypatch.setattr("networks.services.sensitivity.SENSITIVITY_SECONDS_ON_A_PAGE", -1)
    assert "in the background" in engineer.get(path).text
    engineer.post(path)
    run_jobs()
    assert engineer.get(path).context["bars"] == quick != []


def test_the_table_keeps_its_search_when_the_evidence_changes(engineer, pump):
    page = engineer.get(at(pump, "network/table/?q=puddle&kind=symptom&e=dark%3Dyes")).text
    assert "q=puddle&amp;kind=symptom&amp;e=puddle%3Dyes" in page
    assert 'class="button chip" href="?&amp;q=puddle&amp;kind=symptom"' in " ".join(page.split())
    assert '<input type="hidden" name="q" value="puddle">' in page


def test_the_policy_lists_only_what_can_happen(cast, engineer, pump):
    known = {"kind": "set_known", "decision": "do_new_seal", "known": ["seal", "wet_end"], "reason": "Opened"}
    rows = [[0]] * 5 + [[1000]] + [[0]] * 2  # a new seal pays if the fault is elsewhere in the wet end
    over_both = {"parents": ["do_new_seal", "seal", "wet_end"], "rows": rows, "reason": "Makes both matter"}
    add_correction(cast.engineer, pump, known)
    add_correction(cast.engineer, pump, {"kind": "add_utility", "id": "both", "label": "Both"} | over_both)
    rules = engineer.get(at(pump, "network/policy/")).context["rules"]
    (rule,) = (rule for rule in rules if rule.label == "Replace the seal")
    situations = {(dict(given)["Worn seal"], dict(given)["Wet end"]) for given, _ in rule.rows}
    assert situations == {("no", "no"), ("no", "yes"), ("yes", "yes")}
