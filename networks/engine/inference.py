"""The entry to the probabilistic layer. It answers probability queries, and decides nothing."""

import math
from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from networks.engine.conflicts import refusal
from networks.engine.encoding import NO_LIKELIHOODS, Encoding, Likelihoods, integers
from networks.engine.estimation import Estimator
from networks.engine.events import Event, EventLike, as_event
from networks.engine.large_plan_lock import using_plans
from networks.engine.limits import MAX_SAMPLE_CELLS
from networks.engine.network import Answers, Floats, Gate, Network, Table, Variable
from networks.engine.planner import Given, Planner
from networks.engine.plans import ENTRY_BYTES
from networks.engine.query import Query
from networks.engine.results import Beliefs, Cost, Samples
from networks.engine.validation import validate_network
from workspace.caches import ByteCache
from workspace.errors import InputError, TooLarge

__all__ = ["Beliefs", "Cost", "Engine", "Event", "Query", "Samples", "warm_up"]

PREPARED_QUERIES = 16  # an engine keeps room for this many queries of all its variables, or more smaller ones
QUERY_BYTES = 2000
BYTES_A_NAME = 200  # for each variable that a query or one of its events names


def _query_bytes(query: Query) -> int:
    return QUERY_BYTES + BYTES_A_NAME * (len(query.variables) + sum(len(event.members) for event in query.events))


class Engine:
    """Inference on one network, safe to share between threads.

    A None among the answers is ignored. `likelihoods` is soft evidence: a weight for each state of a variable.
    Decisions are taken at random unless they are answered. Past the memory limit, results are sampled and say so.
    """

    def __init__(self, network: Network) -> None:
        validate_network(network)
        self.network = network
        self._encoding = Encoding(network)
        self._planner = Planner(self._encoding)
        self._estimator = Estimator(self._encoding)
        room = PREPARED_QUERIES * (QUERY_BYTES + BYTES_A_NAME * len(network.variables))
        self._prepared = ByteCache(room, _query_bytes)

    def query(self, variables: Iterable[str], events: Iterable[EventLike] = ()) -> Query:
        key = (tuple(variables), tuple(map(as_event, events)))
        return self._prepared.fetch(key, lambda: Query(self._planner, self._estimator, *key))

    def beliefs(
        self, answers: Answers, variables: Iterable[str] | None = None, *, likelihoods: Likelihoods | None = None
    ) -> Beliefs:
        query = self.query(self.network.variables if variables is None else variables)
        return Beliefs(query.columns, query(answers, likelihoods))

    @using_plans()
    def sample(
        self,
        answers: Answers,
        count: int,
        rng: np.random.Generator,
        variables: Iterable[str] | None = None,
        *,
        likelihoods: Likelihoods | None = None,
    ) -> Samples:
        """Cases drawn from the posterior; with no answers, from the prior."""
        query = self.query(self.network.variables if variables is None else variables)
        encoding = self._encoding
        if not 0 <= count * max(len(query.variables), 1) <= MAX_SAMPLE_CELLS:
            raise TooLarge(f"The number of cases times the number of variables must be from 0 to {MAX_SAMPLE_CELLS:,}")
        given = query.given(answers, likelihoods)
        targets = integers(map(encoding.number, query.variables))
        plan = self._planner.plan(given, targets)
        if plan:
            cases = plan.cases(targets, encoding.answered(given.codes), given.codes, given.soft, count, rng)
        else:
            cases = self._estimator.cases(targets, given.codes, given.soft, count, rng)
        if cases is None:
            raise refusal(self._planner, given)
        return Samples(query.variables, tuple(encoding.states[target] for target in targets), cases, plan is not None)

    def chances_after(
        self,
        event: EventLike,
        answers: Answers,
        variables: Sequence[str],
        states: ArrayLike,
        *,
        likelihoods: Likelihoods | None = None,
    ) -> Floats:
        """The event's exact chance after each row of `states` is added to the answers, as positions of states."""
        encoding = self._encoding
        rows = np.asarray(states, np.int64)
        numbers = integers(map(encoding.number, variables))
        if rows.shape[1:] != numbers.shape or not ((rows >= 0) & (rows < encoding.sizes[numbers])).all():
            raise InputError("Each row needs the position of one state of each variable")
        replaced = set(variables)
        if len(replaced) < len(variables):
            raise InputError("A variable is listed twice")
        query = self.query((), [event])
        given = query.given({name: state for name, state in answers.items() if name not in replaced}, likelihoods)
        completions = [tuple(row) for row in (rows + encoding.factors.starts[numbers]).tolist()]
        chances = {row: query.exact_chances(given._replace(codes=[*given.codes, *row]))[0] for row in set(completions)}
        return np.array([chances[row] for row in completions])

    @using_plans()
    def cost(self, answers: Answers | None = None) -> Cost:
        """The size of the plans that give every belief under these answers."""
        given = Given(self._encoding.codes(answers or {}))
        everything = integers(map(self._encoding.number, self.network.variables))
        entries = 0
        widest = 1.0
        most_bytes = 0
        for _, plan in self._planner.pieces(given, everything):
            if plan is None:
                unfit = self._planner.choose(given, everything)[1]
                return Cost(unfit.work, math.log2(unfit.widest), ENTRY_BYTES * unfit.work, exact=False)
            entries = entries + plan.work
            widest = max(widest, plan.widest)
            most_bytes = max(most_bytes, plan.nbytes)
        return Cost(entries, math.log2(widest), most_bytes, exact=True)


def warm_up() -> None:
    """Compile every kernel, or load it from Numba's cache, so that no consultation has to wait for that."""
    states = ("no", "yes")
    coin = Table(np.array([0.5, 0.5]))
    either = Variable("c", states, ("a", "b"), Gate(np.array([0.9, 0.1]), (np.eye(2), np.eye(2))))
    engine = Engine(Network("", {name: Variable(name, states, (), coin) for name in "ab"} | {"c": either}))
    encoding = Encoding(engine.network)
    answers = {"c": "yes"}
    rng = np.random.default_rng(0)
    engine.beliefs(answers)
    engine.sample(answers, 1, rng)
    Estimator(encoding).cases(integers([0]), encoding.codes(answers), NO_LIKELIHOODS, 1, rng)
