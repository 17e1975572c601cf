"""The names under which jobs store their functions, so that code can move while a job waits.

Each app registers its own in its `tasks.py`. Changing a name takes a migration of the stored jobs.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

from django.utils.module_loading import autodiscover_modules


class Registry:
    def __init__(self) -> None:
        self._functions: dict[str, Callable[..., Any]] = {}

    def add(self, name: str, function: Callable[..., Any]) -> None:
        if self._functions.setdefault(name, function) is not function:
            raise ValueError(f"Two functions are registered as {name!r}")

    def function_named(self, name: str) -> Callable[..., Any]:
        if name not in self._functions:
            _import_every_apps_tasks()
        return self._functions[name]

    def name_of(self, function: Callable[..., Any]) -> str:
        _import_every_apps_tasks()
        names = {registered: name for name, registered in self._functions.items()}
        return names[function]


@cache
def _import_every_apps_tasks() -> None:
    """At first use, because the tasks import the engine, which would slow every command's start."""
    autodiscover_modules("tasks")


TASKS = Registry()  # for workspace.services.jobs
CHANGE_STEPS = Registry()  # for workspace.services.background_changes
