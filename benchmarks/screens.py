"""The screens of a service call on the chiller example, against the same knowledge as plain yes/no questions.

The plain guide has no groups, and asks for each abnormal state of a reading by itself. It keeps the conditions, the
set-ups and all numbers. It goes through a context's states in order until one is right, and never asks for the last.
Both guides meet the same breakdowns, and are followed until the problem is gone or they escalate.
"""

import statistics
from dataclasses import replace
from importlib.resources import files

import numpy as np

import ascertain
from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.schema import NO, YES, Knowledge, ObservationData
from benchmarks.harness import print_table
from consultation.control.guide import Guide
from consultation.control.simulated_cases import Breakdown, draw_breakdowns
from consultation.control.simulated_consultations import SimulatedUser, SimulatedVisit
from networks.diagnostic_model import Model


def as_yes_or_no(analysis: Analysis) -> Knowledge:
    """Expects that each link to a reading says what it `shows`, and that no condition names a reading."""
    observations = []
    for each in analysis.knowledge.observations:
        if each.id not in analysis.readings:
            observations.append(each.model_copy(update={"group": ""}))
            continue
        assert each.base
        for state, base in zip(each.states[1:], each.base, strict=True):
            shared = {"cost": each.cost, "needs": each.needs, "only_when": each.only_when}
            observations.append(ObservationData(id=f"{each.id}_{state}", name=each.name, base=(base,), **shared))
    links = [
        link.model_copy(update={"item": f"{link.item}_{link.shows}", "shows": None})
        if link.item in analysis.readings
        else link
        for link in analysis.knowledge.links
    ]
    return analysis.knowledge.model_copy(update={"observations": tuple(observations), "links": tuple(links)})


def _with_plain_answers(case: Breakdown, analysis: Analysis) -> Breakdown:
    states = dict(case.states)
    for id_, reading in analysis.readings.items():
        states |= {f"{id_}_{state}": YES if case.states[id_] == state else NO for state in reading.states[1:]}
    return replace(case, states=states)


def _with_plain_contexts(visit: SimulatedVisit, analysis: Analysis) -> SimulatedVisit:
    """The one screen of contexts becomes the yes/no questions that find their states."""
    questions = 0
    for id_ in analysis.contexts:
        states = analysis.states[id_]
        questions += min(states.index(visit.case.states[id_]) + 1, len(states) - 1)
    return replace(visit, screens=visit.screens - 1 + questions)


def compare(count: int, seed: int = 0) -> tuple[list[SimulatedVisit], list[SimulatedVisit]]:
    """The visits with the example as it is, and with yes/no questions."""
    model = ascertain.load(str(files("ascertain") / "examples" / "chiller.json"))
    analysis = model.analysis
    assert analysis
    guide = Guide(model)
    plain_guide = Guide(Model.from_knowledge(as_yes_or_no(analysis)))
    cases = list(draw_breakdowns(guide, count, np.random.default_rng(seed)))
    user = SimulatedUser(guide, guide, 0, lambda: None)
    plain_user = SimulatedUser(plain_guide, plain_guide, 0, lambda: None)
    plain_visits = (plain_user.visit(_with_plain_answers(case, analysis)) for case in cases)
    return list(map(user.visit, cases)), [_with_plain_contexts(visit, analysis) for visit in plain_visits]


def _row(name: str, visits: list[SimulatedVisit]) -> list[object]:
    screens = [visit.screens for visit in visits]
    fixed = statistics.fmean(visit.fixed for visit in visits)
    minutes = statistics.fmean(visit.cost for visit in visits)
    spread = [f"{statistics.median(screens):g}", f"{statistics.fmean(screens):.1f}", f"{np.quantile(screens, 0.9):.0f}"]
    return [name, *spread, f"{fixed:.1%}", f"{minutes:.0f}"]


def main() -> None:
    grouped, plain = compare(500)
    header = ["500 calls", "Screens, median", "Mean", "Nine in ten within", "Fixed", "Minutes with repairs"]
    print_table(header, [_row("Tick lists and panels", grouped), _row("Yes/no questions", plain)])


if __name__ == "__main__":
    main()
