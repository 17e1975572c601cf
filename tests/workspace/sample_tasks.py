"""Tasks for tests. Run as a module, this is the `ascertain` command with them added."""

import time

from ascertain.cli import main
from workspace.errors import InputError
from workspace.services.task_registry import TASKS


def add(monitor, first, second):
    return first + second


def refuse(monitor):
    raise InputError("That cannot be done.")


def crash(monitor):
    raise KeyError("a secret detail")


def spin(monitor):
    while not monitor(0.5):
        time.sleep(0.01)
    return "stopped"


def register():
    for task in (add, refuse, crash, spin):
        TASKS.add(task.__name__, task)


if __name__ == "__main__":
    register()
    main()
