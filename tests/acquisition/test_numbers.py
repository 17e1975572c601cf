import pytest

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.file import parse_knowledge
from acquisition.knowledge.number_queue import NumberQueue
from acquisition.knowledge.rules import validate
from acquisition.knowledge.slots import Slot
from acquisition.models import Assessment
from acquisition.services.authorship import authors_of
from acquisition.services.drafts import draft_of
from acquisition.services.knowledge import knowledge_of
from acquisition.services.numbers import answer_number, answer_relatively, settle_number
from acquisition.services.observations import edit_observation
from tests.acquisition.samples import learn
from tests.fixtures.people import client_of
from workspace.errors import Forbidden, InputError, NotFound
from workspace.services.undo import undo

CLICKS, LIGHTS = Slot("strength", "starter", "click"), Slot("strength", "battery", "lights")


def number(project, slot):
    return validate(knowledge_of(project)).numbers[slot]


def test_each_persons_latest_answer_counts_equally_and_all_are_kept(cast, project):
    for person, value in ((cast.expert, 0.1), (cast.second_expert, 0.5), (cast.expert, 0.9), (cast.owner, 0.4)):
        answer_number(person, project, CLICKS, [value])
    assert number(project, CLICKS).value == pytest.approx(0.6)
    assert Assessment.objects.filter(slot=str(CLICKS)).count() == 4
    answer_number(cast.owner, project, CLICKS, [])
    assert number(project, CLICKS).value == pytest.approx(0.7)
    undo(cast.owner, project, project.revision)
    assert number(project, CLICKS).value == pytest.approx(0.6)


def test_an_answer_replaces_a_rough_figure(cast, project):
    assert number(project, Slot("base", "no_start")).guessed
    answer_number(cast.expert, project, Slot("base", "no_start"), [0.01])
    assert number(project, Slot("base", "no_start"))[:2] == ((0.01,), False)


def test_only_an_engineer_settles_with_a_reason_and_later_answers_do_not_move_it(cast, project):
    answer_number(cast.expert, project, CLICKS, [0.1])
    answer_number(cast.second_expert, project, CLICKS, [0.9])
    assert draft_of(project).queue.disputed() == [CLICKS]
    with pytest.raises(Forbidden):
        settle_number(cast.expert, project, CLICKS, [0.3], "I know best")
    with pytest.raises(InputError):
        settle_number(cast.engineer, project, CLICKS, [0.3], " ")
    settle_number(cast.engineer, project, CLICKS, [0.3], "Measured")
    answer_number(cast.expert, project, CLICKS, [0.2])
    queue = draft_of(project).queue
    assert number(project, CLICKS).value == 0.3
    assert not queue.disputed() and CLICKS not in queue.waiting_for(cast.owner.pk)


def test_a_learnt_number_wins_until_an_expert_answers(cast, project):
    learn(cast.engineer, project, LIGHTS, [0.5, 0.4], "90 outcomes")
    assert number(project, LIGHTS).values == (0.5, 0.4)
    answer_number(cast.expert, project, LIGHTS, [0.2, 0.1])
    assert number(project, LIGHTS).values == (0.2, 0.1)


def test_a_relative_answer_keeps_its_ratio_when_the_other_number_arrives(cast, project):
    answer_relatively(cast.expert, project, "fuel", 3, "starter")
    fuel, starter = Slot("base", "fuel"), Slot("base", "starter")
    assert number(project, fuel).value == pytest.approx(3 * number(project, starter).value)
    assert number(project, starter).guessed
    answer_number(cast.second_expert, project, starter, [0.001])
    assert number(project, fuel).value == pytest.approx(0.003)
    with pytest.raises(InputError, match="more often than always"):
        answer_relatively(cast.expert, project, "fuel", 2000, "starter")


def test_a_comparison_with_a_guess_is_nobodys_figure_until_the_other_number_arrives(cast, project):
    fuel, starter = Slot("base", "fuel"), Slot("base", "starter")
    answer_number(cast.owner, project, starter, [])
    answer_relatively(cast.expert, project, "fuel", 3, "starter")
    assert number(project, fuel).value == pytest.approx(3 * number(project, starter).value)
    assert number(project, fuel).guessed
    assert authors_of(project).numbers[str(starter)].names == ()
    page = client_of(cast.engineer).get(f"{project.get_absolute_url()}numbers/{starter}/?all").text
    assert "<span>A guess</span>" in page and "<span>Expert</span>" not in page

    answer_number(cast.second_expert, project, fuel, [0.001])
    assert number(project, fuel)[:2] == ((0.001,), False)
    assert not draft_of(project).queue.disputed()
    answer_number(cast.owner, project, starter, [0.001])
    assert number(project, fuel).value == pytest.approx(0.002)


@pytest.mark.parametrize(("high", "disputed"), [(1, False), (2, True)])
def test_costs_disagree_only_by_their_ratio(cast, project, high, disputed):
    answer_number(cast.expert, project, Slot("cost", "click"), [0.5])
    answer_number(cast.second_expert, project, Slot("cost", "click"), [high])
    assert bool(draft_of(project).queue.disputed()) == disputed


def test_a_guessed_rate_is_on_the_scale_of_those_given(cast, project):
    for cause in ("battery", "fuel"):
        answer_number(cast.owner, project, Slot("base", cause), [0.0001])
    assert number(project, Slot("base", "starter")).value == pytest.approx(0.0001)


def test_inserting_or_rewording_a_state_shifts_no_number(cast, project):
    answer_number(cast.owner, project, LIGHTS, [0.6, 0.35])
    edit_observation(cast.expert, project, "lights", labels=["bright", "Weak", "off"])
    assert number(project, LIGHTS)[:2] == ((0.6, 0.35), False)
    edit_observation(cast.expert, project, "lights", labels=["bright", "Flickering", "Weak", "off"])
    flickering, *others = number(project, LIGHTS).values
    assert others == [0.6, 0.35] and 0 < flickering < 0.05 and number(project, LIGHTS).guessed
    assert LIGHTS in draft_of(project).queue.waiting_for(cast.owner.pk)


@pytest.mark.parametrize(
    ("slot", "values", "error"),
    [
        (LIGHTS, [0.5], InputError),
        (LIGHTS, [0.7, 0.7], InputError),
        (CLICKS, [float("nan")], InputError),
        (Slot("cost", "click"), [0], InputError),
        (Slot("strength", "fuel", "click"), [0.5], NotFound),
        (Slot("harm", "click"), [5], NotFound),
    ],
)
def test_an_unusable_number_is_refused(cast, project, slot, values, error):
    with pytest.raises(error):
        answer_number(cast.expert, project, slot, values)


def test_no_page_shows_an_expert_others_answers_before_their_own(cast, project):
    answer_number(cast.second_expert, project, CLICKS, [0.37], "37%")
    answer_number(cast.owner, project, CLICKS, [0.97], "97%")
    client, root = client_of(cast.expert), project.get_absolute_url()
    client.post(f"{root}numbers/{CLICKS}/", {"pass": ""})
    pages = ["", "answered/", "disputed/", "?about=click", f"{CLICKS}/", f"{CLICKS}/?all"]
    for path in [*(f"numbers/{page}" for page in pages), "history/", f"history/{project.revision}/"]:
        text = client.get(root + path).text
        assert not any(figure in text for figure in ("37%", "0.37", "97%", "0.97", "67%")), path
    reply = client.post(f"{root}numbers/{CLICKS}/", {"form": "answer", "value_yes": "1 in 2"}, follow=True)
    assert "37%" in reply.text and "97%" in reply.text


def test_every_number_can_be_asked_and_answered_on_its_page(cast, project):
    client = client_of(cast.expert)
    for slot in draft_of(project).queue.order:
        address = f"{project.get_absolute_url()}numbers/{slot}/"
        form = client.get(address).context["card"]["answer"]
        text = "3" if form.question.sentence.scale == "amount" else "30%"
        assert client.post(address, {"form": "answer"} | dict.fromkeys(form.names, text)).status_code == 302
    assert not draft_of(project).queue.waiting_for(cast.expert.pk)
    assert not any(number.guessed for number in validate(knowledge_of(project)).numbers.values())


def test_the_rates_of_causes_that_compete_come_first_and_costs_last():
    signs = {"a": "x", "b": "x", "c": "y", "d": "z"}
    document = {
        "causes": [{"id": "top", "name": "Top"}, *({"id": id_, "name": id_, "parent": "top"} for id_ in "cdab")],
        "observations": [{"id": id_, "name": id_} for id_ in "xyz"],
        "links": [{"cause": cause, "item": item} for cause, item in signs.items()],
    }
    order = NumberQueue(Analysis(parse_knowledge(document)), {}).order
    assert set(map(str, order[:4])) == {"base:a", "base:b", "strength:a:x", "strength:b:x"}
    assert order.index(Slot("base", "x")) < order.index(Slot("cost", "x"))
