from datetime import timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from acquisition import urls
from acquisition.models import Cause, Visit
from acquisition.services import causes, comments, observations, proposals, table
from acquisition.services.knowledge import knowledge_of
from acquisition.services.knowledge_import import create_from_knowledge
from benchmarks.plants import plant
from tests.acquisition.samples import outline_of, table_of
from tests.fixtures.people import client_of
from workspace.services.undo import undo

FAULT = "line0_machine0_fault0"
QUERIES = {
    "overview/": 22,
    "overview/missing/": 7,
    "causes/": 9,
    f"causes/{FAULT}/": 21,
    f"causes/{FAULT}/merge/": 8,
    "table/": 15,
    "table/?q=fault1": 19,
    "observations/": 8,
    "observations/actions/": 8,
    "observations/about/line0_output_low/": 25,
    "observations/about/line0_output_low/causes/": 9,
    f"observations/actions/mend_{FAULT}/": 20,
    "numbers/": 15,
    "edit/revision/": 3,
    "edit/suggestions/?q=vib": 6,
    "edit/list/": 37,
}


@pytest.fixture
def browse(cast, project):
    client = client_of(cast.expert)

    def request(path, data=None):
        address = project.get_absolute_url() + path
        return client.get(address, follow=True) if data is None else client.post(address, data, follow=True)

    return request


@pytest.mark.parametrize("faults", [10, 500])
def test_query_counts_do_not_grow_with_the_project(cast, faults, monkeypatch):
    monkeypatch.setattr(
        "workspace.services.bulk_rows.PAGE", 10**6
    )  # long reads are split on purpose; count each as one
    client, project = client_of(cast.expert), create_from_knowledge(cast.expert, plant(faults))
    client.get(f"{project.get_absolute_url()}causes/")
    counts = {}
    for path in QUERIES:
        send = client.post if path == "edit/list/" else client.get
        data = {"cause": FAULT, "column": "symptom", "name": "A new noise"} if path == "edit/list/" else None
        with CaptureQueriesContext(connection) as queries:
            assert send(project.get_absolute_url() + path, data).status_code == 200
        counts[path] = len(queries)
    assert counts == QUERIES


def test_every_route_is_for_experts_only(cast, project):
    arguments = {"key": "battery", "column": "name", "row_id": 1, "name": "a.jpg", "slot": "base:battery"}
    clients = {404: client_of(cast.outsider), 403: client_of(cast.end_user), 302: client_of(None)}
    for route in urls.in_project:
        given = {name: arguments[name] for name in route.pattern.converters} | {"project_id": project.pk}
        address = reverse(f"acquisition:{route.name}", kwargs=given)
        for status, client in clients.items():
            assert client.post(address).status_code == status, address
            assert client.get(address).status_code in (status, 405), address


def test_a_new_project_starts_with_its_problem_and_room_for_something_else(cast):
    page = client_of(cast.expert).post(
        "/projects/new/", {"problem": " Pump  is slow", "purpose": "Shifts"}, follow=True
    )
    knowledge = knowledge_of(page.context["project"])
    assert (knowledge.name, knowledge.purpose, knowledge.guessed) == ("Pump is slow", "Shifts", ("base:pump_is_slow",))
    assert page.context["next_step"].title == "List what can directly cause it"


def test_the_hierarchy_and_a_row_can_be_filled_in_with_plain_forms(browse, project):
    browse("causes/fuel/", {"form": "below", "text": "Leak\r\nEmpty tank"})
    browse("causes/leak/", {"form": "listing", "column": "symptom", "name": "Smell"})
    near = browse("causes/leak/", {"form": "listing", "column": "test", "name": "Head lights"})
    assert near.status_code == 422 and "Use “Headlights”" in near.text
    browse("causes/empty_tank/move/", {"other": "no_start"})
    assert "Undo" in browse("causes/starter/delete/", {}).text
    assert outline_of(project)[2:] == ["    +Flat battery", "  No fuel", "    Leak", "  Empty tank"]
    assert ("Leak", "symptom", "Smell") in table_of(project)


def test_the_table_has_a_row_for_each_eligible_cause(browse, cast, project):
    for cause in ("battery", "starter"):
        causes.edit_cause(cast.expert, project, cause, mark="-")
    assert [row.key for row in browse("table/").context["window"].rows] == ["no_start", "fuel"]
    assert "battery" in [row.key for row in browse("table/?at=battery").context["window"].rows]


def test_each_gap_links_to_a_page_that_opens(browse, cast, project):
    table.remove_entry(cast.expert, project, "battery", "action", "jump")
    table.remove_entry(cast.expert, project, "battery", "background", "old")
    table.remove_entry(cast.expert, project, "battery", "symptom", "lights")
    causes.add_cause(cast.expert, project, "fuel", "Leak")
    causes.add_cause(cast.expert, project, "no_start", "Wrong key")
    gaps = browse("overview/missing/").context["gaps"]
    for words in ("no symptom", "What would you check?", "no action", "only one cause", "not listed for any"):
        assert any(words in gap.text for gap in gaps), words
    for gap in gaps:
        assert browse(gap.address.removeprefix(project.get_absolute_url())).status_code == 200


@pytest.mark.parametrize("answer", ["test", "mark"])
def test_look_alikes_get_a_test_or_a_minus(browse, cast, project, answer):
    twin = causes.add_cause(cast.expert, project, "electrics", "Bad relay").key
    table.add_by_key(cast.expert, project, [twin], "symptom", "click")
    assert "What would you check?" in browse("overview/").text
    data = (
        {"name": "Swap the relay", "causes": [twin]} if answer == "test" else {"mark": "", "group": [twin, "starter"]}
    )
    assert "What would you check?" not in browse("overview/look-alikes/starter/", data).text
    assert Cause.objects.filter(mark="-").count() == (2 if answer == "mark" else 0)
    assert (("Bad relay", "test", "Swap the relay") in table_of(project)) == (answer == "test")


def test_a_proposed_row_waits_until_it_is_accepted(browse, cast, project):
    proposals.propose_row(project.pk, "one", "Marten", ["click"])
    row = proposals.propose_row(project.pk, "one", "A marten chewed a cable", ["click", "gone"], "electrics")
    assert len(browse("overview/").context["waiting"]) == 1
    page = browse(f"overview/proposed/{row.pk}/", {"name": "Chewed cable", "heading": "electrics", "symptoms": "click"})
    assert not page.context["waiting"] and ("Chewed cable", "symptom", "Clicking sound") in table_of(project)
    undo(cast.expert, project, page.context["change"].revision)
    assert len(browse("overview/").context["waiting"]) == 1


def test_comments_wait_for_whoever_looks_after_the_branch(browse, cast, project):
    comments.add_comment(cast.engineer, project, "battery", "", "How old is old?")
    assert len(browse("overview/").context["waiting"]) == 1
    browse("causes/electrics/assign/", {"assignee": cast.second_expert.pk})
    assert not browse("overview/").context["waiting"]
    theirs = client_of(cast.second_expert).get(f"{project.get_absolute_url()}overview/").context["waiting"]
    assert [pointer.text for pointer in theirs] == [
        "Engineer wrote on “Flat battery”",
        "“Electrics” is assigned to you",
    ]
    assert browse("causes/electrics/assign/", {"assignee": cast.outsider.pk}).status_code == 400


def test_resolving_leaves_open_a_comment_that_came_meanwhile(cast, project):
    read = comments.add_comment(cast.engineer, project, "battery", "test", "Any test?")
    comments.add_comment(cast.owner, project, "battery", "test", "A voltmeter.")
    comments.resolve_thread(cast.expert, project, "battery", "test", [read.pk])
    assert [comment.resolved for comment in comments.thread_of(project, "battery", "test")] == [True, False]


def test_the_overview_lists_what_others_changed_since_the_last_visit(browse, cast, project):
    def come_back():
        Visit.objects.update(at=F("at") - timedelta(hours=1))
        browse("table/")
        return [change.summary for change in browse("overview/").context["news"]]

    assert come_back() == []
    causes.edit_cause(cast.second_expert, project, "fuel", name="Dry tank")
    causes.edit_cause(cast.expert, project, "battery", mark="-")
    assert come_back() == ["Renamed “No fuel” to “Dry tank”"]
    assert come_back() == []


def test_what_experts_type_stays_text(browse, cast, project):
    markup = '<img src="x">'
    causes.edit_cause(cast.expert, project, "battery", name=markup, remarks=markup)
    reply = browse("edit/list/", {"cause": "battery", "column": "symptom", "name": f"{markup} light"}).json()
    pages = ["overview/", "causes/", "causes/battery/", "table/", "observations/", "numbers/?about=battery"]
    assert not any('<img src="x' in text for text in [reply["cell"], *(browse(path).text for path in pages)])


@pytest.mark.parametrize(
    "query", ["page=x&more=-1&folded=maybe", "page=99&at=nothing&under=nothing", "q=%00&about=%00"]
)
def test_a_senseless_address_still_opens(browse, query):
    for path in ("causes/", "table/", "observations/", "numbers/", "overview/missing/", "causes/fuel/merge/"):
        assert browse(f"{path}?{query}").status_code == 200


def test_a_project_whose_causes_were_undone_can_be_started_again(browse, cast, project):
    undo(cast.owner, project, project.revision)
    assert "What is the overall problem?" in browse("table/").text
    browse("overview/", {"problem": "Van won't start"})
    assert outline_of(project) == ["Van won't start"]


def test_a_near_duplicate_made_by_renaming_is_offered_for_merging(browse, cast, project):
    observations.edit_observation(cast.expert, project, "old", name="clicking sounds")
    assert "Merge into that one" in browse("observations/about/old/").text
    assert "Merge into that one" not in browse("observations/about/lights/").text


def test_try_it_runs_a_consultation_on_the_draft(browse, cast, project):
    address = reverse("consultation:try_draft", args=[project.pk])
    assert all(f'action="{address}"' in browse(path).text for path in ("overview/", "causes/", "table/", "numbers/"))
    observations.edit_observation(cast.expert, project, "click", name="Loud ticking")
    assert "Loud ticking" in client_of(cast.expert).post(address, follow=True).text


def test_a_refresh_in_the_background_leaves_the_offer_to_undo_for_the_next_page(cast, project):
    client, root = client_of(cast.expert), project.get_absolute_url()
    onward = client.post(f"{root}causes/starter/delete/").url
    client.get(f"{root}overview/", headers={"X-Refresh": "true"})
    assert "Deleted “Worn starter”" in client.get(onward).text
