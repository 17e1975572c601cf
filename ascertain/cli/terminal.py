"""What the commands that work on a model file share. Only results go to standard output."""

import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

if TYPE_CHECKING:
    from networks.diagnostic_model import Model

PROGRESS_STEPS = 1000
PROGRESS_SECONDS = 1.0  # quicker work shows no progress
_READING = "ascertain.reading"

CommandFunction = TypeVar("CommandFunction", bound=Callable[..., Any])


def printable(text: str) -> str:
    """Names from a file must not be able to steer the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


@contextmanager
def working(what: str) -> Iterator[None]:
    """On a terminal, a line that counts the seconds of long work and is wiped afterwards."""
    done = threading.Event()
    start = time.monotonic()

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


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float], bool]]:
    """A monitor that draws a bar on a terminal, and never cancels."""
    with click.progressbar(length=PROGRESS_STEPS, label=label, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:

        def monitor(fraction: float) -> bool:
            bar.update(int(fraction * PROGRESS_STEPS) - bar.pos)
            return False

        yield monitor
        monitor(1)


def show_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        click.echo(f"Warning: {printable(warning)}", err=True)


def _keep_for_reading(context: click.Context, option: click.Parameter, value: str | None) -> None:
    context.meta.setdefault(_READING, {})[option.name] = "\t" if value == "tab" else value


def reading_options(command: CommandFunction) -> CommandFunction:
    """Adds the options that `load_model` follows."""
    helps = {
        "--separator": "Of a CSV file: one character, or tab.  [default: found from the headings]",
        "--encoding": "Of a table or network in text, such as cp1252.  [default: utf-8]",
    }
    for name, text in helps.items():
        command = click.option(name, help=text, expose_value=False, callback=_keep_for_reading)(command)
    return command


def load_model(path: Path) -> "Model":
    from ascertain.files import load

    return load(path, **click.get_current_context().meta.get(_READING, {}))


def open_model(path: Path) -> "Model":
    with working(f"Reading {path}"):
        model = load_model(path)
    show_warnings(model.warnings)
    return model
