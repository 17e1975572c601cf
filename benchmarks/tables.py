"""Importing an FMEA of 500 and of 5,000 rows, beside openpyxl merely reading the same workbook."""

import csv
import io
import random
from collections.abc import Callable, Iterator
from functools import partial

from fpdf import FPDF
from openpyxl import Workbook, load_workbook

from acquisition.knowledge.tables import read_table
from acquisition.knowledge.tables.grid_files import parsed_files
from acquisition.knowledge.tables.reader import interpret, open_table
from acquisition.knowledge.tables.writer import write_table
from benchmarks.harness import duration, print_table, seconds

SIZES = (500, 5_000)
HEADINGS = ["System", "Component", "Failure mode", "Effects", "Severity", "Cause", "Occurrence", "Recommended action"]


def fmea(size: int) -> list[list[object]]:
    """Five rows for each component, blank "as above" cells, and effects that are shared and listed with commas."""
    rng = random.Random(size)
    rows: list[list[object]] = []
    for row in range(size):
        part = row // 5
        mode = row % 5 // 2
        effects = f"Alarm {rng.randrange(size // 4)} sounds" + rng.choice(["", ", loss of power", ", vibration"])
        failure = [f"Failure {mode}", effects, rng.randint(1, 10)] if row % 5 % 2 == 0 else [""] * 3
        headings = [f"System {row // 100}" * (row % 100 == 0), f"Component {part}" * (row % 5 == 0)]
        advice = rng.choice([f"Replace seal {row % 7}", "Inspect every 500 hours", "None"])
        rows.append([*headings, *failure, f"Worn seal {row}", rng.randint(1, 10), advice])
    return [list(HEADINGS), *rows]


def files(size: int) -> tuple[bytes, bytes]:
    rows = fmea(size)
    workbook = Workbook()
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    for row in rows:
        workbook.active.append(row)
    file = io.BytesIO()
    workbook.save(file)
    return text.getvalue().encode(), file.getvalue()


def manual(size: int) -> bytes:
    """A PDF in which a table of a tenth as many rows follows pages of prose: 330 pages for 5,000."""
    pdf = FPDF()
    pdf.set_margin(25)
    pdf.set_font("Helvetica", size=10)
    for _ in range(size * 3 // 50):
        pdf.add_page()
        for _ in range(40):
            pdf.cell(text="Mount the unit level, and leave room for the service door. " * 2, new_x="LEFT", new_y="NEXT")
    pdf.add_page()
    problems = [[f"Station {row // 5} stops", f"Worn seal {row}", f"Replace seal {row}"] for row in range(size // 10)]
    with pdf.table([["Problem", "Cause", "Remedy"], *problems]):
        pass
    return bytes(pdf.output())


def read_afresh(data: bytes, filename: str) -> None:
    parsed_files.drop_where(lambda _: True)
    read_table(data, filename)


def timings(size: int) -> dict[str, float]:
    text, workbook = files(size)
    knowledge = read_table(text, "plant.csv")
    exported = write_table(knowledge, ".csv")[0]
    steps: dict[str, Callable[[], object]] = {
        "CSV to knowledge": partial(read_table, text, "plant.csv"),
        "XLSX to knowledge": partial(read_afresh, workbook, "plant.xlsx"),
        "PDF manual to knowledge": partial(read_afresh, manual(size), "plant.pdf"),
        "openpyxl: XLSX to cells": lambda: list(load_workbook(io.BytesIO(workbook), read_only=True).active.values),
        "Merge the same CSV by name": lambda: interpret(open_table(text, "plant.csv"), present=knowledge),
        "Export as XLSX": partial(write_table, knowledge, ".xlsx"),
        "Merge an exported CSV": lambda: interpret(open_table(exported, "plant.csv"), present=knowledge),
    }
    return {name: min(seconds(step) for _ in range(3 if size == SIZES[0] else 1)) for name, step in steps.items()}


def rows() -> Iterator[list[str]]:
    small, large = map(timings, SIZES)
    for name in small:
        yield [name, duration(small[name]), duration(large[name]), f"{large[name] / small[name]:.1f}x"]


if __name__ == "__main__":
    print_table(["Step", *(f"{size:,} rows" for size in SIZES), "Growth"], rows())
