"""The package as pip installs it, and the Compose file's commands run on that."""

import json
import os
import re
import shutil
import site
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
import yaml

from benchmarks.client import Browser
from tests.operating.installations import (
    CAR,
    ROOT,
    Installation,
    become_administrator,
    clean_environment,
    sign_in,
    start_consultation,
)
from tests.servers import Postgres, Process, Redis, WebServer, wait_until

pytestmark = pytest.mark.packaging

PACKAGES = ["ascertain", "consultation", "networks", "acquisition", "workspace", "frontend"]
SECRETS = {"ASCERTAIN_SECRET_KEY": "0123456789abcdef" * 4, "POSTGRES_PASSWORD": "0123456789abcdef"}
COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def run(*command, **options):
    ended = subprocess.run(command, capture_output=True, text=True, **{"env": clean_environment()} | options)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended.stdout


def files_under(*folders):
    return {path: path.stat().st_mtime_ns for folder in folders for path in folder.rglob("*") if path.is_file()}


class Installed(Installation):
    """A new virtual environment that borrows only the dependencies, used from an empty folder with an empty home."""

    def __init__(self, folder):
        super().__init__(folder, ASCERTAIN_LOG_LEVEL="INFO", NUMBA_DEBUG_CACHE="1", PYTHONUNBUFFERED="1")
        self.venv = folder / "venv"
        self.source = folder / "source"
        self.elsewhere = folder / "elsewhere"
        self.elsewhere.mkdir()
        self.program = [self.venv / "bin" / "ascertain"]
        self.options["cwd"] = self.elsewhere
        self.options["env"].pop("NUMBA_CACHE_DIR", None)
        self.options["env"] |= dict.fromkeys(["HOME", "TMPDIR", "XDG_CACHE_HOME"], str(self.elsewhere))
        run(sys.executable, "-m", "venv", "--without-pip", self.venv)
        self.packages = Path(sysconfig.get_path("purelib", "venv", {"base": self.venv}))
        (self.packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))
        self.tracked = self._commit_a_copy()

    def _commit_a_copy(self):
        names = run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines()
        names = [name for name in names if (ROOT / name).is_file()]
        for name in names:
            (self.source / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, self.source / name)
        author = ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
        for step in (["init"], ["add", "."], [*author, "commit", "--message", "Copy"]):
            run("git", *step, cwd=self.source)
        return [name for name in names if name.split("/")[0] in PACKAGES]

    def pip(self, *arguments):
        run(self.venv / "bin" / "python", "-m", "pip", *arguments, cwd=self.folder)

    def install(self, what):
        """Always at one path, so that the kernels are compiled once."""
        for earlier in self.packages.iterdir():
            if earlier.is_dir():
                shutil.rmtree(earlier)
        self.pip("install", "--no-deps", "--ignore-installed", what)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    made = Installed(tmp_path_factory.mktemp("installed"))
    made.pip("wheel", "--no-deps", made.source)
    made.install(next(made.folder.glob("*.whl")))
    return made


def first_question(browser):
    return browser.fetch(start_consultation(browser, CAR), {"step": "0", "ask": ""})[0]


def assert_serves_the_examples(installed):
    assert [name for name in installed.tracked if not (installed.packages / name).is_file()] == []
    assert list(installed.packages.glob("ascertain-*.dist-info/licenses/LICENSE"))
    (installed.data / "ascertain.sqlite3").unlink(missing_ok=True)
    before = files_under(installed.packages)
    with installed.server() as web:
        browser = become_administrator(web)
        assert 'name="answer"' in first_question(browser)
        browser.headers = {}
        paths = ("/", f"{CAR}table/", f"{CAR}network/graph/", f"{CAR}network/matrix/")
        pages = "".join(browser.fetch(path)[0] for path in paths)
        assert "Car won" in pages and "cardiac" in pages
        assets = set(re.findall(r'"(/static/[^"]+)"', pages))
        assert assets and all(browser.read(asset) for asset in assets)
        for library in (ROOT / "frontend/static/vendor").iterdir():
            assert browser.read(f"/static/vendor/{library.name}/LICENSE")
        wait_until(lambda: web.warm)
    assert files_under(installed.packages, installed.elsewhere) == before
    assert all(path.stat().st_mode & 0o077 == 0 for path in files_under(installed.data))


def test_a_wheel_serves_the_examples_and_compiles_only_once(installed):
    assert_serves_the_examples(installed)
    kernels = files_under(installed.data / "kernels")
    with installed.server("again") as web:
        assert 'name="answer"' in first_question(sign_in(Browser(web.port)))
        wait_until(lambda: web.warm)
    assert "data loaded" in web.output.read_text() and "data saved" not in web.output.read_text()
    assert kernels and files_under(installed.data / "kernels") == kernels


def test_a_git_url_serves_the_examples(installed):
    installed.install(f"git+{installed.source.as_uri()}")
    assert_serves_the_examples(installed)


def interpolated(environment):
    def value(match):
        return SECRETS[match[1]] if match[2] == "?" else match[3]

    return {name: re.sub(r"\$\{(\w+):([-?])(.*?)\}", value, text) for name, text in environment.items() if text}


def test_the_compose_files_commands_and_health_checks_work(installed):
    """Only addresses differ from the file: everything listens on loopback, on a free port."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        postgres = stack.enter_context(Postgres(folder))
        postgres.new_database(COMPOSE["postgres"]["environment"]["POSTGRES_USER"])  # as its image does
        redis = stack.enter_context(Redis(folder, COMPOSE["redis"]["command"]))
        web = WebServer([], folder / "web.log")
        addresses = {
            "0.0.0.0": "127.0.0.1",
            ":8000": f":{web.port}",
            "@postgres/": f"@127.0.0.1:{postgres.port}/",
            "//redis/": f"//127.0.0.1:{redis.port}/",
        }
        path = os.pathsep.join([str(installed.venv / "bin"), str(postgres.programs), os.environ["PATH"]])

        def here(text):
            return re.sub("|".join(map(re.escape, addresses)), lambda match: addresses[match[0]], text)

        def options(name):
            environment = {key: here(text) for key, text in interpolated(COMPOSE[name].get("environment", {})).items()}
            environment |= {"PATH": path, "PGPORT": str(postgres.port)}
            return installed.options | {"env": installed.options["env"] | environment}

        def health(name):
            kind, program, *arguments = map(here, COMPOSE[name]["healthcheck"]["test"])
            assert kind == "CMD"
            command = [program, *(["-p", str(redis.port)] if name == "redis" else []), *arguments]
            return subprocess.run(command, capture_output=True, **options(name)).returncode == 0

        web.command = [*map(here, COMPOSE["web"]["command"]), "--port", str(web.port)]
        web.options = options("web")
        stack.enter_context(web)
        for name in ("worker", "long-worker"):
            stack.enter_context(Process(COMPOSE[name]["command"], folder / f"{name}.log", **options(name)))
        assert all(map(health, COMPOSE))

        assert 'name="answer"' in first_question(become_administrator(web))
        script = (
            "from workspace.services import jobs; from workspace import models\n"
            "project = models.Project.objects.first()\n"
            "for guide_id, queue in enumerate(models.Job.Queue, 1):\n"
            "    check = {'guide_id': guide_id, 'evidence': {'answers': {}, 'tried': [], 'found': []}}\n"
            "    jobs.submit(project, 'stopping_check', check, requester='', queue=queue)"
        )
        run("ascertain", "manage", "shell", "--command", script, **options("web"))
        for name in ("worker", "long-worker"):
            wait_until(lambda name=name: "stopping_check" in (folder / f"{name}.log").read_text())

        postgres.kill()
        assert not any(map(health, ["postgres", "web", "worker"]))


def test_the_image_runs_the_web_command_as_someone_other_than_root():
    instructions = dict(line.split(" ", 1) for line in (ROOT / "Dockerfile").read_text().splitlines() if " " in line)
    assert json.loads(instructions["CMD"]) == COMPOSE["web"]["command"]
    assert int(instructions["USER"]) > 0


@pytest.mark.skipif(not shutil.which("docker-compose"), reason="docker-compose is not installed")
@pytest.mark.parametrize("missing", [None, *SECRETS])
def test_compose_accepts_the_file_but_not_without_its_secrets(missing, tmp_path):
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)
    (tmp_path / ".env").write_text("".join(f"{name}={value}\n" for name, value in SECRETS.items() if name != missing))
    ended = subprocess.run(
        ["docker-compose", "config"], cwd=tmp_path, env={"PATH": os.environ["PATH"]}, capture_output=True, text=True
    )
    assert (ended.returncode and missing in ended.stderr) if missing else ended.returncode == 0
