"""The Celery app, and the workers that run inside the web process when there is no Redis."""

import logging
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from celery import Celery
from celery.signals import setup_logging

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ascertain.settings")


def make_app() -> Celery:
    # Without Django's fix-up, which closes connections that the web threads own; jobs look after their own.
    made = Celery("ascertain", set_as_current=False, fixups=[], include=["workspace.services.jobs"])
    made.config_from_object("django.conf:settings", namespace="CELERY")
    return made


app = make_app()


@setup_logging.connect
def keep_our_logging(**details: Any) -> None:
    """With a receiver, Celery leaves the format and the level as the settings have them."""
    logging.getLogger("celery").setLevel(max(logging.WARNING, logging.root.level))  # jobs report for themselves


@contextmanager
def embedded_workers() -> Iterator[None]:
    """One worker thread for each queue. Each has its own app, because an app remembers which queues it serves."""
    from workspace.models import Job

    workers: list[Any] = [
        make_app().WorkController(hostname=f"{queue}@embedded", queues=[queue], pool="solo", without_heartbeat=True)
        for queue in Job.Queue.values
    ]
    for worker in workers:
        threading.Thread(target=worker.start, name=worker.hostname, daemon=True).start()
    try:
        yield
    finally:
        for worker in workers:
            worker.stop()
