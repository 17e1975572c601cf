"""The web process: the pages, the upkeep of jobs, and the workers too when there is no Redis."""

import logging
import signal
import threading
import time
from collections.abc import Callable
from contextlib import nullcontext

import waitress
from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.db import close_old_connections

from ascertain.celery import embedded_workers
from workspace import jobs
from workspace.errors import InputError
from workspace.invitations import invite_first_administrator
from workspace.limits import MAX_REQUEST_BYTES

logger = logging.getLogger(__name__)


def run(host: str, port: int, threads: int, say: Callable[[str], None]) -> None:
    call_command("migrate", verbosity=0)
    try:
        server = waitress.create_server(
            get_wsgi_application(), host=host, port=port, threads=threads, max_request_body_size=MAX_REQUEST_BYTES
        )
    except OSError as error:
        raise InputError(f"Cannot listen on {host}:{port}: {error.strerror}. Choose another with --port.") from None
    address = settings.PUBLIC_URL or f"http://{host}:{server.effective_port}"
    say(f"Ascertain is at {address}/")
    if path := invite_first_administrator():
        say(f"Create the first administrator with this one-time link:\n\n    {address}{path}\n")
    threading.Thread(target=_keep_up, daemon=True).start()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with nullcontext() if settings.REDIS_URL else embedded_workers():
        server.run()


def _keep_up() -> None:
    while True:
        try:
            jobs.revive()
        except Exception:
            logger.exception("Upkeep failed")
        close_old_connections()
        time.sleep(2)
