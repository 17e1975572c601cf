"""`python -m tests.operating.keep_release` keeps a database, backups and a knowledge file made by this version.

Run it once for each release. Every later version must open them, so a released set is never made again.
"""

import gzip
import os
import sqlite3
import tempfile
import tomllib
from contextlib import closing
from io import BytesIO
from pathlib import Path

from PIL import Image

from ascertain.cli.service import start_django
from tests.operating.installations import EMAIL, PASSWORD, ROOT

RELEASES = Path(__file__).parent / "releases"
NEW_CAUSE = "Kabel æøå “bidt” over"


def fill_database():
    """One project with knowledge, a photo, history, a published version, a later edit and a running consultation."""
    from acquisition.services import causes, comments, observations
    from consultation.models.steps import UserStep
    from consultation.services import consultations
    from consultation.services.access import Visitor
    from consultation.services.cases import save_case
    from consultation.services.publishing import publish
    from consultation.services.transfer import create_project_from
    from tests.consulting.samples import pump_model
    from workspace.models import User

    owner = User(email=EMAIL, name="Owner", is_administrator=True)
    owner.set_password(PASSWORD)
    owner.save()
    project = create_project_from(owner, pump_model(), filename="pump.json", settings={"threshold": 0.9})
    photo = BytesIO()
    Image.new("RGB", (32, 24), "teal").save(photo, "PNG")
    observations.set_photo(owner, project, "puddle", photo.getvalue())
    comments.add_comment(owner, project, "seal", "", "Is two years right?")
    save_case(owner, project, "A puddle", {"puddle": "yes"}, ["seal"])
    publish(owner, project, note="The first version", despite_failures=True)
    causes.add_cause(owner, project, "electrics", NEW_CAUSE)
    consultation = consultations.start(owner, project)
    consultations.take_step(Visitor(owner), consultation.token, 0, UserStep("answer", {"dark": "no"}))
    return project


def leave_jobs_waiting(project):
    """One of each kind that a person can ask for, and no worker to do them."""
    from consultation.services import checks
    from consultation.services.case_runs import start_cases
    from consultation.services.learning import start_learning
    from consultation.services.next_guide import next_guide_of
    from consultation.services.second_opinion import start_opinion
    from consultation.services.simulation import start_simulation
    from networks.services.sensitivity import start_sensitivities
    from workspace.models import Job, User
    from workspace.services import jobs

    owner = User.objects.get(email=EMAIL)
    candidate = next_guide_of(project)
    start_opinion(owner, project, candidate.draft)
    start_learning(owner, project)
    start_cases(owner, project, candidate)
    start_simulation(owner, project, cases=5)
    start_sensitivities(owner, project, candidate.draft, ("seal", "yes"), {"puddle": "yes"})
    check = {"guide_id": 1, "evidence": {"answers": {"dark": "no"}, "tried": [], "found": []}}
    jobs.submit(project, checks.CHECK_TASK, check, requester=str(owner.pk), queue=Job.Queue.CHECKS)


def keep(folder, data):
    os.environ["ASCERTAIN_DATA"] = str(data)
    os.environ.pop("DATABASE_URL", None)
    start_django()
    from django.core.management import call_command

    from ascertain.backups import write_backup
    from consultation.services.transfer import export_file

    call_command("migrate", verbosity=0)
    project = fill_database()
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "knowledge.json").write_bytes(export_file(project, ".json")[0])
    write_backup(folder / "ascertain.backup")
    with closing(sqlite3.connect(data / "ascertain.sqlite3")) as database:
        database.execute("VACUUM INTO ?", [str(data / "small")])
    (folder / "ascertain.sqlite3.gz").write_bytes(gzip.compress((data / "small").read_bytes(), mtime=0))
    leave_jobs_waiting(project)
    write_backup(folder / "waiting-jobs.backup")


if __name__ == "__main__":
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    os.environ.setdefault("NUMBA_CACHE_DIR", "")
    with tempfile.TemporaryDirectory() as scratch:
        keep(RELEASES / version, Path(scratch))
