"""Made-up work orders for a pump."""

import csv
import io
import random

HEADINGS = ["Job no", "Opened", "Model", "Fault reported", "Error code", "Work done", "Labour (h)"]
# By cause: its repair, what customers say, and the code that it usually gives.
FAULTS = {
    "worn seal": ("fit new seal", ["water on the floor", "puddle under the pump", "dripping at the shaft"], "none"),
    "seized bearing": ("change bearing", ["loud grinding noise", "screeches when it starts", "very noisy"], "none"),
    "blown fuse": ("swap fuse", ["dead, no lights", "will not start at all", "no power"], "F1"),
    "blocked filter": ("rinse filter", ["weak flow", "hardly any pressure", "slow to fill the tank"], "F2"),
}
FORMS = ["Found {0}, {1}", "{0} - {1}", "Diagnosed {0}; {1}."]


def work_order_file(count, seed=0):
    rng = random.Random(seed)
    written = io.StringIO()
    writer = csv.writer(written)
    writer.writerow(HEADINGS)
    for number in range(count):
        fault = rng.choices(list(FAULTS), [4, 3, 2, 1])[0]
        repair, complaints, code = FAULTS[fault]
        done = "No fault found" if number % 20 == 19 else rng.choice(FORMS).format(fault, repair)
        shown = code if rng.random() < 0.9 else "none"
        hours = 3 if fault == "seized bearing" else 1
        writer.writerow([number, "2026-03-01", rng.choice("AB"), rng.choice(complaints), shown, done, hours])
    return written.getvalue().encode()
