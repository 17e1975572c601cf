"""The chiller example, consulted as a technician would."""

from statistics import fmean, median

import pytest

from ascertain.first_start import load_examples
from benchmarks.screens import as_yes_or_no, compare
from consultation.control.guide import Guide
from consultation.control.simulated_cases import Breakdown
from consultation.control.simulated_consultations import SimulatedUser
from consultation.services.guides import control_of, live_guide
from networks.diagnostic_model import Model
from tests.differential.samples import example
from workspace.models import Project

CHILLER = example("chiller.json")
ANALYSIS = CHILLER.analysis


@pytest.fixture(scope="module")
def guide():
    return Guide(CHILLER)


def typical_breakdown(cause, context):
    """Only this cause is present, each observation has its likeliest state, and each repair for it works."""
    beliefs = CHILLER.beliefs(context | dict.fromkeys(ANALYSIS.hierarchy.leaves, "no") | {cause: "yes"})
    states = {id_: max(beliefs[id_], key=beliefs[id_].get) for id_ in ANALYSIS.observations}
    return Breakdown(states, [cause], [set(ANALYSIS.fixes[cause])], [])


@pytest.mark.parametrize(("model", "fluid"), [("c5", "water"), ("c20", "glycol"), ("w40", "water")])
def test_every_cause_is_mended_with_at_most_one_needless_repair(guide, model, fluid):
    context = {"model": model, "fluid": fluid}
    user = SimulatedUser(guide, guide, 0, lambda: None)
    applying = ANALYSIS.within(context).causes
    for cause in (leaf for leaf in ANALYSIS.hierarchy.leaves if leaf in applying):
        visit = user.visit(typical_breakdown(cause, context))
        assert visit.fixed and len(visit.tried) <= 2, (cause, visit.tried)


def test_it_has_no_guessed_strength_no_look_alike_and_no_idle_question():
    assert [finding.kind for finding in CHILLER.findings] == ["inference_cost"]
    assert not any(CHILLER.numbers[slot].guessed for slot in CHILLER.numbers if str(slot).startswith("strength:"))


def test_the_same_pressure_is_normal_in_one_model_and_low_in_another():
    states = [CHILLER.states_of({"model": model, "fluid": "water", "suction": 3})["suction"] for model in ("c5", "c20")]
    assert states == ["normal", "low"]


def test_the_yes_or_no_version_holds_the_same_knowledge():
    plain = Model.from_knowledge(as_yes_or_no(ANALYSIS))
    assert not plain.analysis.groups and not plain.analysis.readings
    answers = {"model": "c5", "e02": "yes"}
    expected = CHILLER.beliefs(answers | {"subcooling": "low"})["leak"]["yes"]
    assert plain.beliefs(answers | {"subcooling_low": "yes"})["leak"]["yes"] == pytest.approx(expected, abs=0.02)


def test_the_median_call_takes_at_most_half_the_screens_of_yes_or_no_questions():
    grouped, plain = compare(40)
    assert 2 * median(visit.screens for visit in grouped) <= median(visit.screens for visit in plain)
    assert fmean(visit.fixed for visit in grouped) >= fmean(visit.fixed for visit in plain) - 0.05


@pytest.mark.django_db
def test_a_new_server_offers_it_whole():
    load_examples()
    published = control_of(live_guide(Project.objects.get(name="Water chiller"))).model
    assert published.difference_from(CHILLER) == []
    assert published.knowledge.actions == CHILLER.knowledge.actions
