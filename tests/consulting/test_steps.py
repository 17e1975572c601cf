import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pytest
from django.db import connection
from hypothesis import given, settings
from hypothesis import strategies as st

from acquisition.services.knowledge_import import load_knowledge
from consultation.control.guide import Guide
from consultation.models.steps import UserStep, replay
from consultation.services import consultations
from consultation.services.guides import PUBLISHED_GUIDES, TRIAL_GUIDES, control_of
from consultation.services.publishing import publish
from consultation.services.states import state_of
from tests.consulting.driving import Session, normal_answers
from tests.consulting.samples import PUMP, pump_model
from workspace.errors import Conflict, InputError, TooLarge


def test_it_begins_with_what_one_notices_and_then_asks(session):
    assert (session.now.stage, session.now.question) == ("noticing", None)
    assert session.do("notice", answers={"dark": "yes"}).stage == "noticing"
    now = session.do("ask")
    assert now.question.id == control_of(session.consultation.guide).advise({"dark": "yes"}).question
    assert json.dumps(asdict(now))


def test_bars_are_grouped_by_heading_and_show_what_the_last_answer_changed(undoubting):
    group = undoubting.answer(dark="yes").groups[0]
    assert (group.heading, group.bars[0].label) == ("Electrics", "Blown fuse")
    assert group.bars[0].rose and group.bars[0].change.startswith("up from")
    expected = pump_model().beliefs({"down": "yes", "dark": "yes"})["fuse"]["yes"]
    assert group.bars[0].belief == pytest.approx(expected)


def test_the_two_directions_of_a_reading_are_one_screen_and_one_answer(session):
    now = session.do("ask")
    while now.screen.layout != "ticks":
        now = session.answer(**normal_answers(now.screen))
    assert [question.name for question in now.screen.questions] == ["Pressure too low", "Pressure too high"]
    asked = session.consultation.asked
    assert session.answer(low="no", high="yes").findings[-1].answer == "Pressure too high"
    assert session.consultation.asked == asked + 1


def test_a_question_that_one_cannot_answer_is_not_asked_again(session):
    question = session.do("ask").question
    now = session.answer(**question.skip.answers)
    assert now.question.id != question.id and now.findings[0].answer == "Don't know"


def test_going_back_undoes_one_step_at_a_time_and_deletes_no_event(session):
    first = session.do("ask").question
    session.answer(puddle="no")
    session.answer(puddle="yes")
    assert session.do("back").answers == {"puddle": "no"}
    assert session.do("back").question == first
    assert not session.do("back").can_go_back
    assert len(consultations.log_of(session.consultation)) == 6
    with pytest.raises(InputError):
        session.do("back")


def test_it_survives_a_restart_and_reading_it_needs_no_inference(session, monkeypatch):
    before = session.answer(dark="yes")
    PUBLISHED_GUIDES.clear()
    TRIAL_GUIDES.clear()
    monkeypatch.delattr(Guide, "advise")
    assert session.resume() == before


def test_it_keeps_its_guide_when_another_is_published(cast, pump, session):
    renamed = [each | {"name": "Shaft seal"} if each["id"] == "seal" else each for each in PUMP["causes"]]
    load_knowledge(cast.owner, pump, pump_model(causes=renamed).knowledge, "Renamed")
    publish(cast.owner, pump)
    assert session.run(puddle="yes").ending.title == "Worn seal"
    assert Session.start(cast.end_user, pump).run(puddle="yes").ending.title == "Shaft seal"


def test_a_repeated_step_is_recorded_once_and_a_stale_one_not_at_all(session):
    step = UserStep("answer", answers={"puddle": "no"})
    for _ in range(2):
        assert consultations.take_step(session.visitor, session.token, 0, step).step == 1
    for seen in (0, 7, -1, 10**30):
        with pytest.raises(Conflict):
            consultations.take_step(session.visitor, session.token, seen, UserStep("answer", answers={"puddle": "yes"}))
    assert session.resume().answers == {"puddle": "no"}


def test_of_many_tabs_at_once_exactly_one_is_recorded(transactional_db, session):
    def press(name):
        try:
            return consultations.take_step(session.visitor, session.token, 0, UserStep("answer", answers={name: "no"}))
        except Conflict:
            return None
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        (winner,) = filter(None, pool.map(press, ["puddle", "rattle", "dark", "mains"]))
    assert [step.answers for step in consultations.log_of(winner)] == [session.resume().answers]


def test_an_answer_costs_one_advise_and_that_outside_any_transaction(transactional_db, session, monkeypatch):
    calls, advise = [], Guide.advise
    monkeypatch.setattr(Guide, "advise", lambda *args: calls.append(connection.in_atomic_block) or advise(*args))
    session.answer(puddle="no")
    session.do("take_over")
    assert calls == [False]


@pytest.mark.parametrize(
    "step",
    [
        UserStep("answer"),
        UserStep("answer", answers={"seal": "yes"}),
        UserStep("answer", answers={"puddle": "perhaps"}),
        UserStep("remove", questions=("puddle",)),
        UserStep("did_not_help", action="pray"),
        UserStep("second_fault"),
        UserStep("outcome", causes=("gremlins",)),
        UserStep("outcome"),
        UserStep("outcome", description="x" * 5000),
    ],
)
def test_a_step_that_makes_no_sense_is_refused_and_changes_nothing(session, step):
    with pytest.raises(InputError):
        consultations.take_step(session.visitor, session.token, 0, step)
    assert session.resume().step == 0


def test_a_consultation_has_a_limit(session, monkeypatch):
    monkeypatch.setattr(consultations, "MAX_EVENTS", 1)
    session.do("ask")
    with pytest.raises(TooLarge):
        session.do("finish")


def test_impossible_answers_are_named_and_all_are_kept(cast, switchboard):
    session = Session.start(cast.end_user, switchboard)
    session.answer(hum="heard")
    session.answer(lamp="dark")
    now = session.answer(fan="running")
    assert (now.stage, {each.question for each in now.conflict}) == ("conflict", {"lamp", "fan"})
    now = session.do("remove", questions=("lamp",))
    assert (now.stage, now.answers) == ("confirmed", {"hum": "heard", "fan": "running"})


def test_a_surprising_answer_is_pointed_out_once(session):
    session.answer(dark="no")
    assert [each.question for each in session.answer(mains="yes").conflict] == ["mains", "dark"]
    assert not session.answer(puddle="no").conflict


def test_whatever_is_done_the_stored_state_is_the_replay_of_the_log(cast, pump):
    names = st.sampled_from(["puddle", "rattle", "dark", "mains"])
    answers = st.dictionaries(names, st.sampled_from(["yes", "no", None]), min_size=1, max_size=2)
    steps = st.one_of(
        st.builds(UserStep, st.sampled_from(["answer", "notice"]), answers=answers),
        st.builds(UserStep, st.just("remove"), questions=st.tuples(names)),
        st.builds(UserStep, st.sampled_from(["did_not_help", "fixed"]), action=st.sampled_from(["new_fuse", "tape"])),
        st.builds(UserStep, st.sampled_from(["ask", "finish", "back", "second_fault", "take_over"])),
        st.just(UserStep("outcome", causes=("seal",))),
    )

    @settings(max_examples=40)
    @given(st.lists(steps, min_size=4, max_size=12))
    def holds(attempts):
        session = Session.start(cast.end_user, pump)
        for step in attempts:
            try:
                session.do(**{name: value for name, value in asdict(step).items() if name != "format"})
            except InputError:
                continue
        session.resume()
        state = state_of(session.consultation)
        assert state.facts == replay(consultations.log_of(session.consultation))
        facts, guide = state.facts, control_of(session.consultation.guide)
        fresh = guide.advise(facts.answers, 60, facts.tried, found=facts.set_aside)
        assert state.advice.question == fresh.question
        assert state.advice.candidates[0].belief == pytest.approx(fresh.candidates[0].belief)

    holds()
