"""Guides learnt from real case sets. Give it a folder of NAME.train.csv and NAME.test.csv, which may be gzipped.

The column `fault` holds the cause, and `complaint`, if there is one, the free words. A test case starts with the
answers that its `volunteered` column lists, and the guide asks for the rest.
"""

import gzip
import sys
import tempfile
from pathlib import Path

import ascertain
from ascertain.records import read_cases
from benchmarks.harness import print_table
from consultation.control.learning.held_out import score


def plain_copy(path: Path, folder: str) -> Path:
    copy = Path(folder) / path.name.removesuffix(".gz")
    copy.write_bytes(gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes())
    return copy


def figures(path: Path) -> list[object]:
    with tempfile.TemporaryDirectory() as folder:
        training = plain_copy(path, folder)
        test = plain_copy(path.with_name(path.name.replace(".train.", ".test.")), folder)
        headings = training.read_text(encoding="utf-8").partition("\n")[0].split(",")
        text = "complaint" if "complaint" in headings else None
        model = ascertain.learn(training, "fault", text)
        result = score(model, read_cases(test, "fault", text, model).cases)
    name = path.name.partition(".")[0]
    return [name, result.cases, f"{result.accuracy:.1%}", f"{result.belief:.1%}", f"{result.mean_questions:.1f}"]


def main(folder: Path) -> None:
    header = ["Case set", "Test cases", "Right", "Mean belief", "Questions"]
    print_table(header, map(figures, sorted(folder.glob("*.train.csv*"))))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
