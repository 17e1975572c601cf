"""The one rule of a differential guide: take the question or repair that makes the expected remaining cost least."""

import math
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from consultation.control.cost_search import MOST_BITS, RemedyTable, StepTable, expected_costs
from consultation.control.fault_beliefs import Prospects, Situation
from consultation.control.limits import MAX_SEARCHED_REPAIRS, MAX_SEARCHED_SCREENS, SEARCH_WORK
from consultation.control.questions import Questions
from consultation.control.remedies import Remedies
from consultation.control.results import Ranking
from consultation.control.screens import Screen, Screens
from networks.engine.network import Flags, Floats, Indices
from networks.engine.scenarios import sums

NO_INFORMATION = 1e-9
NODE_WORK = 300  # the multiplications that the logarithms and bookkeeping of one node are worth


class Choice(NamedTuple):
    question: str | None  # the best one, if it is better than asking no more
    repair: int | None  # the remedy that is better than any question, if the search found one
    ranking: Ranking


class _Step(NamedTuple):
    outcomes: Floats  # axes: outcome, explanation
    cost: float
    needs: int
    screens: set[int]  # that it asks
    question: str = ""
    merit: float = 0.0  # bits for a unit of cost
    remedy: int = -1


class NextSteps:
    def __init__(self, questions: Questions, screens: Screens, remedies: Remedies) -> None:
        self._names = questions.names
        self._position = {name: position for position, name in enumerate(questions.names)}
        self._screens = screens
        self._remedies = remedies

    def ranked(self, now: Situation, prospects: Prospects) -> Iterator[tuple[Screen, float]]:
        """The screens that can be asked, best first, each with the sum of its questions' bits for a unit of cost."""
        information = np.where(prospects.information > NO_INFORMATION, prospects.information, 0) / math.log(2)
        information[[self._position[name] for name in now.answers if name in self._position]] = 0
        merits = sums(self._screens.of_question, information, len(self._screens.costs)) / self._screens.costs
        telling = np.flatnonzero(merits)
        for number in telling[np.argsort(-merits[telling].astype(np.float32), kind="stable")]:
            screen = self._screens.open_screen(number, now.answers, lambda name: information[self._position[name]])
            if screen:
                yield screen, float(merits[number])

    def choose(self, now: Situation, prospects: Prospects, advisable: Flags) -> Choice:
        """`advisable` flags the remedies that may come before a question."""
        best_screens = list(islice(self.ranked(now, prospects), MAX_SEARCHED_SCREENS))
        if not best_screens:
            return Choice(None, None, [])
        faults, rows = np.unique(prospects.faults, return_inverse=True)
        steps = self._questions(best_screens, prospects, rows)
        ranking = as_ranking((step.question, step.merit) for step in steps)
        questions = len(steps)
        remedies = self._best_remedies(now, prospects)
        repairs = [place for place, number in enumerate(remedies) if advisable[number]][:MAX_SEARCHED_REPAIRS]
        steps += [self._repair(remedies[place], place, prospects.faults) for place in repairs]
        table = _step_table(steps)
        work_of_a_node = NODE_WORK + table.columns.size // 4 + len(remedies) ** 2  # columns are summed four at a time
        nodes = max(SEARCH_WORK // work_of_a_node, table.columns.shape[1] + 1)
        remedy_table = self._remedy_table(now, remedies, faults)
        costs, without_asking = expected_costs(prospects.weights, rows, table, remedy_table, nodes)
        question = int(costs[:questions].argmin())
        best = int(costs.argmin())
        pays = costs < without_asking * (1 - NO_INFORMATION)
        # The search sees only a few steps ahead. But a check is itself a question that tells one bit at most, so where
        # nothing but checks can follow, a question that tells more for its cost is the better buy.
        if not pays[question] and self._remedies.only_checks and ranking[0][1] * self._remedies.check_cost > 1:
            return Choice(ranking[0][0], None, ranking)
        return Choice(
            steps[question].question if pays[question] else None,
            remedies[steps[best].remedy] if pays[best] and best >= questions else None,
            ranking,
        )

    def best_test(self, now: Situation, prospects: Prospects, signs: Iterable[str], faults: Flags) -> str | None:
        """The sign that tells most about whether one of the `faults` is there, or a question that leads to it.

        A sign is left out if checking for the fault would tell more for its cost.
        """
        names = [name for name in signs if self._screens.way_to(name, now.answers)]
        if not names:
            return None
        shares = prospects.weights / prospects.weights.sum()
        is_there = np.append(faults, False)[prospects.faults].astype(np.int64)
        chances = prospects.chances(names)
        bits = {name: _bits(chances[name], shares, is_there) for name in names}
        paying = [name for name in names if bits[name] * self._remedies.check_cost > self._screens.cost([name])]
        return self._screens.way_to(max(paying, key=bits.__getitem__), now.answers) if paying else None

    def _questions(self, screens: list[tuple[Screen, float]], prospects: Prospects, faults: Indices) -> list[_Step]:
        """Best first. A screen with conditions is one step with the questions that unlock it, which get the credit."""
        shares = prospects.weights / prospects.weights.sum()
        chances = prospects.chances({name for each, _ in screens for name in (*each.names, *each.conditions)})
        steps = []
        for screen, merit in screens:
            outcomes = self._screens.outcomes(screen, chances, shares)
            cost = self._screens.cost(screen.names)
            if screen.conditions:
                cost *= 1 - outcomes[-1] @ shares
                cost += sum(self._screens.cost([name]) for name in screen.conditions)
            # Answers repeat each other, so they tell less than their sum.
            if screen.conditions or len(screen.names) > 1:
                merit = min(merit, _bits(outcomes, shares, faults) / cost)
            names = (*screen.names, *screen.conditions)
            numbers = {self._screens.number[name] for name in names}
            steps.append(_Step(outcomes, cost, self._remedies.needed_by(names), numbers, screen.first, merit))
        return sorted(steps, key=lambda step: -np.float32(step.merit))

    def _best_remedies(self, now: Situation, prospects: Prospects) -> list[int]:
        masses = sums(prospects.faults + 1, prospects.weights, len(now.aside) + 1)[1:]
        chances = self._remedies.chances(masses) * self._remedies.open(now)
        useful = np.flatnonzero(chances)
        worth = chances[useful] / self._remedies.prices(self._remedies.paid(now))[useful]
        return useful[np.argsort(-worth, kind="stable")][:MOST_BITS].tolist()

    def _repair(self, number: int, place: int, faults: Indices) -> _Step:
        remedy = self._remedies.all[number]
        works = np.array([remedy.successes.get(fault, 0.0) for fault in faults.tolist()])
        return _Step(np.array([works, 1 - works]), remedy.cost, remedy.needs, set(), remedy=place)

    def _remedy_table(self, now: Situation, numbers: list[int], faults: Indices) -> RemedyTable:
        remedies = [self._remedies.all[number] for number in numbers]
        places = {fault: place for place, fault in enumerate(faults.tolist())}
        reached = [sorted(places.keys() & each.successes.keys()) for each in remedies]
        setup_costs = self._remedies.setup_costs
        return RemedyTable(
            starts=np.cumsum([0, *map(len, reached)]),
            faults=np.array([places[fault] for some in reached for fault in some], np.int64),
            successes=np.array([each.successes[f] for each, some in zip(remedies, reached, strict=True) for f in some]),
            costs=np.array([each.cost for each in remedies], float),
            needs=np.array([each.needs for each in remedies], np.int64),
            setup_costs=setup_costs * (~self._remedies.paid(now) >> np.arange(len(setup_costs)) & 1),
            escalation_cost=float(self._remedies.escalation_cost),
        )


def as_ranking(merits: Iterable[tuple[str, float]]) -> Ranking:
    """A question that unlocks several screens stands once, for the best of them."""
    ranking: dict[str, float] = {}
    for question, merit in merits:
        ranking.setdefault(question, merit)
    return list(ranking.items())


def _bits(outcomes: Floats, shares: Floats, faults: Indices) -> float:
    """The mutual information of the outcome and the fault: the sum of p(o, f) log2(p(o, f) / p(o) p(f))."""
    joint = (outcomes * shares) @ np.eye(faults.max() + 1)[faults]
    apart = np.outer(joint.sum(axis=1), joint.sum(axis=0))
    possible = joint > 0
    return float(joint[possible] @ np.log2(joint[possible] / apart[possible]))


def _step_table(steps: list[_Step]) -> StepTable:
    starts = np.cumsum([0, *(len(step.outcomes) for step in steps)])
    chances = np.vstack([step.outcomes for step in steps])
    noise = np.add.reduceat(-chances * np.log(np.where(chances > 0, chances, 1)), starts[:-1])
    asking: dict[int, int] = {}
    for bit, step in enumerate(steps):
        for screen in step.screens:
            asking[screen] = asking.get(screen, 0) | 1 << bit
    uses = [1 << bit for bit in range(len(steps))]
    for bit, step in enumerate(steps):
        for screen in step.screens:
            uses[bit] |= asking[screen]
    return StepTable(
        starts=starts,
        columns=np.ascontiguousarray(np.vstack((chances, noise)).T),
        costs=np.array([step.cost for step in steps], float),
        needs=np.array([step.needs for step in steps], np.int64),
        uses=np.array(uses, np.int64),
        remedies=np.array([step.remedy for step in steps], np.int64),
    )
