"""Models from and to files on disk."""

import os
import warnings
from pathlib import Path
from typing import Any
from uuid import uuid4

from networks.diagnostic_model import Model
from networks.formats.limits import MAX_FILE_BYTES
from networks.model_files import read_model, write_model
from workspace.errors import InputError, TooLarge


def load(path: str | os.PathLike[str], *, separator: str | None = None, encoding: str | None = None) -> Model:
    """Read a network file, a knowledge file or a table, by its suffix. What was assumed is in its `warnings`.

    `encoding` is that of a table or network in text, if not UTF-8. `separator` is that of a CSV file.
    """
    return read_model(read_bytes(path, MAX_FILE_BYTES), str(path), separator=separator, encoding=encoding)


def read_bytes(path: str | os.PathLike[str], most: int) -> bytes:
    try:
        with Path(path).open("rb") as file:
            data = file.read(most + 1)
    except OSError as error:
        raise InputError(f"Cannot be read: {error.strerror}", file=str(path)) from error
    if len(data) > most:
        raise TooLarge(f"A file may have at most {most // 2**20} MB", file=str(path))
    return data


def save(model: Model, path: str | os.PathLike[str], *, for_diagnosis: bool = False) -> None:
    """Write the model in the format of the suffix; `.json` is the knowledge file, `.xlsx` and `.csv` its table.

    What the format cannot hold is said in a `UserWarning`. A failure leaves an existing file as it was.
    `for_diagnosis` writes an `.xdsl` of chance nodes only, as GeNIe's diagnosis needs.
    """
    for message in write_file(model, Path(path), for_diagnosis=for_diagnosis):
        warnings.warn(f"{path}: {message}", stacklevel=2)


def write_file(model: Model, path: Path, *, for_diagnosis: bool = False) -> list[str]:
    """`save`, with the warnings returned."""
    try:
        data, messages = write_model(model, path.suffix, for_diagnosis=for_diagnosis)
        _replace(path.resolve(), data)
    except InputError as error:
        error.file = str(path)
        raise
    except OSError as error:
        raise InputError(f"Cannot be written: {error.strerror}", file=str(path)) from error
    return messages


def from_pgmpy(bn: Any) -> Model:
    """The model of a pgmpy `DiscreteBayesianNetwork`. Names of variables and states become strings."""
    from networks.formats.pgmpy_exchange import from_pgmpy as network_from_pgmpy

    network, messages = network_from_pgmpy(bn)
    return Model.from_network(network, warnings=messages)


def _replace(path: Path, data: bytes) -> None:
    partial = path.with_name(f".{uuid4().hex}.partial")
    try:
        partial.write_bytes(data)
        if path.exists():
            partial.chmod(path.stat().st_mode)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
