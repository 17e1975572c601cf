import time

from workspace.errors import InputError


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
