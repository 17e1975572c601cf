import pytest

from consultation.control.explanations import Explainer
from consultation.control.guide import Guide
from networks.engine.network import Network
from tests.differential.samples import example, model_of, pump
from tests.knowledge.samples import cause, item, link
from tests.oracle import Joint

ANSWERS = {"heat": "yes", "noise": "no", "smell": "no", "drip": None}


@pytest.fixture(scope="module")
def explainer():
    return Explainer(Guide(pump(), doubt=0))


@pytest.fixture(scope="module")
def belief():
    joint = Joint(Network("", pump().network.variables))
    return lambda name, answers: joint.belief(name, {"problem": "yes", **answers})[1]


def test_each_answer_says_what_it_would_move(explainer, belief):
    no, yes = explainer.why_question({"heat": "yes"}, "smell")
    assert (yes.state, yes.chance) == ("yes", pytest.approx(belief("smell", {"heat": "yes"})))
    assert yes.moves[0].causes == ["short"]
    assert yes.moves[0].after == pytest.approx(belief("short", {"heat": "yes", "smell": "yes"}))
    assert no.chance + yes.chance == pytest.approx(1)


def test_weights_are_the_factors_of_the_odds_given_the_other_answers(explainer, belief):
    weights = explainer.weigh(ANSWERS, ["bearing"])
    assert (weights[0].variable, weights[0].strength) == ("heat", "decisive")
    assert {each.variable: each.supports for each in weights} == {"heat": True, "noise": False, "smell": True}
    for each in weights:
        now, without = belief("bearing", ANSWERS), belief("bearing", ANSWERS | {each.variable: None})
        assert each.ratio == pytest.approx(now / (1 - now) * (1 - without) / without)


def test_why_not_names_what_separates_the_two(explainer, belief):
    ratios = {each.variable: each.ratio for each in explainer.why_not(ANSWERS, ["bearing"], ["short"])}
    assert ratios["smell"] > 5 > 1 > ratios["noise"]
    odds = [belief("bearing", given) / belief("short", given) for given in (ANSWERS, ANSWERS | {"smell": None})]
    assert ratios["smell"] == pytest.approx(odds[0] / odds[1])


def test_a_few_answers_that_would_overturn_a_confirmation(explainer, belief):
    answers = {"heat": "yes", "noise": "yes"}
    found = explainer.overturn(answers, about=["bearing"])
    assert belief("bearing", answers) > 0.9 >= found.belief == pytest.approx(belief("bearing", answers | found.answers))
    assert all(belief("bearing", answers | found.answers | {name: None}) > 0.9 for name in found.answers)


def test_what_overturns_comes_from_the_witness_and_nothing_does_once_it_is_proven():
    guide = Guide(example("cardiac.bif"), ("M", "true"), threshold=0.8)
    witness = guide.check({"P": "true"}).witness
    found = Explainer(guide).overturn({"P": "true"}, witness)
    assert found.answers == {"F": "true"}
    assert found.answers.items() <= witness.items()
    assert Explainer(guide).overturn({"P": "true", "F": "false"}) is None
    assert Explainer(guide).overturn({"P": "true", "F": "false", "S": "true"}) is None
    assert Explainer(guide).weigh({"P": "true"})[0].supports


def test_a_surprising_answer_names_only_those_in_conflict():
    links = [link("a", "s", strength=0.9999), link("a", "t", strength=0.99), link("b", "u")]
    model = model_of([cause("a"), cause("b")], [item("s", base=0.001), item("t", base=0.001), item("u")], links)
    explainer = Explainer(Guide(model))
    [surprise] = explainer.surprises({"s": "no", "u": "yes", "t": "yes"}, only="t")
    assert (surprise.variable, surprise.against) == ("t", {"s": "no"})
    assert surprise.chance < 0.002
    assert explainer.surprises({"s": "yes", "t": "yes", "u": "no"}) == []


def test_two_answers_that_contradict_each_other_are_pointed_out():
    car = example("car.json")
    answers = {"stood_long": "no", "cranking": "none", "no_fire": "yes"}
    [surprise] = Explainer(Guide(car)).surprises(answers, only="no_fire")
    assert surprise.against == {"cranking": "none"}


def test_an_answer_that_sank_the_runner_up_speaks_against_it_though_another_says_the_same():
    answers = {"heat": "yes", "noise": "yes", "smell": "no", "meter": "no"}
    weights = Explainer(Guide(pump())).why_not(answers, ["bearing"], ["short"])
    assert {each.variable for each in weights if each.ratio > 3} == {"noise", "smell", "meter"}


def test_weights_with_doubt_match_the_beliefs_without_each_answer():
    guide = Guide(pump())
    answers = {"heat": "yes", "wobble": "no", "old": "no", "drip": "no"}

    def odds(given):
        belief = dict(guide.advise(given).diagnoses)["bearing"]
        return belief / (1 - belief)

    ratios = {each.variable: each.ratio for each in Explainer(guide).weigh(answers, ["bearing"])}
    assert "old" in ratios
    for name in ratios.keys() - {"heat"}:
        assert ratios[name] == pytest.approx(odds(answers) / odds(answers | {name: None}), rel=1e-6)
