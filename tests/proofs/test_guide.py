"""The guide for one hypothesis, as its users call it."""

import math
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import ascertain
from benchmarks.hypotheses import plant_scenarios, public_scenarios
from benchmarks.plants import flat_table
from consultation.control.guide import Guide, default_settings
from consultation.control.kernel_warm_up import warm_up
from consultation.control.results import standing
from consultation.control.settings import GuideSettings
from networks.diagnostic_model import Model
from networks.engine.network import Network, Table, Variable
from tests.oracle import Joint, answers_for, networks
from workspace.errors import ImpossibleEvidence, InputError

M = ("M", "true")
H = ("h", "yes")


@pytest.fixture(scope="module")
def cardiac():
    return ascertain.load(files("ascertain") / "examples/cardiac.bif")


@pytest.fixture(scope="module")
def car():
    return ascertain.load(files("ascertain") / "examples/car.json")


@pytest.fixture(scope="module")
def liver():
    return public_scenarios("hepar2", ("PBC", "present"), 4)


def paper_guide(model, **settings):
    return Guide(model, M, **{"observables": ["S", "P", "F"], "threshold": 0.8, "utility": "linear"} | settings)


def binary(**variables):
    """Each variable is its parents, and the chance of "yes" for each combination of their states."""
    built = {
        name: Variable(name, ("no", "yes"), tuple(parents), Table(np.stack([1 - np.array(yes), yes], axis=-1)))
        for name, (parents, yes) in variables.items()
    }
    return Model.from_network(Network("", built))


def consult(guide, scenario, seconds=10):
    answers = scenario.consult(lambda answers: guide.advise(answers, seconds).question)
    return answers, guide.advise(answers, seconds)


def test_the_papers_examples(cardiac):
    guide = paper_guide(cardiac)
    assert guide.rank({})[0] == ("P", pytest.approx(0.309, abs=1e-3))
    assert [guide.advise(answers).question for answers in ({}, {"P": "true"})] == ["P", "F"]
    verdict = guide.check({"P": "true"})
    assert (verdict.status, verdict.witness) == ("open", {"S": "false", "F": "true"})
    assert (verdict.low, verdict.high) == pytest.approx((0.717, 0.974), abs=1e-3)
    assert guide.advise({}, seconds=0).status == "open"  # P alone shows it
    for f, status in (("false", "confirmed"), ("true", "inconclusive")):
        advice = guide.advise({"P": "true", "F": f})
        assert (advice.question, advice.status, advice.guaranteed) == (None, status, True)


@given(st.data(), networks(min_variables=3))
def test_utilities_follow_their_definitions(data, network):
    answers = data.draw(answers_for(network))
    joint = Joint(network)
    subject, *questions = data.draw(st.permutations(joint.names))
    model = Model.from_network(network)
    costs = {questions[0]: 4.0}
    found = {
        utility: dict(Guide(model, (subject, "s0"), observables=questions, utility=utility, costs=costs).rank(answers))
        for utility in ("linear", "entropy")
    }
    for question in questions:
        table = joint.marginal([subject, question], answers)
        both = np.array([table[0], table[1:].sum(axis=0)])
        apart = np.outer(both.sum(axis=1), both.sum(axis=0))
        cost = costs.get(question, 1)
        bits = (both[both > 0] * np.log2(both[both > 0] / apart[both > 0])).sum()
        assert found["linear"].get(question, 0) == pytest.approx(abs(both - apart)[0].sum() / cost, abs=1e-9)
        assert found["entropy"].get(question, 0) == pytest.approx(bits / cost, abs=1e-9)
    assert all(list(each.values()) == sorted(each.values(), reverse=True) for each in found.values())


def test_a_dear_question_waits_unless_costs_are_off(cardiac):
    assert paper_guide(cardiac, costs={"P": 50}).advise({}).question == "F"
    assert paper_guide(cardiac, costs={"P": 50}, use_costs=False).advise({}).question == "P"


def test_a_skipped_question_is_neither_ranked_nor_waited_for(cardiac):
    guide = paper_guide(cardiac)
    answers = {"P": "true", "F": None}
    assert [name for name, _ in guide.rank(answers)] == ["S"]
    assert guide.check(answers).status == "confirmed"


def test_opening_questions_come_first_even_when_the_verdict_is_settled(cardiac):
    guide = paper_guide(cardiac, opening=["S"])
    assert guide.advise({}).question == guide.advise({"P": "true", "F": "false"}).question == "S"
    assert guide.advise({"S": None}).question == "P"


@pytest.mark.parametrize("seconds", [0, 10])
@pytest.mark.parametrize("stop", ["guaranteed", "likely"])
def test_two_questions_that_only_matter_together_are_asked(stop, seconds):
    model = binary(idle=("", 0.5), a=("", 0.5), b=("", 0.5), h=("ab", [[0.01, 0.99], [0.99, 0.01]]))
    guide = Guide(model, H, observables=["idle", "a", "b"], stop=stop)
    assert guide.rank({}) == []
    assert guide.advise({}, seconds).question == "a"
    assert guide.advise({"a": "no"}, seconds).question == "b"
    assert guide.advise({"a": "no", "b": "yes"}).status == "confirmed"


@pytest.mark.parametrize(("chance", "threshold"), [(0.3, 0.7), (0.1, 0.9), (0.85, 0.85), (0.5, 0.5)])
def test_reaching_a_threshold_exactly_is_not_passing_it(chance, threshold):
    guide = Guide(binary(a=("", 0.37), h=("a", [0.5, chance])), H, observables=["a"], threshold=threshold)
    assert guide.check({}).status == guide.check({"a": "yes"}).status == "inconclusive"


def test_an_impossible_completion_is_no_witness():
    model = binary(a=("", 0.5), copy=("a", [0.0, 1.0]), h=(("a", "copy"), [[0.95, 0.0], [0.0, 0.99]]))
    guide = Guide(model, H, observables=["a", "copy"])
    assert guide.check({}).status == "confirmed"
    with pytest.raises(ImpossibleEvidence):
        guide.advise({"a": "yes", "copy": "no"})


def test_odds_beyond_floating_point_range_are_still_proven_or_overturned():
    """Each answer multiplies the odds by 999, one way or the other."""
    model = binary(h=("", 0.5), **{f"q{number}": ("h", [0.001, 0.999]) for number in range(300)})
    verdicts = [Guide(model, H).check({f"q{number}": "yes" for number in range(count)}) for count in (150, 151)]
    assert [verdict.status for verdict in verdicts] == ["open", "confirmed"]
    assert verdicts[1].low == pytest.approx(1 / (1 + 999.0**-2))


def test_a_proof_holds_where_enumeration_would_never_end(liver):
    for scenario in liver:
        answers, advice = consult(scenario.guide(), scenario)
        remaining = [name for name in scenario.truth if name not in answers]
        assert advice.guaranteed and len(remaining) > 20
        sizes = [len(scenario.model.network.variables[name].states) for name in remaining]
        wild = np.random.default_rng(0).integers(0, sizes, (300, len(sizes)))
        after = scenario.model.engine.chances_after(scenario.hypothesis, answers, remaining, wild)
        assert advice.verdict.low <= after.min() <= after.max() <= advice.verdict.high
        assert standing(scenario.belief(scenario.truth), 0.9) == advice.status


def test_a_fault_among_hundreds_is_proven_with_most_questions_unasked():
    scenario = list(plant_scenarios(500, 2))[-1]
    answers, advice = consult(scenario.guide(), scenario)
    assert advice.guaranteed and len(answers) < 50 < len(scenario.truth)
    assert standing(scenario.belief(scenario.truth), 0.9) == advice.status


def test_the_likely_rule_stops_sooner_and_says_how_sure_it_is(liver):
    sure, likely = (
        [consult(scenario.guide(stop=stop), scenario) for scenario in liver] for stop in ("guaranteed", "likely")
    )
    assert sum(len(answers) for answers, _ in likely) < sum(len(answers) for answers, _ in sure)
    unproven = [advice for _, advice in likely if not advice.guaranteed]
    assert unproven and all(advice.confidence >= 0.99 for advice in unproven)


def test_without_time_or_when_cancelled_it_asks_on_and_a_longer_check_ends_it(liver):
    guide = liver[0].guide()
    reported = []
    answers, _ = consult(guide, liver[0])
    for advice in (guide.advise(answers, 0), guide.advise(answers, 60, monitor=lambda _: True)):
        assert advice.question and (advice.verdict.status, advice.guaranteed) == ("unknown", False)
    assert guide.advise(answers, 60, monitor=lambda fraction: bool(reported.append(fraction))).guaranteed
    assert reported and all(0 <= fraction <= 1 for fraction in reported)


@given(st.data(), networks(min_variables=3), st.sampled_from(["guaranteed", "likely"]))
def test_no_worker_is_wanted_only_where_more_time_would_not_end_it(data, network, stop):
    answers = data.draw(answers_for(network))
    joint = Joint(network)
    subject, skipped, *questions = data.draw(st.permutations(joint.names))
    guide = Guide(Model.from_network(network), (subject, "s0"), observables=[skipped, *questions[:4]], stop=stop)
    answers = {skipped: None} | answers
    if guide.advise(answers, seconds=0).status == "open":
        now = standing(joint.belief(subject, answers)[0], 0.9)
        completions = joint.completions(answers, guide.questions.remaining(answers))
        risk = sum(joint.chance(each) for each in completions if standing(joint.belief(subject, each)[0], 0.9) != now)
        assert risk / joint.chance(answers) > (0.01 if stop == "likely" else 0)


def test_threads_that_share_a_guide_get_the_advice_of_one_alone(liver):
    guide = liver[0].guide()
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(lambda scenario: consult(guide, scenario), liver))
    assert together == [consult(guide, scenario) for scenario in liver]


def test_sampled_beliefs_never_give_a_guarantee():
    knowledge = flat_table(300, 40)
    model = Model.from_knowledge(knowledge)
    answers = {observation.id: "yes" for observation in knowledge.observations}
    guide = Guide(model, (knowledge.causes[-1].id, "yes"))
    advice = guide.advise(answers)
    assert (advice.question, advice.exact, advice.guaranteed) == (None, False, False)
    assert guide.check(answers).status == "unknown"


def test_a_failed_repair_lowers_the_belief_and_is_not_offered_again(car):
    action = next(action for action in car.knowledge.actions if not action.workaround)
    guide = Guide(car, (action.fixes[0].cause, "yes"), observables=[])
    answers = {car.knowledge.causes[0].id: "yes"}
    before = guide.advise(answers)
    after = guide.advise(answers, tried=[action.id])
    assert after.diagnoses[0][1] < before.diagnoses[0][1]
    assert after.actions and action.id not in [each.action for each in after.actions]


def test_the_knowledge_file_supplies_the_settings_that_are_not_given(car):
    cause = car.analysis.hierarchy.diagnoses[0]
    stored = {"hypothesis": [cause, "yes"], "threshold": 0.8}
    model = Model.from_knowledge(car.knowledge.model_copy(update={"guide": stored}))
    assert Guide(model).settings == default_settings(model) == GuideSettings.parse(stored)
    assert Guide(model, threshold=0.95).settings.hypothesis == (cause, "yes")
    assert Guide(model, None).differential and Guide(model, None).settings.stop_rule == "economical"
    assert Guide.from_settings(model, GuideSettings()).settings == GuideSettings()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"hypothesis": ("X", "true")}, "no variable 'X'"),
        ({"hypothesis": ("M", "yes")}, "M has no state 'yes'; it has true, false"),
        ({"hypothesis": "M"}, "a variable and one of its states"),
        ({"observables": "SPF"}, "a list of variables"),
        ({"opening": ["X"]}, "no variable 'X'"),
        ({"costs": {"P": 0}}, "above zero"),
        ({"threshold": 1}, "at least 0.5 and below 1"),
        ({"threshold": math.nan}, "at least 0.5 and below 1"),
        ({"utility": "best"}, "linear or entropy"),
        ({"stop": "soon"}, "guaranteed or likely"),
        ({"treshold": 0.8}, "treshold is not a setting"),
    ],
)
def test_a_bad_setting_is_refused_by_name(cardiac, settings, message):
    with pytest.raises(InputError, match=message) as refusal:
        Guide(cardiac, **{"hypothesis": M} | settings)
    assert [refusal.value.field] == list(settings)


@pytest.mark.parametrize("seconds", [-1, math.nan])
def test_a_time_that_is_no_time_is_refused(cardiac, seconds):
    with pytest.raises(InputError, match="seconds"):
        paper_guide(cardiac).advise({}, seconds)


RESTART = """
import sys
from numba.core import event
from consultation.control.kernel_warm_up import warm_up
from benchmarks.hypotheses import plant_scenarios, public_scenarios
from consultation.control.guide import Guide
from networks.engine.kernels import KERNELS

def signatures():
    modules = [module for name, module in sys.modules.items() if name.startswith(("networks.", "consultation."))]
    found = [f for module in modules for f in vars(module).values() if hasattr(f, "py_func")]
    return {f: len(f.signatures) for f in [*found, *(each.compiled for each in KERNELS)]}

with event.install_recorder("numba:compile") as compiled:
    warm_up()
    warmed = signatures()
    called_by_kernels = {name for f in warmed for name in f.py_func.__code__.co_names}
    cold = [f for f, count in warmed.items() if not count and f.__name__ not in called_by_kernels]
    assert not cold, cold
    for scenario in [*public_scenarios("hepar2", ("PBC", "present"), 2), *plant_scenarios(50, 2)]:
        for guide in (scenario.guide(), scenario.guide(stop="likely")):
            scenario.consult(lambda answers: guide.advise(answers).question)
    scenario.consult(lambda answers: Guide(scenario.model).advise(answers).question)
assert signatures() == warmed and not compiled.buffer
"""


def test_after_warming_up_a_new_process_neither_compiles_nor_loads_a_kernel():
    warm_up()
    subprocess.run([sys.executable, "-c", RESTART], check=True, timeout=300)
