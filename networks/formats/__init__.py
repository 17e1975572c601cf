"""Network files of other tools, in and out. The suffix chooses the format."""

import gzip
import io
import zlib
from collections.abc import Callable
from pathlib import PurePath

import numpy as np

from networks.engine.network import Network
from networks.formats.bif import read_bif
from networks.formats.draft import Draft
from networks.formats.limits import MAX_FILE_BYTES
from workspace.errors import InputError, TooLarge

_TEXT_READERS: dict[str, Callable[[str], Draft]] = {".bif": read_bif}
READ_SUFFIXES = (*_TEXT_READERS,)
WRITE_SUFFIXES = ()


def network_suffix(filename: str) -> str:
    """The suffix that names the format: `.bif` for `Alarm.BIF.gz`."""
    return PurePath(filename.lower().removesuffix(".gz")).suffix


def read_network(data: bytes, filename: str) -> tuple[Network, list[str]]:
    """The network in a file, and warnings about what had to be assumed."""
    try:
        with np.errstate(all="ignore"):  # an overflow is refused where the numbers are checked
            draft, warnings = _read(_unzipped(data, filename), network_suffix(filename))
        draft.name = draft.name or PurePath(filename).name.partition(".")[0]
        return draft.network(), warnings + draft.warnings
    except InputError as error:
        error.file = filename
        raise


def _read(data: bytes, suffix: str) -> tuple[Draft, list[str]]:
    if suffix not in READ_SUFFIXES:
        raise InputError(f"A network file's name ends in one of {', '.join(READ_SUFFIXES)}")
    text = data.decode("utf-8-sig", errors="replace")
    if "\0" in text:
        raise InputError("This is not UTF-8 text. Save the network as a text file in UTF-8")
    lost = ["The file is not UTF-8, so some letters in names were replaced. Save it as UTF-8 to keep them"]
    return _TEXT_READERS[suffix](text), lost if "\N{REPLACEMENT CHARACTER}" in text else []


def _unzipped(data: bytes, filename: str) -> bytes:
    if filename.lower().endswith(".gz"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_FILE_BYTES + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(f"The file cannot be unzipped: {error}") from error
    if len(data) > MAX_FILE_BYTES:
        raise TooLarge(f"A network file may have at most {MAX_FILE_BYTES // 2**20} MB, unzipped")
    return data
