"""The web process: the pages, the upkeep of jobs, and the workers too when there is no Redis."""

import logging
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext
from typing import Any

import waitress
from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import OperationalError, close_old_connections, connection

from ascertain.celery import embedded_workers
from ascertain.first_start import load_examples
from ascertain.safety import refuse_unsafe_settings
from consultation.control.warming import warm_up
from workspace import jobs
from workspace.errors import InputError
from workspace.invitations import invite_first_administrator
from workspace.limits import MAX_REQUEST_BYTES
from workspace.rates import forget_old_counts

logger = logging.getLogger(__name__)

REVIVE_SECONDS = 2
TIDY_SECONDS = 3600
START_UP_LOCK = 1993


def run(host: str, port: int, threads: int, say: Callable[[str], None]) -> None:
    refuse_unsafe_settings(host)
    server = _listen(host, port, threads)
    first_link = _prepare_database()
    address = settings.PUBLIC_URL or f"http://{f'[{host}]' if ':' in host else host}:{server.effective_port}"
    say(f"Ascertain is at {address}/")
    if first_link:
        say(f"Create the first administrator with this one-time link:\n\n    {address}{first_link}\n")
    for work, seconds in ((jobs.revive, REVIVE_SECONDS), (_tidy, TIDY_SECONDS)):
        threading.Thread(target=_repeat, args=(work, seconds), daemon=True).start()
    threading.Thread(target=warm_up, daemon=True).start()
    # A page takes the interpreter's lock back after each query; at the default 5 ms, a busy thread beside it shows.
    sys.setswitchinterval(0.0005)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with nullcontext() if settings.REDIS_URL else embedded_workers():
        server.run()


def _listen(host: str, port: int, threads: int) -> Any:
    behind_proxy = {
        "url_scheme": "https",
        "trusted_proxy": settings.TRUSTED_PROXY,
        "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
    }
    try:
        return waitress.create_server(
            get_wsgi_application(),
            host="127.0.0.1" if host == "localhost" else host,
            port=port,
            threads=threads,
            max_request_body_size=MAX_REQUEST_BYTES,
            connection_limit=1000,  # idle browsers keep theirs open
            asyncore_use_poll=True,
            **behind_proxy if settings.BEHIND_TLS else {},
        )
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot listen on {host}:{port} ({error}). Choose another with --port.") from None


def _prepare_database() -> str | None:
    try:
        with connection.cursor() as cursor:
            if connection.vendor == "postgresql":  # web processes that start together take turns
                cursor.execute("SELECT pg_advisory_lock(%s)", [START_UP_LOCK])
        call_command("migrate", verbosity=0)
        load_examples()
        return invite_first_administrator()
    except OperationalError as error:
        raise InputError(f"The database cannot be used. Check DATABASE_URL and the data folder.\n{error}") from None
    finally:
        connection.close()


def _tidy() -> None:
    forget_old_counts()
    call_command("clearsessions")


def _repeat(work: Callable[[], None], seconds: float) -> None:
    while True:
        try:
            work()
        except Exception:
            logger.exception("Upkeep failed")
        close_old_connections()
        time.sleep(seconds)
