"""Made-up records. Their numbers are illustrative."""

import csv

import numpy as np

WORDINGS = {
    "seal": ["water on the floor", "dripping underneath", "wet patch by the pump", "leaks overnight"],
    "bearing": ["loud grinding noise", "rumbles when running", "squealing and noisy", "grinds at start"],
    "fuse": ["will not start", "dead, no lights", "nothing happens at all", "no power since Monday"],
}


def written(path, rows, **options):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]), **options)
        writer.writeheader()
        writer.writerows(rows)
    return path


def pump_records(count, seed=0):
    """A seal drips and runs cool, a bearing runs hot, and a fuse leaves the lamp off."""
    rng = np.random.default_rng(seed)
    return [
        {
            "fault": fault,
            "drip": "yes" if rng.random() < (0.9 if fault == "seal" else 0.05) else "no",
            "Lamp colour": "Off" if fault == "fuse" else rng.choice(["Green", "Amber, flashing"], p=[0.8, 0.2]),
            "Casing (°C)": round(rng.normal(80 if fault == "bearing" else 40, 8), 1),
        }
        for fault in rng.choice(list(WORDINGS), count, p=[0.5, 0.3, 0.2])
    ]


def complaint_records(count, seed=0):
    """One in five is worded as another fault would be."""
    rng = np.random.default_rng(seed)
    rows = []
    for fault in rng.choice(list(WORDINGS), count):
        worded_as = fault if rng.random() < 0.7 else rng.choice(list(WORDINGS))
        rows.append({"fault": fault, "complaint": rng.choice(WORDINGS[worded_as])})
    return rows
