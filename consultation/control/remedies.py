"""What can be done about each fault, and at what cost. A cause without an action has the cost of checking it."""

from collections.abc import Collection, Iterable
from statistics import median
from typing import NamedTuple

import numpy as np

from acquisition.knowledge.conditions import may_hold
from acquisition.knowledge.slots import Slot
from consultation.control.candidates import CandidateSet
from consultation.control.fault_beliefs import Situation
from consultation.control.repairs import NEVER_SURE
from consultation.control.settings import GuideSettings
from networks.diagnostic_model import Model
from networks.engine.network import Flags, Floats

CHECK_COST = 18.0  # of finding out whether a cause is there, where an ordinary question costs 1
ESCALATION = 6  # calling for help costs as much as this many usual remedies
NO_ESCALATION = 1e12  # with no doubt, nobody knows more than the guide


class Remedy(NamedTuple):
    action: str  # empty for checking a cause
    cost: float
    successes: dict[int, float]  # by fault
    needs: int = 0  # its set-ups, as bits
    guessed: bool = True  # its cost is


class Remedies:
    def __init__(self, model: Model, candidates: CandidateSet, settings: GuideSettings) -> None:
        self._model = model
        analysis = model.analysis
        setups = analysis.setups if analysis and settings.use_costs else {}
        self._bits = {id_: 1 << bit for bit, id_ in enumerate(setups)}
        self.setup_costs = np.array([setup.cost for setup in setups.values()], float)
        observations = analysis.observations.values() if analysis else ()
        self.needs = {each.id: self._as_bits(each.needs) for each in observations if each.needs}
        numbers = {id_: analysis.numbers[Slot("action_cost", id_)] for id_ in analysis.actions} if analysis else {}
        given = [number.value for number in numbers.values() if not number.guessed and settings.use_costs]
        usual = median(given) if given else CHECK_COST
        check_cost = settings.check_cost or usual
        self.check_cost = check_cost
        self.only_checks = not given  # an action whose cost is not known counts as one
        self.escalation_cost = ESCALATION * (usual if given else check_cost) if settings.doubt else NO_ESCALATION
        remedies: dict[tuple[str, str], Remedy] = {}
        for action, number in numbers.items():
            assert analysis
            # A cost that nobody gave must not make a repair look cheaper than asking.
            known = settings.use_costs and not number.guessed
            cost = number.value if known else max(number.value * settings.use_costs, check_cost)
            remedies[action, ""] = Remedy(action, cost, {}, self._as_bits(analysis.actions[action].needs), not known)
        for fault, cause in enumerate(candidates.causes_watched):
            fixes = analysis.fixes[cause] if analysis and cause else {}
            for action, success in fixes.items():
                remedies[action, ""].successes[fault] = success
            if not fixes and not candidates.unlisted[fault]:
                check = remedies.setdefault(("", candidates.reported_as[fault]), Remedy("", check_cost, {}))
                check.successes[fault] = 1.0
        self.all = list(remedies.values())  # the actions first, in the knowledge's order
        self.number = {each.action: number for number, each in enumerate(self.all) if each.action}
        self.checked = {cause for action, cause in remedies if not action}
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
        return np.bincount(self._owners, by_fault[self._faults] * self._successes, len(self.all))

    def open(self, now: Situation) -> Flags:
        """Those that have not been tried, and that may apply to this machine."""
        ruled_out = [id_ for id_, conditions in self._conditions.items() if not may_hold(conditions, now.answers)]
        flags = np.ones(len(self.all), bool)
        flags[[self.number[action] for action in (*now.tried, *ruled_out) if action in self.number]] = False
        return flags

    def paid(self, now: Situation) -> int:
        """The set-ups that have been done."""
        paid = self.needed_by([name for name in self.needs if now.answers.get(name) is not None])
        for action in self.number.keys() & now.tried:
            paid |= self.all[self.number[action]].needs
        return paid

    def needed_by(self, questions: Collection[str]) -> int:
        needs = 0
        for name in questions:
            needs |= self.needs.get(name, 0)
        return needs

    def prices(self, paid: int) -> Floats:
        """By remedy: its cost, with the set-ups that it still needs."""
        unpaid = (self._needs & ~paid)[:, np.newaxis] >> np.arange(len(self.setup_costs)) & 1
        return self._costs + unpaid @ self.setup_costs

    def _as_bits(self, setups: Iterable[str]) -> int:
        return sum(self._bits.get(id_, 0) for id_ in set(setups))
