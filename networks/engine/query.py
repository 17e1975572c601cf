"""A prepared query: the beliefs of some variables, under the answers alone and also under each of some events."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from networks.engine.encoding import NO_LIKELIHOODS, Encoding, Likelihoods, integers, running_total
from networks.engine.estimation import Estimator
from networks.engine.events import Event, EventLike, as_event
from networks.engine.kernels.arrays import Ints, Request
from networks.engine.limits import LANE_BYTES, MAX_PLAN_PIECES
from networks.engine.network import Answers, Floats
from networks.engine.planner import Planner
from networks.engine.plans import ReadyPlan
from networks.engine.results import Lanes
from workspace.errors import ImpossibleEvidence, InputError, TooLarge

RARE = 1e-6  # "any of these" is 1 - "none of these" unless its chance is below this, where that would cancel
ROUNDING = 1e-14

Lane = list[int]  # the codes that it rules out


def make_request(encoding: Encoding, targets: Ints, lanes: Sequence[Lane] = ()) -> Request:
    first_excluded = running_total([0, *map(len, lanes)])
    return Request(targets, running_total(encoding.sizes[targets]), first_excluded, integers(chain(*lanes)))


class Query:
    """Prepare it once and call it often; it is thread-safe. Variable i has the columns `starts[i]:starts[i + 1]`."""

    def __init__(
        self, planner: Planner, estimator: Estimator, variables: Iterable[str], events: Iterable[EventLike] = ()
    ) -> None:
        self._planner, self._estimator, self._encoding = planner, estimator, planner.encoding
        self.variables, self.events = tuple(variables), tuple(map(as_event, events))
        # The kernels take events that rule states out. "Any of several" is not one, but its opposite is.
        self._unions = [k for k, event in enumerate(self.events) if not event.negated and len(event.members) != 1]
        self._lanes = [self._lane(event) for event in self.events]
        targets = integers(map(self._encoding.number, self.variables))
        self._request = make_request(self._encoding, targets, self._lanes)
        self.starts = self._request.columns
        self._subjects = [self._encoding.number(name) for event in self.events for name, _ in event.members]
        self._forced = planner.optional.intersection(self._subjects)
        self._needed = np.concatenate([targets, integers(self._subjects)])

    @cached_property
    def columns(self) -> dict[str, slice]:
        return {name: slice(*ends) for name, ends in zip(self.variables, pairwise(self.starts.tolist()), strict=True)}

    def __call__(self, answers: Answers, likelihoods: Likelihoods | None = None) -> Lanes:
        codes = self._encoding.codes(answers)
        soft, forced, needed = self.weigh(likelihoods)
        if plan := self._planner.plan(codes, forced, needed):
            lanes = self._run(plan, self._request, codes, soft)
        else:
            lanes = self._run_in_pieces(codes, soft, forced, needed[len(self.variables) :]) or self._estimate(
                codes, soft
            )
        if lanes.log_evidence == -np.inf:
            raise self.refusal(codes, likelihoods)
        return lanes

    def exact_chances(
        self, known: list[int], completions: Iterable[tuple[int, ...]], likelihoods: Likelihoods | None
    ) -> dict[tuple[int, ...], float]:
        """The first event's chance under the known codes together with each completion."""
        soft, forced, needed = self.weigh(likelihoods)
        chances = {}
        for completion in completions:
            codes = [*known, *completion]
            if not (plan := self._planner.plan(codes, forced, needed)):
                raise TooLarge("Exact inference on these answers would pass the memory limit")
            lanes = self._run(plan, self._request, codes, soft)
            if lanes.log_evidence == -np.inf:
                raise self.refusal(codes, likelihoods)
            chances[completion] = float(lanes.chances[0])
        return chances

    def weigh(self, likelihoods: Likelihoods | None) -> tuple[Floats, frozenset[int], Ints]:
        """The log-likelihoods, the childless gates that a plan must hold, and all the variables that it must serve."""
        if not likelihoods:
            return NO_LIKELIHOODS, self._forced, self._needed
        soft, weighed = self._encoding.log_likelihoods(likelihoods), list(map(self._encoding.number, likelihoods))
        return soft, self._forced | self._planner.optional.intersection(weighed), np.append(self._needed, weighed)

    def refusal(self, codes: list[int], likelihoods: Likelihoods | None) -> InputError:
        """Names answers that conflict, none of which can be left out. Halves are dropped first, then ever fewer."""
        bare = Query(self._planner, self._estimator, ())
        soft, forced, needed = bare.weigh(likelihoods)

        def conflict(some: list[int]) -> bool:
            plan = self._planner.plan(some, forced, needed)
            return plan is not None and bare._run(plan, bare._request, some, soft).log_evidence == -np.inf

        span = len(codes)
        while span:
            for start in reversed(range(0, len(codes), span)):
                if conflict(fewer := codes[:start] + codes[start + span :]):
                    codes = fewer
            span = 0 if span == 1 else (span + 1) // 2
        if not codes:
            return InputError(f"The soft evidence on {', '.join(likelihoods or ())} cannot be true")
        return ImpossibleEvidence(dict(self._encoding.answers[code] for code in codes))

    def _listed(self, name: str, states: Iterable[str]) -> Lane:
        return [self._encoding.code(name, state) for state in states]

    def _unlisted(self, name: str, states: Iterable[str]) -> Lane:
        listed = self._listed(name, states)
        return [
            code
            for code in self._listed(name, self._encoding.states[self._encoding.number(name)])
            if code not in listed
        ]

    def _lane(self, event: Event) -> Lane:
        if len(event.members) == 1 and not event.negated:
            return self._unlisted(*event.members[0])
        return [code for member in event.members for code in self._listed(*member)]

    def _run(self, plan: ReadyPlan, request: Request, codes: list[int], soft: Floats) -> Lanes:
        beliefs, chances, log_evidence = _propagate(plan, request, codes, soft)
        if log_evidence > -np.inf:
            for number in self._unions:
                self._invert(number, beliefs, chances, plan, request, codes, soft)
        return Lanes(beliefs, chances[1:], log_evidence)

    def _invert(
        self,
        number: int,
        beliefs: Floats,
        chances: Floats,
        plan: ReadyPlan,
        request: Request,
        codes: list[int],
        soft: Floats,
    ) -> None:
        """Turns a lane of "none of these" into "any of these"."""
        lane, chance = 1 + number, 1 - chances[1 + number]
        if chance > RARE:
            joint = beliefs[0] - chances[lane] * beliefs[lane]
            joint[joint < ROUNDING * beliefs[0]] = 0
        else:  # add up the cases in which each member is the first that holds
            members = self.events[number].members
            before = [self._listed(*member) for member in members]
            firsts = [[*chain(*before[:place]), *self._unlisted(*member)] for place, member in enumerate(members)]
            parts, shares, _ = _propagate(plan, make_request(self._encoding, request.targets, firsts), codes, soft)
            joint, chance = shares[1:] @ parts[1:], shares[1:].sum()
        beliefs[lane], chances[lane] = np.minimum(joint / chance, 1) if chance else beliefs[0], chance

    def _run_in_pieces(self, codes: list[int], soft: Floats, forced: frozenset[int], always: Ints) -> Lanes | None:
        """Fewer targets have fewer ancestors, so several plans may fit where one does not."""
        if len(self.variables) < 2 or not self._planner.plan(codes, forced, always):
            return None
        pending, pieces = np.array_split(self._request.targets, 2)[::-1], []
        while pending:
            targets = pending.pop()
            if plan := self._planner.plan(codes, forced, np.concatenate([targets, always])):
                pieces.append(self._run(plan, make_request(self._encoding, targets, self._lanes), codes, soft))
            elif len(targets) == 1 or len(pieces) + len(pending) + 2 > MAX_PLAN_PIECES:
                return None
            else:
                pending += np.array_split(targets, 2)[::-1]
        return pieces[0]._replace(beliefs=np.hstack([piece.beliefs for piece in pieces]))

    def _estimate(self, codes: list[int], soft: Floats) -> Lanes:
        return self._estimator.lanes(self._request, self._unions, codes, soft)


def _propagate(plan: ReadyPlan, request: Request, codes: list[int], soft: Floats) -> tuple[Floats, Floats, float]:
    lanes = len(request.first_excluded) - 1
    beliefs, chances = np.empty((lanes, request.columns[-1])), np.empty(lanes)
    if lanes <= 2 or lanes <= (batch := max(LANE_BYTES // plan.lane_bytes, 1)):
        return beliefs, chances, plan.run(request, codes, soft, beliefs, chances)
    for last in range(lanes, 1, -batch):  # backwards, since each batch also writes the plain lane just before its own
        first = max(last - batch, 1) - 1
        part = request._replace(first_excluded=request.first_excluded[first : last + 1])
        log_evidence = plan.run(part, codes, soft, beliefs[first:last], chances[first:last])
    return beliefs, chances, log_evidence
