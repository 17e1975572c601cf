"""A prepared query: the beliefs of some variables, under the answers alone and also under each of some events."""

from collections.abc import Iterable
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from networks.engine.conflicts import refusal
from networks.engine.direct_query import DirectQuery
from networks.engine.encoding import NO_LIKELIHOODS, Lane, Likelihoods, integers
from networks.engine.estimation import Estimator
from networks.engine.events import Event
from networks.engine.kernels.arrays import Request
from networks.engine.large_plan_lock import using_plans
from networks.engine.network import Answers, Floats
from networks.engine.planner import Given, Planner
from networks.engine.plans import ReadyPlan
from networks.engine.results import Lanes
from workspace.errors import TooLarge
from workspace.interruption import checkpoint

RARE = 1e-6  # "any of these" is 1 - "none of these" unless its chance is below this, where that would cancel
ROUNDING = 1e-14


class Query:
    """Prepare it once and call it often; it is thread-safe. Variable i has the columns `starts[i]:starts[i + 1]`."""

    def __init__(
        self, planner: Planner, estimator: Estimator, variables: tuple[str, ...], events: tuple[Event, ...]
    ) -> None:
        self._planner = planner
        self._estimator = estimator
        self._encoding = planner.encoding
        self.variables = variables
        self.events = events
        # A lane can only rule states out. So for "any of several" it holds "none of them", which `_run` turns round.
        self._unions = [k for k, event in enumerate(self.events) if not event.negated and len(event.members) != 1]
        self._lanes = [self._lane(event) for event in self.events]
        targets = integers(map(self._encoding.number, self.variables))
        self._request = self._encoding.request(targets, self._lanes)
        self.starts = self._request.columns
        self._subjects = integers(self._encoding.number(name) for event in self.events for name, _ in event.members)
        self._forced = planner.optional.intersection(self._subjects.tolist())

    @cached_property
    def columns(self) -> dict[str, slice]:
        return {name: slice(*ends) for name, ends in zip(self.variables, pairwise(self.starts.tolist()), strict=True)}

    def __call__(self, answers: Answers, likelihoods: Likelihoods | None = None) -> Lanes:
        checkpoint()
        given = self.given(answers, likelihoods)
        plan = self._planner.resident_for(given)
        lanes = self._run(plan, self._request, given) if plan else self._run_in_pieces(given)
        if lanes is None:
            lanes = self._estimator.lanes(self._request, self._unions, given.codes, given.soft)
        if lanes is None or lanes.log_evidence == -np.inf:
            raise refusal(self._planner, given)
        return lanes

    def direct(self) -> DirectQuery | None:
        """A new short way to this query's results. None unless an earlier call has left a small resident plan."""
        plan = self._planner.resident_for(self.given({}, None))
        if not plan or self._unions or not DirectQuery.suits(plan, self._request):
            return None
        return DirectQuery(self._planner, plan, self._request)

    def given(self, answers: Answers, likelihoods: Likelihoods | None) -> Given:
        codes = self._encoding.codes(answers)
        if not likelihoods:
            return Given(codes, NO_LIKELIHOODS, self._subjects, self._forced)
        soft = self._encoding.log_likelihoods(likelihoods)
        weighed = list(map(self._encoding.number, likelihoods))
        forced = self._forced | self._planner.optional.intersection(weighed)
        return Given(codes, soft, np.append(self._subjects, weighed), forced)

    @using_plans()
    def exact_chances(self, given: Given) -> Floats:
        plan = self._planner.plan(given, self._request.targets)
        if not plan:
            raise TooLarge("Exact inference on these answers would pass the memory limit")
        lanes = self._run(plan, self._request, given)
        if lanes.log_evidence == -np.inf:
            raise refusal(self._planner, given)
        return lanes.chances

    @using_plans()
    def _run_in_pieces(self, given: Given) -> Lanes | None:
        """Usually there is one piece. None if some piece has no plan within the limits."""
        pieces = []
        for targets, plan in self._planner.pieces(given, self._request.targets):
            checkpoint()
            if plan is None:
                return None
            if len(targets) == len(self.variables):
                return self._run(plan, self._request, given)
            pieces.append(self._run(plan, self._encoding.request(targets, self._lanes), given))
            del plan  # so that the cache can free it before the next is built
        return pieces[0]._replace(beliefs=np.hstack([piece.beliefs for piece in pieces]))

    def _run(self, plan: ReadyPlan, request: Request, given: Given) -> Lanes:
        beliefs, chances, log_evidence = plan.run(request, given.codes, given.soft)
        lanes = Lanes(beliefs, chances[1:], log_evidence)
        for number in self._unions if log_evidence > -np.inf else ():
            chance = 1 - lanes.chances[number]
            if chance > RARE:
                joint = beliefs[0] - lanes.chances[number] * beliefs[1 + number]
                joint[joint < ROUNDING * beliefs[0]] = 0
            else:
                firsts = self._encoding.request(request.targets, self._firsts(self.events[number]))
                parts, shares, _ = plan.run(firsts, given.codes, given.soft)
                joint = shares[1:] @ parts[1:]
                chance = shares[1:].sum()
            beliefs[1 + number] = np.minimum(joint / chance, 1) if chance else beliefs[0]
            lanes.chances[number] = chance
        return lanes

    def _lane(self, event: Event) -> Lane:
        if len(event.members) == 1 and not event.negated:
            return self._unlisted(*event.members[0])
        return [code for member in event.members for code in self._listed(*member)]

    def _firsts(self, event: Event) -> list[Lane]:
        """For each member, the cases in which it is the first that holds."""
        listed = [self._listed(*member) for member in event.members]
        return [[*chain(*listed[:place]), *self._unlisted(*member)] for place, member in enumerate(event.members)]

    def _listed(self, name: str, states: Iterable[str]) -> Lane:
        return [self._encoding.code(name, state) for state in states]

    def _unlisted(self, name: str, states: Iterable[str]) -> Lane:
        every = self._listed(name, self._encoding.states[self._encoding.number(name)])
        return sorted(set(every).difference(self._listed(name, states)))
