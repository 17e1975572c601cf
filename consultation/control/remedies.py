"""What can be done about each fault, and at what cost. A cause without an action has the cost of checking it."""

from collections.abc import Collection, Iterable, Iterator
from statistics import median
from typing import NamedTuple

import numpy as np

from acquisition.knowledge.analysis import Analysis
from acquisition.knowledge.conditions import may_hold
from acquisition.knowledge.slots import Slot
from consultation.control.candidates import CandidateSet
from consultation.control.fault_beliefs import Situation
from consultation.control.repairs import NEVER_SURE
from consultation.control.settings import GuideSettings
from networks.engine.network import Flags, Floats
from networks.engine.scenarios import sums

CHECK_COST = 18.0  # of finding out whether a cause is there, where an ordinary question costs 1
ESCALATION = 6  # calling for help costs as much as this many usual remedies
NO_ESCALATION = 1e12  # with no doubt, nobody knows more than the guide


class Remedy(NamedTuple):
    action: str  # empty for checking a cause
    cost: float
    successes: dict[int, float]  # by fault
    needs: int = 0  # its set-ups, as bits
    guessed: bool = True  # whether nobody gave its cost


class Remedies:
    """`all` holds the actions in the knowledge's order, and then the checks. A remedy is a position in it."""

    def __init__(self, candidates: CandidateSet, settings: GuideSettings) -> None:
        analysis = candidates.analysis
        setups = analysis.setups if analysis and settings.use_costs else {}
        self._bits = {id_: 1 << bit for bit, id_ in enumerate(setups)}
        self.setup_costs = np.array([setup.cost for setup in setups.values()], float)
        observations = analysis.observations.values() if analysis else ()
        self._question_needs = {each.id: self._as_bits(each.needs) for each in observations if each.needs}

        actions = list(self._actions(analysis, candidates, settings.use_costs)) if analysis else []
        given = [action.cost for action in actions if not action.guessed]
        usual = median(given) if given else settings.check_cost or CHECK_COST
        self.check_cost = settings.check_cost or usual
        self.only_checks = not given
        self.escalation_cost = ESCALATION * usual if settings.doubt else NO_ESCALATION
        # A cost that nobody gave must not make a repair look cheaper than finding out.
        self.all = [each._replace(cost=max(each.cost, self.check_cost)) if each.guessed else each for each in actions]
        checks = _faults_without_actions(candidates)
        self.all += [Remedy("", self.check_cost, dict.fromkeys(faults, 1.0)) for faults in checks.values()]
        self.checked = set(checks)

        self.number = {each.action: number for number, each in enumerate(self.all) if each.action}
        self.known_costs = np.array([not each.guessed for each in self.all], bool)
        self._costs = np.array([each.cost for each in self.all])
        self._needs = np.array([each.needs for each in self.all], np.int64)
        self._owners = np.repeat(np.arange(len(self.all)), [len(each.successes) for each in self.all])
        self._faults = np.array([fault for each in self.all for fault in each.successes], np.int64)
        self._successes = np.array([success for each in self.all for success in each.successes.values()])
        # By fault: the expected cost of its cheapest remedy.
        self.efforts = np.full(len(candidates.watched), self.escalation_cost, float)
        np.minimum.at(self.efforts, self._faults, self._costs[self._owners] / self._successes.clip(NEVER_SURE))
        self._conditions = {id_: each for id_, each in analysis.action_conditions.items() if each} if analysis else {}

    def chances(self, by_fault: Floats) -> Floats:
        """By remedy: the chance that it removes the fault, from the chance that each fault is the one."""
        return sums(self._owners, by_fault[self._faults] * self._successes, len(self.all))

    def open(self, now: Situation) -> Flags:
        """Those that have not been tried, and that may apply to this machine."""
        ruled_out = [id_ for id_, conditions in self._conditions.items() if not may_hold(conditions, now.answers)]
        flags = np.ones(len(self.all), bool)
        flags[[self.number[action] for action in (*now.tried, *ruled_out) if action in self.number]] = False
        return flags

    def paid(self, now: Situation) -> int:
        """The set-ups that have been done."""
        paid = self.needed_by([name for name in self._question_needs if now.answers.get(name) is not None])
        for action in self.number.keys() & now.tried:
            paid |= self.all[self.number[action]].needs
        return paid

    def needed_by(self, questions: Collection[str]) -> int:
        needs = 0
        for name in questions:
            needs |= self._question_needs.get(name, 0)
        return needs

    def prices(self, paid: int) -> Floats:
        """By remedy: its cost, with the set-ups that it still needs."""
        unpaid = (self._needs & ~paid)[:, np.newaxis] >> np.arange(len(self.setup_costs)) & 1
        return self._costs + unpaid @ self.setup_costs

    def _actions(self, analysis: Analysis, candidates: CandidateSet, use_costs: bool) -> Iterator[Remedy]:
        for id_, action in analysis.actions.items():
            cost = analysis.numbers[Slot("action_cost", id_)]
            successes = candidates.successes.get(id_, {})
            needs = self._as_bits(action.needs)
            yield Remedy(id_, cost.value if use_costs else 0.0, successes, needs, cost.guessed or not use_costs)

    def _as_bits(self, setups: Iterable[str]) -> int:
        return sum(self._bits.get(id_, 0) for id_ in set(setups))


def _faults_without_actions(candidates: CandidateSet) -> dict[str, list[int]]:
    """By the cause that they are reported as. What is not listed cannot be checked."""
    mendable = set().union(*candidates.successes.values())
    faults: dict[str, list[int]] = {}
    for fault, cause in enumerate(candidates.reported_as):
        if fault not in mendable and not candidates.unlisted[fault]:
            faults.setdefault(cause, []).append(fault)
    return faults
