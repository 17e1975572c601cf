import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from acquisition.models.sheets import PendingTable
from acquisition.services.knowledge_import import store_knowledge
from consultation.services.guide_settings import stored_settings
from consultation.services.transfer import export_file, import_model
from networks.model_files import read_model
from networks.services.corrections import add_correction
from networks.services.drafts import draft_of
from tests.consulting.samples import PUMP, SWITCH, example, pump_model
from tests.fixtures.jobs import run_jobs
from tests.fixtures.people import client_of
from tests.networks.samples import at, network_of, project_of
from workspace.errors import Forbidden, InputError
from workspace.models import Job, Project
from workspace.services.undo import undo

DROP = {"kind": "drop_arc", "parent": "seal", "child": "puddle", "reason": "It is a dry seal."}
NO_TABLE = b'node a { states = ("x" "y"); } node b { states = ("x" "y"); } potential (a) {} potential (b | a) {}'


def upload(client, path, name, data):
    return client.post(path, {"file": SimpleUploadedFile(name, data)}, follow=True)


def test_an_uploaded_network_becomes_a_project_with_the_readers_warnings(engineer):
    page = upload(engineer, "/projects/upload/", "two.net", NO_TABLE)
    assert list(network_of(Project.objects.get()).variables) == ["a", "b"]
    assert "equally likely" in page.text


@pytest.mark.parametrize(
    ("name", "data"), [("a.json", b"{"), ("a.bif", b"variable {"), ("a.exe", b"x"), ("a.bif", b"")]
)
def test_a_bad_file_is_refused_on_the_form_and_makes_nothing(engineer, name, data):
    page = upload(engineer, "/projects/upload/", name, data)
    assert page.context["form"].errors
    assert not Project.objects.exists()


def test_a_knowledge_file_holds_the_whole_model(cast, agv):
    data, warnings = export_file(agv, ".json")
    copy = project_of(cast, read_model(data, "agv.json"))
    assert not warnings
    assert draft_of(copy).digest == draft_of(agv).digest
    assert len(draft_of(copy).corrections) == len(example("agv.json").corrections) > 0
    assert stored_settings(copy) == example("agv.json").knowledge.guide


def test_importing_a_projects_own_export_changes_nothing(cast, agv):
    assert import_model(cast.engineer, agv, read_model(export_file(agv, ".json")[0], "a.json"), "a.json").change is None


def test_a_merge_with_its_corrections_is_undone_in_one_step(cast, pump):
    before = draft_of(pump).digest
    more = [*PUMP["causes"], {"id": "frost", "name": "Frozen pipe", "parent": "wet_end"}]
    change = import_model(cast.engineer, pump, pump_model(causes=more, corrections=[DROP]), "more.json").change
    assert "frost" in network_of(pump).variables
    assert network_of(pump).variables["puddle"].parents == ()
    undo(cast.engineer, pump, change.revision)
    assert draft_of(pump).digest == before


def test_an_expert_is_told_that_a_files_corrections_were_left_out(cast, pump):
    data = json.dumps(PUMP | {"corrections": [DROP], "guide": {"threshold": 0.5}}).encode()
    assert "only an engineer" in upload(client_of(cast.expert), at(pump, "transfer/"), "pump.json", data).text
    assert not draft_of(pump).corrections
    assert not stored_settings(pump)


def test_a_replaced_network_keeps_its_corrections(cast, switchboard):
    add_correction(cast.engineer, switchboard, DROP | {"parent": "power", "child": "hum"})
    newer = read_model(SWITCH.replace(b"table 0.5, 0.5", b"table 0.9, 0.1"), "newer.bif")
    with pytest.raises(Forbidden):
        import_model(cast.expert, switchboard, newer, "newer.bif")
    change = import_model(cast.engineer, switchboard, newer, "newer.bif").change
    assert draft_of(switchboard).model.beliefs({"hum": "heard"})["power"]["on"] == pytest.approx(0.9)
    undo(cast.engineer, switchboard, change.revision)
    assert draft_of(switchboard).filename == "model.bif"


def test_knowledge_and_networks_do_not_mix(cast, pump, switchboard):
    for project, model in ((pump, read_model(SWITCH, "a.bif")), (switchboard, pump_model())):
        with pytest.raises(InputError, match="new project"):
            import_model(cast.engineer, project, model, "a")


@pytest.mark.parametrize("extension", ["json", "xdsl", "net", "bif"])
def test_each_download_reads_back_to_the_same_beliefs(engineer, pump, extension):
    data = b"".join(engineer.get(at(pump, f"transfer/export/{extension}/?anyway")).streaming_content)
    ours, theirs = (m.beliefs({"puddle": "yes"}) for m in (draft_of(pump).model, read_model(data, f"a.{extension}")))
    assert theirs["seal"] == pytest.approx(ours["seal"])


def test_what_a_format_cannot_hold_is_said_before_the_download(engineer, pump):
    assert "decision" in engineer.get(at(pump, "transfer/export/bif/")).text


def test_a_table_is_previewed_before_anything_is_stored(engineer, pump):
    table = b"Problem,Cause,Remedy\nNo flow,Air lock,Bleed the casing\n"
    revision = pump.revision
    for path in ("/projects/upload/", at(pump, "transfer/")):
        assert "Air lock" in upload(engineer, path, "faults.CSV", table).text
    assert Project.objects.get().revision == revision


@pytest.fixture
def all_is_large(monkeypatch):
    monkeypatch.setattr("consultation.forms.transfer.MAX_BYTES_READ_IN_A_REQUEST", 0)


def start_upload(client, path="/projects/upload/", data=None):
    page = upload(client, path, "pump.json", data or json.dumps(PUMP).encode())
    assert "<progress" in page.text
    return page.request["PATH_INFO"]


def test_a_large_file_makes_its_project_in_the_background_and_only_once(engineer, all_is_large):
    address = start_upload(engineer)
    assert not Project.objects.exists()
    run_jobs()
    assert Job.objects.get().state == Job.State.DONE
    assert "Imported pump.json" in engineer.get(address).text
    assert "seal" in network_of(Project.objects.get()).variables
    assert not PendingTable.objects.exists()


def test_a_large_bad_file_says_why_and_makes_nothing(engineer, all_is_large):
    address = start_upload(engineer, data=b'{"causes": 5}')
    run_jobs()
    assert "pump.json: " in engineer.get(address).text
    assert not Project.objects.exists()


def test_an_import_cancelled_at_the_last_moment_changes_nothing(engineer, all_is_large, monkeypatch):
    address = start_upload(engineer)

    def store_and_cancel(*arguments):
        store_knowledge(*arguments)
        engineer.post(address)

    monkeypatch.setattr("consultation.services.transfer.store_knowledge", store_and_cancel)
    run_jobs()
    assert "Nothing was changed" in engineer.get(address).text
    assert not Project.objects.exists()


def test_a_large_merge_tells_what_it_left_out_and_only_to_its_sender(cast, pump, all_is_large):
    expert = client_of(cast.expert)
    more = [*PUMP["causes"], {"id": "frost", "name": "Frozen pipe", "parent": "wet_end"}]
    data = json.dumps(PUMP | {"causes": more, "corrections": [DROP]}).encode()
    address = start_upload(expert, at(pump, "transfer/"), data)
    run_jobs()
    assert "only an engineer" in expert.get(address).text
    assert "frost" in network_of(pump).variables
    assert client_of(cast.owner).get(address).status_code == 404
