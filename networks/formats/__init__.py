"""Network files of other tools, in and out. The suffix chooses the format."""

import codecs
import gzip
import io
import zlib
from collections.abc import Callable
from pathlib import PurePath

import numpy as np

from networks.engine.network import Network
from networks.formats.bif import read_bif
from networks.formats.bif_writer import write_bif
from networks.formats.hugin import read_hugin
from networks.formats.hugin_writer import write_hugin
from networks.formats.limits import MAX_FILE_BYTES
from networks.formats.netica import read_netica
from networks.formats.parsed_network import ParsedNetwork
from networks.formats.recall import recall_warnings
from networks.formats.uai import read_uai
from networks.formats.xdsl import read_xdsl
from networks.formats.xdsl_writer import write_xdsl
from networks.formats.xml_tree import read_xml
from networks.formats.xmlbif import read_xmlbif
from workspace.encodings import decode_text
from workspace.errors import InputError, TooLarge

_TEXT_READERS: dict[str, Callable[[str], ParsedNetwork]] = {
    ".bif": read_bif,
    ".net": read_hugin,
    ".oobn": read_hugin,
    ".hugin": read_hugin,
    ".dne": read_netica,
    ".dnet": read_netica,
    ".uai": read_uai,
}
_XML_SUFFIXES = (".xdsl", ".xml", ".xmlbif", ".bifxml")
_XML_READERS = {"bif": read_xmlbif, "smile": read_xdsl}  # by root element
_BINARY = {
    ".neta": "This is Netica's binary format. Save the network in Netica as .dne",
    ".hkb": "This is HUGIN's binary format. Save the network in HUGIN as .net",
}
_NO_NAME = ("", "unknown", "unnamed", "anonymousbn")  # what tools write for a network without one
_WRITERS = {".net": write_hugin, ".xdsl": write_xdsl, ".bif": write_bif}

READ_SUFFIXES = (*_TEXT_READERS, *_XML_SUFFIXES)
WRITE_SUFFIXES = tuple(_WRITERS)


def network_suffix(filename: str) -> str:
    """The suffix that names the format: `.bif` for `Alarm.BIF.gz`."""
    return PurePath(filename.lower().removesuffix(".gz")).suffix


def read_network(data: bytes, filename: str, encoding: str | None = None) -> tuple[Network, list[str]]:
    """The network in a file, and warnings about what had to be assumed."""
    try:
        with np.errstate(all="ignore"):  # an overflow is refused where the numbers are checked
            parsed, warnings = _read(_unzipped(data, filename), network_suffix(filename), encoding)
        if parsed.name.lower() in _NO_NAME:
            parsed.name = PurePath(filename).name.partition(".")[0]
        network = parsed.network()
        return network, warnings + parsed.warnings + ([] if parsed.decisions_recall else recall_warnings(network))
    except InputError as error:
        error.file = filename
        raise


def write_network(network: Network, suffix: str) -> tuple[bytes, list[str]]:
    """The network as a file of that suffix, and warnings about what the format cannot hold."""
    if suffix.lower() not in _WRITERS:
        raise InputError(f"A network can be saved as {', '.join(WRITE_SUFFIXES)}, but not as {suffix!r}")
    text, warnings = _WRITERS[suffix.lower()](network)
    return text.encode(), warnings


def check_suffix(suffix: str, known: tuple[str, ...] = READ_SUFFIXES) -> None:
    if suffix not in known:
        raise InputError(_BINARY.get(suffix, f"The file's name should end in one of {', '.join(known)}"))


def _read(data: bytes, suffix: str, encoding: str | None) -> tuple[ParsedNetwork, list[str]]:
    check_suffix(suffix)
    if not data.strip():
        raise InputError("The file is empty")
    # Weka and others save XMLBIF as .bif.
    if suffix in _XML_SUFFIXES or data.removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"<"):
        root = read_xml(data)
        if root.tag not in _XML_READERS:
            raise InputError(f"This XML is neither XMLBIF nor XDSL: it starts with <{root.tag}>", place=root.place)
        return _XML_READERS[root.tag](root), []
    if encoding:
        data = decode_text(data, encoding).encode()
    text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", errors="replace").read()
    if "\0" in text:
        raise InputError("This is not UTF-8 text. Choose its encoding, or save the network as a text file in UTF-8")
    lost = ["The file is not UTF-8, so some letters in names were replaced. Choose its encoding to keep them"]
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
