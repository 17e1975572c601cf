"""Synthetic knowledge bases of any size, shaped like real failure tables, and breakdowns drawn from them.

A plant has lines of machines, and each machine has faults. Most symptoms belong to one machine, some to a line, and
a few vague ones turn up all over the plant. All numbers are illustrative.
"""

import random
from collections import defaultdict
from itertools import count

from acquisition.knowledge.schema import (
    NO,
    YES,
    ActionData,
    CauseData,
    FixData,
    Knowledge,
    LinkData,
    ObservationData,
    Role,
)

ROOT = "plant"
VAGUE = ("vibration", "noise", "heat", "leak", "smell", "slow", "scrap", "trips", "smoke", "wear", "drift", "stalls")
SITE_CONDITIONS = ("cold_start", "humid", "poor_supply")
MACHINES_IN_A_LINE = 6
FAULTS_IN_A_MACHINE = (5, 12)


class _Builder:
    def __init__(self, seed: int) -> None:
        self.rng = random.Random(seed)
        self.causes = [CauseData(id=ROOT, name="The plant is not producing")]
        self.observations: dict[str, ObservationData] = {}
        self.links: list[LinkData] = []
        self.actions: list[ActionData] = []
        self.faults = 0

    def heading(self, id_: str, parent: str) -> None:
        self.causes.append(CauseData(id=id_, name=f"Problem in {id_.replace('_', ' ')}", parent=parent))

    def fault(self, id_: str, parent: str, rate: float) -> None:
        base = min(rate * self.rng.lognormvariate(0, 0.8), 0.05)
        name = id_.replace("_", " ").capitalize()
        self.causes.append(CauseData(id=id_, name=name, parent=parent, mark="+", base=(base,)))
        cost = self.rng.choice((5, 20, 60, 240))
        self.actions.append(ActionData(id=f"mend_{id_}", name=f"Mend {name}", cost=cost, fixes=(FixData(cause=id_),)))
        self.faults += 1

    def link(self, cause: str, item: str, strength: float, role: Role = "symptom") -> None:
        """An observation comes into being with its first link."""
        if item not in self.observations:
            base = self.rng.uniform(0.1, 0.35) if role == "background" else self.rng.uniform(0.001, 0.012)
            name = item.replace("_", " ").capitalize()
            cost = 8 if role == "test" else 1
            self.observations[item] = ObservationData(id=item, name=name, base=(base,), cost=cost)
        self.links.append(LinkData(cause=cause, item=item, role=role, strength=(strength,)))

    def knowledge(self, name: str) -> Knowledge:
        return Knowledge(
            name=name,
            causes=tuple(self.causes),
            observations=tuple(self.observations.values()),
            links=tuple(self.links),
            actions=tuple(self.actions),
        )


def plant(faults: int, seed: int = 0) -> Knowledge:
    """Exactly that many causes marked "+", under two levels of headings."""
    builder = _Builder(seed)
    for number in count():
        if builder.faults >= faults:
            break
        line = f"line{number // MACHINES_IN_A_LINE}"
        if number % MACHINES_IN_A_LINE == 0:
            builder.heading(line, ROOT)
            builder.link(line, f"{line}_output_low", builder.rng.uniform(0.55, 0.85))
        size = min(builder.rng.randint(*FAULTS_IN_A_MACHINE), faults - builder.faults)
        _add_machine(builder, line, f"{line}_machine{number % MACHINES_IN_A_LINE}", size, min(0.25 / faults, 0.001))
    return builder.knowledge(f"Plant of {faults} faults")


def _add_machine(builder: _Builder, line: str, machine: str, size: int, rate: float) -> None:
    rng = builder.rng
    builder.heading(machine, line)
    builder.link(machine, f"{machine}_alarm", rng.uniform(0.55, 0.85))
    for number in range(size):
        fault = f"{machine}_fault{number}"
        builder.fault(fault, machine, rate)
        for reading in rng.sample(range(size // 2 + 2), rng.randint(1, 2)):
            builder.link(fault, f"{machine}_reading{reading}", rng.uniform(0.65, 0.97))
        if rng.random() < 0.45:
            builder.link(fault, f"{line}_gauge{rng.randrange(4)}", rng.uniform(0.45, 0.9))
        if rng.random() < 0.85:
            builder.link(fault, rng.choice(VAGUE), rng.uniform(0.35, 0.9))
        if rng.random() < 0.25:
            builder.link(fault, f"{fault}_inspection", rng.uniform(0.92, 0.99), "test")
        if rng.random() < 0.15:
            condition = rng.choice((*SITE_CONDITIONS, f"{line}_overdue", f"{line}_overloaded"))
            builder.link(fault, condition, rate * rng.uniform(2, 8), "background")


def flat_table(faults: int, symptoms: int, seed: int = 0) -> Knowledge:
    """Like a real FMEA: all faults under one heading, with one to three symptoms each, some of them very common."""
    builder = _Builder(seed)
    rng = builder.rng
    commonness = [1 / (rank + 5) for rank in range(symptoms)]
    for number in range(faults):
        fault = f"fault{number}"
        builder.fault(fault, ROOT, min(0.25 / faults, 0.001))
        for symptom in sorted(set(rng.choices(range(symptoms), commonness, k=rng.choice((1, 1, 2, 3))))):
            builder.link(fault, f"symptom{symptom}", rng.uniform(0.6, 0.95))
    return builder.knowledge(f"Table of {faults} faults")


def breakdown(knowledge: Knowledge, rng: random.Random) -> tuple[dict[str, str], str]:
    """The state of every cause and observation when a fault has shown itself, and one symptom that it produced.

    One fault is picked by its base rate and made present; any other may be present too, by chance.
    """
    entries = {entry.id: entry for entry in (*knowledge.causes, *knowledge.observations)}
    bases = {id_: entry.base[0] if entry.base else 0.0 for id_, entry in entries.items()}
    arcs: defaultdict[str, list[tuple[str, float, str]]] = defaultdict(list)
    for cause in knowledge.causes:
        arcs[cause.id] += [(cause.parent, 1.0, "heading")] if cause.parent else []
    for link in knowledge.links:
        source, target = (link.item, link.cause) if link.role == "background" else (link.cause, link.item)
        arcs[source].append((target, link.strength[0] if link.strength else 0.0, link.role))
    faults = [cause.id for cause in knowledge.causes if cause.mark == "+"]
    while True:
        chosen = rng.choices(faults, [bases[fault] for fault in faults])[0]
        present = [id_ for id_, base in bases.items() if id_ == chosen or rng.random() < base]
        shown = []
        for source in present:  # grows as effects spread
            for target, strength, role in arcs[source]:
                if rng.random() < strength:
                    shown += [target] if role == "symptom" else []
                    present += [] if target in present else [target]
        if shown:
            return dict.fromkeys(entries, NO) | dict.fromkeys(present, YES), rng.choice(shown)
