"""Ranking every question on public networks, beside pyAgrum's faster engine and pgmpy.

    python -m benchmarks.ranking [NETWORK ...]

The questions are the childless variables. Each case answers some of them, drawn from the network itself, and no case
is run twice. All three tools compute the same linear utilities, and the run fails if they differ.
"""

import statistics
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import pyagrum

from ascertain import Guide, Model
from benchmarks.harness import duration, print_table, public_network, unpacked
from networks.engine.graph import children_of, parents_of
from networks.engine.inference import warm_up

NETWORKS = ("alarm", "hepar2", "win95pts", "hailfinder", "insurance", "pathfinder", "andes", "pigs", "munin2")
CASES = 5
PGMPY_SECONDS = 2  # for its one case

Utilities = dict[str, float]
Hypothesis = tuple[str, str]


def pyagrum_utilities(engine: Any, hypothesis: Hypothesis, questions: list[str], answers: dict[str, str]) -> Utilities:
    """By two propagations, as we do it."""
    variable, state = hypothesis

    def posteriors() -> dict[str, Any]:
        return {name: engine.posterior(name).toarray() for name in questions if name not in answers}

    engine.setEvidence(answers)
    plain = posteriors()
    belief = engine.posterior(variable)[{variable: state}]
    engine.addEvidence(variable, state)
    return {name: belief * np.abs(supposed - plain[name]).sum() for name, supposed in posteriors().items()}


def pgmpy_time(model: Model, hypothesis: Hypothesis, answers: dict[str, str], expected: Utilities) -> str:
    """One elimination for each question, jointly with the hypothesis."""
    from pgmpy.inference import VariableElimination

    (variable, state) = hypothesis
    elimination = VariableElimination(model.to_pgmpy())
    start = time.perf_counter()
    for question, utility in expected.items():
        factor = elimination.query([variable, question], answers, show_progress=False)
        joint = factor.values if factor.variables[0] == variable else factor.values.T
        together = joint[factor.state_names[variable].index(state)]
        assert abs(np.abs(together - together.sum() * joint.sum(axis=0)).sum() - utility) < 1e-5
        if time.perf_counter() - start > PGMPY_SECONDS:
            return f"over {PGMPY_SECONDS} s"
    return duration(time.perf_counter() - start)


def compare(name: str) -> tuple[list[object], float]:
    network = public_network(name)
    model = Model.from_network(network)
    children = children_of(parents_of(network))
    questions = [variable for variable, below in children.items() if not below]
    root = max((v for v in network.variables.values() if not v.parents), key=lambda v: len(children[v.id]))
    hypothesis = (root.id, root.states[model.engine.beliefs({}, [root.id]).flat.argmax()])
    rng = np.random.default_rng(0)
    guide = Guide(model, hypothesis=hypothesis, observables=questions, utility="linear")
    with unpacked(name) as path:
        theirs = pyagrum.loadBN(str(path))
    rankers: list[Callable[[dict[str, str]], Any]] = [guide.rank]
    for kind in (pyagrum.LazyPropagation, pyagrum.ShaferShenoyInference):
        rankers.append(partial(pyagrum_utilities, kind(theirs), hypothesis, questions))
    times: list[list[float]] = [[] for _ in rankers]
    for _ in range(1 + CASES):
        asked = rng.choice(questions, min(8, len(questions) // 3), replace=False).tolist()
        answers = model.engine.sample(dict([hypothesis]), 1, rng, asked).case(0)
        results = []
        for ranker, taken in zip(rankers, times, strict=True):
            start = time.perf_counter()
            results.append(ranker(answers))
            taken.append(time.perf_counter() - start)
        ours = dict(results[0])
        assert all(abs(ours.get(question, 0) - utility) < 1e-5 for question, utility in results[1].items())
    our_time, *their_times = (statistics.median(taken[1:]) for taken in times)  # the first case warms each tool up
    ratio = min(their_times) / our_time
    pgmpy = pgmpy_time(model, hypothesis, answers, results[1])
    sizes = [len(network.variables), len(questions)]
    return [name, *sizes, duration(our_time), duration(min(their_times)), f"{ratio:.0f}x", pgmpy], ratio


def rows(names: list[str]) -> Iterator[list[object]]:
    ratios = []
    for row, ratio in map(compare, names):
        ratios.append(ratio)
        yield row
    yield ["Geometric mean", "", "", "", "", f"{statistics.geometric_mean(ratios):.0f}x", ""]


if __name__ == "__main__":
    warnings.simplefilter("ignore", FutureWarning)  # pgmpy warns about its own imports
    warm_up()
    header = ["Network", "Variables", "Questions", "Ascertain", "pyAgrum", "Speed-up", "pgmpy"]
    print_table(header, rows(sys.argv[1:] or list(NETWORKS)))
