"""The Celery app, and the workers that run inside the web process when there is no Redis."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ascertain.settings")


def make_app() -> Celery:
    # Without Django's fix-up, which closes connections that the web threads own; jobs look after their own.
    made = Celery("ascertain", set_as_current=False, fixups=[], include=["workspace.jobs"])
    made.config_from_object("django.conf:settings", namespace="CELERY")
    return made


app = make_app()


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
            worker.consumer.shutdown()
