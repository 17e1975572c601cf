from importlib.resources import files

import pytest

import ascertain
from acquisition.knowledge.gaps import find_gaps
from networks.diagnostic_model import Model
from networks.engine.decisions import option_utilities

EXAMPLES = files("ascertain") / "examples"
HIGH_CONSUMPTION = {"high_consumption": "yes"}
LOW_CHARGE = {"low_soc": "yes"}
POOR_BATTERY = LOW_CHARGE | {"fast_discharge": "yes", "sob_test": "yes"}
AGV_CASES = {
    "actuator": HIGH_CONSUMPTION,
    "obstruction": HIGH_CONSUMPTION | {"stalled": "yes"},
    "slippery": HIGH_CONSUMPTION | {"measured_rpm": "high", "expected_rpm": "high", "low_consumption": "yes"},
    "heavy_rpm": HIGH_CONSUMPTION | {"measured_rpm": "high"},
    "poor_battery": POOR_BATTERY,
    "old_battery": POOR_BATTERY | {"battery_age": "old"},
    "heavy_conditions": POOR_BATTERY | {"heavy_history": "yes"},
    "cumulative": LOW_CHARGE | {"hard_work": "yes", "replanning_count": "many"},
}


@pytest.fixture(scope="module")
def agv():
    return ascertain.load(EXAMPLES / "agv.json")


@pytest.fixture(scope="module")
def car():
    return ascertain.load(EXAMPLES / "car.json")


def otherwise_normal(model, findings):
    return {id_: each.states[0] for id_, each in model.network.variables.items() if each.observable} | findings


def leader(model, answers, wanted):
    """The likeliest diagnosis. The headings above the wanted one are at least as likely by definition."""
    hierarchy = model.analysis.hierarchy
    beliefs = model.beliefs(answers)
    rivals = [id_ for id_ in hierarchy.diagnoses if not hierarchy.is_under(wanted, id_)]
    return max((beliefs[id_]["yes"], id_) for id_ in rivals)


def consulted(model, truth, **settings):
    guide = ascertain.Guide(model, **settings)
    answers = {}
    while (advice := guide.advise(answers)).question:
        answers[advice.question] = truth[advice.question]
    return advice


@pytest.mark.parametrize("with_corrections", [False, True])
def test_the_agv_has_what_the_paper_says_of_figure_2(agv, with_corrections):
    model = agv if with_corrections else Model.from_knowledge(agv.knowledge.model_copy(update={"corrections": ()}))
    variables = model.network.variables
    mission = model.network.decisions["mission_action"]
    assert set(variables["energy_problem"].parents) == {"high_consumption", "low_soc"}
    assert not any("energy_problem" in variable.parents for variable in variables.values())
    assert mission.label == "Mission action"
    assert mission.state_labels == ("Continue", "Reduce velocity", "Re-plan mission", "Abort mission", "Emergency stop")
    assert {variables[parent].label for parent in variables["heavy_rpm"].parents} == {"Measured RPM", "Expected RPM"}
    assert "heavy_rpm" not in variables["high_consumption"].parents
    (cycle,) = (finding for finding in model.findings if finding.kind == "cycle")
    assert "Heavy RPM mode → High energy consumption → Measured RPM → Heavy RPM mode" in cycle.message


def test_the_agvs_corrections_all_apply_and_every_diagnosis_has_a_case(agv):
    assert agv.corrections and not agv.warnings
    assert set(AGV_CASES) == set(agv.analysis.hierarchy.diagnoses)


@pytest.mark.parametrize("cause", AGV_CASES)
def test_every_agv_diagnosis_can_come_out_on_top(agv, cause):
    truth = otherwise_normal(agv, AGV_CASES[cause])
    belief, likeliest = leader(agv, truth | {"energy_problem": "yes"}, cause)
    assert likeliest == cause and belief > 0.75


@pytest.mark.parametrize("cause", AGV_CASES)
def test_a_consultation_finds_every_agv_diagnosis(agv, cause):
    truth = otherwise_normal(agv, AGV_CASES[cause])
    assert consulted(agv, truth, stop="likely", doubt=0).shortlist[0] == cause
    # By default it does not tell apart causes that have the same repair.
    assert not {cause, agv.analysis.hierarchy.parent[cause]}.isdisjoint(consulted(agv, truth).shortlist)


def test_heavy_rpm_mode_is_a_mismatch_of_two_readings(agv):
    as_expected = {"measured_rpm": "high", "expected_rpm": "high"}
    assert agv.beliefs(as_expected)["heavy_rpm"]["yes"] < 0.05


def test_a_slippery_surface_shows_as_low_consumption(agv):
    answers = {"high_consumption": "no", "low_consumption": "yes", "measured_rpm": "high"}
    assert agv.beliefs(answers)["slippery"]["yes"] > 0.9


@pytest.mark.parametrize(("velocity", "option"), [("normal", "reduce_velocity"), ("low", "replan_mission")])
def test_at_low_velocity_the_agv_replans_instead_of_slowing_down(agv, velocity, option):
    readings = HIGH_CONSUMPTION | {"low_soc": "no", "velocity": velocity}
    utilities = option_utilities(agv.engine, readings)["mission_action"]
    assert max(utilities, key=utilities.get) == option
    for cause in ("slippery", "heavy_rpm"):
        actions = [each.action for each in consulted(agv, otherwise_normal(agv, AGV_CASES[cause] | readings)).actions]
        assert next(each for each in actions if agv.options[each] == "mission_action") == option


def test_the_agv_continues_when_nothing_is_wrong(agv):
    utilities = option_utilities(agv.engine, otherwise_normal(agv, {}))["mission_action"]
    assert max(utilities, key=utilities.get) == "Continue"


def test_the_car_is_complete(car):
    assert find_gaps(car.analysis) == [] and [finding.kind for finding in car.findings] == ["inference_cost"]
    assert not any(number.guessed for number in car.numbers.values())
    assert all(observation.question for observation in car.knowledge.observations)


def typical_case(model, cause):
    """Each item in the state that is likeliest when the cause is present."""
    beliefs = model.beliefs({cause: "yes"})
    return {id_: max(beliefs[id_], key=beliefs[id_].get) for id_ in model.analysis.askable}


def test_every_car_fault_is_confirmed_by_its_typical_signs(car):
    for cause in car.analysis.hierarchy.diagnoses:
        belief, likeliest = leader(car, typical_case(car, cause) | {"no_start": "yes"}, cause)
        assert likeliest == cause and belief > 0.9


def test_a_consultation_finds_every_car_fault(car):
    for cause in car.analysis.hierarchy.diagnoses:
        assert consulted(car, typical_case(car, cause)).shortlist[0] == cause


def test_the_cardiac_network_gives_the_papers_numbers():
    model = ascertain.load(EXAMPLES / "cardiac.bif")
    for letters, belief in {"": 0.67, "P": 0.901, "PSF": 0.797, "PsF": 0.717, "PSf": 0.974, "Psf": 0.959}.items():
        answers = {letter.upper(): "true" if letter.isupper() else "false" for letter in letters}
        assert model.beliefs(answers)["M"]["true"] == pytest.approx(belief, abs=1e-3)
    assert model.network.variables["P"].label == "Chest pain"


def test_the_examples_say_that_their_numbers_are_illustrative(agv, car):
    assert "illustrative" in agv.knowledge.purpose and "illustrative" in car.knowledge.purpose
