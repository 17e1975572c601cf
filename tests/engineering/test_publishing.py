from importlib import import_module

import pytest
from django.apps import apps

from acquisition.knowledge.slots import Slot
from acquisition.services import causes, comments, numbers, observations, table
from consultation.services import guide_settings, publishing
from consultation.services.cases import save_case
from consultation.services.guides import control_of, live_guide, public_publication
from consultation.services.next_guide import draft_settings, next_guide_of
from consultation.services.transfer import import_model
from tests.consulting.samples import pump_model
from tests.fixtures.jobs import run_jobs
from tests.networks.samples import at
from workspace.errors import Conflict, Forbidden, InputError, NotFound
from workspace.services.projects import describe_project


def save_settings(client, project, **fields):
    page = client.get(at(project, "publish/settings/"))
    form = page.context["form"]
    data = {field.name: field.value() for field in form if field.value()} | {"seen": page.context["seen"]}
    for line in form.lines():
        data |= {
            f"{key}:{line['id']}": line[name] for key, name in (("ask", "asked"), ("cost", "cost"), ("place", "place"))
        }
    return client.post(at(project, "publish/settings/"), {k: v for k, v in (data | fields).items() if v})


def test_what_is_published_is_what_was_reviewed(cast, pump):
    reviewed = next_guide_of(pump).fingerprint
    causes.edit_cause(cast.expert, pump, "seal", name="Torn seal")
    with pytest.raises(Conflict):
        publishing.publish(cast.engineer, pump, reviewed=reviewed)
    reviewed = next_guide_of(pump).fingerprint
    guide_settings.set_settings(cast.owner, pump, {"threshold": 0.6})
    with pytest.raises(Conflict):
        publishing.publish(cast.engineer, pump, reviewed=reviewed)
    assert live_guide(pump) is None
    reviewed = next_guide_of(pump).fingerprint
    comments.add_comment(cast.expert, pump, "seal", "", "A comment changes no model.")
    assert control_of(publishing.publish(cast.engineer, pump, reviewed=reviewed)).model.labels["seal"] == "Torn seal"


def test_an_edit_during_publication_stays_out_of_it(cast, pump, monkeypatch):
    def edit_meanwhile(*arguments):
        causes.edit_cause(cast.expert, pump, "seal", name="Unreviewed")
        return case_report(*arguments)

    case_report = publishing.case_report
    monkeypatch.setattr(publishing, "case_report", edit_meanwhile)
    assert control_of(publishing.publish(cast.engineer, pump)).model.labels["seal"] == "Worn seal"


def test_the_same_draft_is_not_published_twice(cast, pump):
    publishing.publish(cast.engineer, pump)
    with pytest.raises(InputError, match="does not differ"):
        publishing.publish(cast.engineer, pump)


def test_the_difference_is_told_in_words(cast, pump):
    publishing.publish(cast.engineer, pump)
    numbers.answer_number(cast.expert, pump, Slot("base", "seal"), [0.05])
    guide_settings.set_settings(
        cast.engineer, pump, {"threshold": 0.95, "costs": {"mains": 3}, "observables": ["mains"]}
    )
    words = " ".join(next_guide_of(pump).differences())
    for expected in ("“Worn seal” changed from 2%", "confirms above 95%", "now costs 3", "no longer asks about"):
        assert expected in words


def test_a_rollback_is_one_step_and_numbers_go_on(cast, pump, django_assert_num_queries):
    first = publishing.publish(cast.engineer, pump)
    causes.delete_cause(cast.expert, pump, "seal")
    publishing.publish(cast.engineer, pump)
    publishing.make_live(cast.engineer, pump, 1)
    live = live_guide(pump)
    assert live == first
    guide = control_of(first)
    with django_assert_num_queries(0):
        assert control_of(live) is guide
    assert publishing.publish(cast.engineer, pump).number == 3
    with pytest.raises(NotFound):
        publishing.make_live(cast.engineer, pump, 9)


def test_only_an_owner_opens_the_link_and_a_closed_link_stays_dead(cast, pump):
    publishing.publish(cast.engineer, pump)
    with pytest.raises(NotFound):
        public_publication("")
    with pytest.raises(Forbidden):
        publishing.set_public(cast.engineer, pump, True)
    token = publishing.set_public(cast.owner, pump, True).token
    assert public_publication(token).project == pump
    publishing.set_public(cast.owner, pump, False)
    assert publishing.set_public(cast.owner, pump, True).token != token
    with pytest.raises(NotFound):
        public_publication(token)


def test_a_trial_is_shared_and_never_live(cast, pump):
    trial = publishing.trial_guide(cast.expert, pump)
    assert publishing.trial_guide(cast.second_expert, pump) == trial
    assert not trial.published
    assert live_guide(pump) is None
    for act in (publishing.trial_guide, publishing.publish):
        with pytest.raises(Forbidden):
            act(cast.end_user, pump)


def test_every_setting_is_saved_from_the_form(engineer, switchboard):
    fields = {"ask:fan": "", "cost:hum": "2.5", "place:lamp": "2", "place:hum": "1", "use_costs": ""}
    save_settings(
        engineer, switchboard, hypothesis="power=on", threshold="99.5", stop="likely", utility="linear", **fields
    )
    expected = {
        "hypothesis": ("power", "on"),
        "observables": ("lamp", "hum"),
        "opening": ("hum", "lamp"),
        "costs": {"hum": 2.5},
        "threshold": 0.995,
        "stop": "likely",
        "utility": "linear",
        "use_costs": False,
    }
    assert {name: getattr(draft_settings(switchboard), name) for name in expected} == expected
    save_settings(engineer, switchboard, hypothesis="", diagnoses=["power=off"])
    assert draft_settings(switchboard).diagnoses == (("power", "off"),)


def test_saving_the_settings_does_not_shut_out_later_questions(cast, engineer, pump):
    save_settings(engineer, pump, threshold="80")
    added = table.add_by_name(cast.expert, pump, ["valve"], "symptom", "Casing gets hot")
    assert added in next_guide_of(pump).guide.questions.names


@pytest.mark.parametrize("fields", [{"threshold": "100"}, {"cost:low": "0"}, {"cost:low": "x"}, {"seen": "old"}])
def test_bad_settings_are_refused_on_the_form(engineer, pump, fields):
    assert save_settings(engineer, pump, **fields).context["form"].errors


def test_settings_that_name_something_deleted_stop_publishing_but_not_trying(cast, engineer, pump):
    guide_settings.set_settings(cast.engineer, pump, {"opening": ["dark", "low"]})
    observations.delete_observation(cast.expert, pump, "dark")
    assert "cannot be published yet" in engineer.get(at(pump, "publish/")).text
    assert "name “Panel is dark”, which the draft no longer has" in engineer.get(at(pump, "publish/settings/")).text
    assert publishing.trial_guide(cast.expert, pump).settings.opening == ("low",)
    save_settings(engineer, pump)
    assert publishing.publish(cast.engineer, pump).settings.opening == ("low",)


def test_a_files_malformed_settings_can_be_mended(cast, engineer, pump):
    import_model(cast.engineer, pump, pump_model(guide={"threshold": 7, "colour": [], "costs": 3}), "pump.json")
    assert "cannot be published yet" in engineer.get(at(pump, "publish/")).text
    save_settings(engineer, pump)
    assert publishing.publish(cast.engineer, pump).settings.threshold == 0.9


def test_pgmpy_gives_its_opinion_of_the_reviewed_draft_only(cast, engineer, switchboard, transactional_db):
    path = at(switchboard, f"publish/second-opinion/?digest={next_guide_of(switchboard).draft.digest}")
    engineer.post(path)
    run_jobs()
    assert "pgmpy computes the same beliefs" in engineer.get(at(switchboard, "publish/")).text
    assert "has changed" in engineer.get(f"{path}0", headers={"HX-Request": "true"}).text


def test_unticking_an_opening_question_takes_it_out(cast, engineer, pump):
    guide_settings.set_settings(cast.engineer, pump, {"opening": ["dark", "low"]})
    save_settings(engineer, pump, **{"ask:dark": ""})
    guide = next_guide_of(pump).guide
    assert guide.settings.opening == ("low",)
    assert "dark" not in guide.questions.names
    assert "is not ticked" in save_settings(engineer, pump, **{"place:dark": "1"}).text


def test_a_former_hypothesis_that_is_not_ticked_is_not_asked(engineer, switchboard):
    save_settings(engineer, switchboard, hypothesis="lamp=dark")
    assert next_guide_of(switchboard).guide.questions.names == ("fan", "hum")
    save_settings(engineer, switchboard, hypothesis="power=off")
    assert next_guide_of(switchboard).guide.questions.names == ("fan", "hum")


def test_a_diagnosis_swapped_at_the_end_of_a_long_list_is_told(cast, switchboard):
    variables = next_guide_of(switchboard).draft.model.network.variables
    findings = [[name, state] for name, variable in variables.items() for state in variable.states]
    guide_settings.set_settings(cast.engineer, switchboard, {"diagnoses": findings[:7]})
    publishing.publish(cast.engineer, switchboard)
    guide_settings.set_settings(cast.engineer, switchboard, {"diagnoses": [*findings[:6], findings[7]]})
    assert next_guide_of(switchboard).differences() == [
        "“hum: silent” is now a diagnosis.",
        "“hum: heard” is no longer a diagnosis.",
    ]


def test_guessed_diagnoses_are_confirmed_once(cast, engineer, switchboard):
    def post(**fields):
        return engineer.post(at(switchboard, "publish/"), {"reviewed": next_guide_of(switchboard).fingerprint} | fields)

    refused = post()
    assert "Confirm the diagnoses, or choose others" in refused.text
    assert "<li>power: off</li>" in refused.text
    assert live_guide(switchboard) is None
    post(diagnoses_confirmed="on")
    guide_settings.set_settings(cast.engineer, switchboard, {"threshold": 0.8})
    post()
    assert live_guide(switchboard).number == 2


def test_accepting_failures_lapses_when_the_draft_changes(cast, engineer, pump):
    save_case(cast.engineer, pump, "Wrong", {"puddle": "yes"}, ["fuse"])
    reviewed = next_guide_of(pump).fingerprint
    causes.edit_cause(cast.expert, pump, "seal", name="Torn seal")
    page = engineer.post(at(pump, "publish/"), {"reviewed": reviewed, "despite_failures": "on", "note": "Kept"})
    form = page.context["form"]
    assert "has changed" in page.text
    assert (form["despite_failures"].value(), form["note"].value()) == (False, "Kept")


def test_a_case_whose_question_is_no_longer_asked_fails(cast, pump):
    save_case(cast.engineer, pump, "Leak", {"puddle": "yes"}, ["seal"])
    publishing.publish(cast.engineer, pump)
    guide_settings.set_settings(cast.engineer, pump, {"observables": ["dark", "low"]})
    with pytest.raises(InputError, match="1 saved case would now fail"):
        publishing.publish(cast.engineer, pump)


def test_the_purpose_is_published_with_the_guide(cast, switchboard):
    publishing.publish(cast.engineer, switchboard)
    describe_project(cast.owner, switchboard, purpose="For night shifts")
    assert live_guide(switchboard).purpose == ""
    assert next_guide_of(switchboard).differences() == ["The purpose now reads “For night shifts”."]
    assert publishing.publish(cast.engineer, switchboard).purpose == "For night shifts"


def test_the_migration_finds_the_purpose_that_each_guide_was_published_with(cast, pump):
    publishing.publish(cast.engineer, pump)
    for purpose in ("Second", "Third"):
        describe_project(cast.owner, pump, purpose=purpose)
    publishing.publish(cast.engineer, pump)
    pump.guides.update(purpose="")
    import_module("consultation.migrations.0003_published_purpose").fill_purposes(apps, None)
    purposes = pump.guides.order_by("number").values_list("purpose", flat=True)
    assert list(purposes) == ["Find out why the pump has stopped.", "Third"]
