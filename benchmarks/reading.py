"""Reading network files, beside pgmpy's readers on the same text."""

import gzip
import warnings

from pgmpy import readwrite

from benchmarks.harness import median_seconds, print_table, public_network, public_path
from networks.formats import read_network, write_network

PGMPY_READERS = {".bif": readwrite.BIFReader, ".net": readwrite.NETReader, ".xdsl": readwrite.XDSLReader}
FILES = [
    ("alarm", ".bif"),
    ("hepar2", ".bif"),
    ("pathfinder", ".bif"),
    ("munin2", ".bif"),
    ("alarm", ".net"),
    ("pathfinder", ".xdsl"),
]


def row(name: str, suffix: str) -> list[str]:
    """BIF is the file as pgmpy ships it; the others are our exports of it."""
    if suffix == ".bif":
        data = gzip.decompress(public_path(name).read_bytes())
    else:
        data, _ = write_network(public_network(name), suffix)
    ours = median_seconds(lambda: read_network(data, name + suffix), 5)
    theirs = median_seconds(lambda: PGMPY_READERS[suffix](string=data.decode()).get_model(), 1)
    return [
        name + suffix,
        f"{len(data) / 1e3:,.0f}",
        f"{ours * 1e3:,.1f}",
        f"{theirs * 1e3:,.0f}",
        f"{theirs / ours:.1f}x",
    ]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    print_table(["File", "kB", "Ascertain (ms)", "pgmpy (ms)", "Ratio"], [row(*file) for file in FILES])
