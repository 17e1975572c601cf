"""Real web, PostgreSQL and Redis servers of our own, on free loopback ports, that can be killed and started again.

`python -m tests.servers COMMAND...` runs a command with DATABASE_URL and REDIS_URL set to a fresh pair.
"""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import psycopg2
import redis


def wait_until(holds, seconds=600):
    deadline = time.monotonic() + seconds
    while not (result := holds()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Process:
    """A command in its own process group, with its standard error in the file `log` and its output beside that."""

    def __init__(self, command, log, **options):
        self.command, self.log, self.options, self.process = [str(word) for word in command], log, options, None
        self.output = log.with_suffix(".out")

    def ready(self):
        return True

    def start(self):
        with self.log.open("a") as log, self.output.open("w") as output:
            self.process = subprocess.Popen(
                self.command, stdout=output, stderr=log, start_new_session=True, **self.options
            )
        try:
            wait_until(lambda: self.process.poll() is not None or self.ready())
            assert self.process.poll() is None, self.log.read_text() + self.output.read_text()
        except BaseException:
            self.kill()
            raise
        return self

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.kill()


class WebServer(Process):
    def __init__(self, program, log, **options):
        self.port = free_port()
        super().__init__([*program, "serve", "--port", self.port], log, **options)

    def ready(self):
        return "Ascertain is at" in self.output.read_text()

    @property
    def warm(self):
        """Needs the log level INFO."""
        return "The kernels are ready" in self.log.read_text()


class Redis(Process):
    def __init__(self, folder, command=("redis-server", "--save", "")):
        self.port = port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        super().__init__([*command, "--bind", "127.0.0.1", "--port", port], folder / "redis.log", cwd=folder)

    def ready(self):
        with suppress(redis.ConnectionError), redis.from_url(self.url) as client:
            return client.ping()


class Postgres(Process):
    def __init__(self, folder):
        programs = Path(shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"))).parent
        port, data = free_port(), folder / "postgres"
        self.programs, self.port = programs, port
        self.url = f"postgres://ascertain@127.0.0.1:{port}/postgres"
        options = {"cwd": data}
        data.mkdir()
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root
            folder.chmod(0o755)
            shutil.chown(data, options.setdefault("user", "postgres"))
        initdb = [programs / "initdb", "--auth=trust", "--username=ascertain", "--encoding=UTF8", "--no-sync", data]
        subprocess.run(initdb, check=True, capture_output=True, **options)
        command = [programs / "postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-k", ""]
        super().__init__(command, folder / "postgres.log", **options)

    def ready(self):
        with suppress(psycopg2.OperationalError), closing(psycopg2.connect(self.url)):
            return True

    def new_database(self, name):
        with closing(psycopg2.connect(self.url)) as connection:
            connection.autocommit = True
            connection.cursor().execute(f"CREATE DATABASE {name}")
        return self.url.removesuffix("postgres") + name

    def kill(self):
        """An immediate shutdown is PostgreSQL's crash: nothing is flushed, and the next start replays the log."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()


@contextmanager
def team_servers():
    with tempfile.TemporaryDirectory() as folder, Postgres(Path(folder)) as postgres, Redis(Path(folder)) as broker:
        yield postgres, broker


if __name__ == "__main__":
    with team_servers() as (postgres, broker):
        status = subprocess.call(sys.argv[1:], env=os.environ | {"DATABASE_URL": postgres.url, "REDIS_URL": broker.url})
    sys.exit(status)
