"""What the commands that work on a model file share. Only results go to standard output."""

import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from networks.diagnostic_model import Model

PROGRESS_SECONDS = 1.0  # quicker work shows no progress


def printable(text: str) -> str:
    """Names from a file must not be able to steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


@contextmanager
def working(what: str) -> Iterator[None]:
    """On a terminal, a line that counts the seconds of long work and is wiped afterwards."""
    done, start = threading.Event(), time.monotonic()

    def tick() -> None:
        line = ""
        while not done.wait(PROGRESS_SECONDS):
            line = f"{printable(what)}... {time.monotonic() - start:.0f} s"
            click.echo(f"\r{line}", err=True, nl=False)
        if line:
            click.echo(f"\r{' ' * len(line)}\r", err=True, nl=False)

    ticker = threading.Thread(target=tick if sys.stderr.isatty() else None, daemon=True)
    ticker.start()
    try:
        yield
    finally:
        done.set()
        ticker.join()


def show_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"Warning: {printable(warning)}", err=True)


def open_model(path: Path) -> "Model":
    with working(f"Reading {path}"):
        from ascertain.files import load

        model = load(path)
    show_warnings(model.warnings)
    return model
