"""A simulated user, who follows a guide's advice on one breakdown until the problem is gone or the guide gives up."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from acquisition.knowledge.slots import Slot
from consultation.control.guide import Guide
from consultation.control.limits import MAX_SIMULATED_QUESTIONS
from consultation.control.remedies import Remedies
from consultation.control.results import Advice
from consultation.control.simulated_cases import Breakdown
from networks.translation.helper_tables import OTHER
from workspace.errors import ImpossibleEvidence

NO_CAUSE = "None of the diagnoses"


class Naming(NamedTuple):
    """What a guide would name at one moment, beside the truth."""

    right: bool
    belief: float
    came_true: bool
    named: str
    actual: str


@dataclass
class SimulatedVisit:
    """One breakdown. The diagnosis lasts until the first ending, or until a shortcut removes the problem."""

    case: Breakdown
    unlisted: bool  # the guide lists none of the faults
    answers: dict[str, str | None]
    namings: list[Naming] = field(default_factory=list)  # before each screen of the diagnosis, and at its end
    question_costs: list[float] = field(default_factory=lambda: [0.0])  # spent until each naming
    ending: Advice | None = None  # of the diagnosis
    confirmed: bool = False  # a listed cause was, or the hypothesis
    confirmed_rightly: bool = False
    cut_off: bool = False
    screens: int = 0
    tried: list[str] = field(default_factory=list)
    checked: set[str] = field(default_factory=set)  # causes that have no action
    setups: set[str] = field(default_factory=set)
    cost: float = 0.0  # of everything
    fixed: bool = False
    escalated: bool = False


class SimulatedUser:
    """`whole` is the guide that the cases come from. `guide` is the same, or has gaps."""

    def __init__(self, guide: Guide, whole: Guide, seconds: float, watch: Callable[[], None]) -> None:
        self._guide = guide
        self._whole = whole.believer.candidates
        self._candidates = guide.believer.candidates
        self._seconds = seconds
        self._watch = watch
        self._analysis = guide.model.analysis
        self.repairs = bool(guide.differential and self._analysis)
        self._check_costs: dict[str, float] = {}
        if self.repairs:
            remedies = Remedies(self._candidates, guide.settings.model_copy(update={"use_costs": True}))
            causes = remedies.checked & self._candidates.fault.keys()
            self._check_costs = {id_: float(remedies.efforts[self._candidates.fault[id_]]) for id_ in causes}

    def visit(self, case: Breakdown) -> SimulatedVisit:
        unlisted = bool(case.faults) and not any(map(self._is_listed, case.faults))
        screen = case.symptoms[:1]
        visit = SimulatedVisit(case, unlisted, {name: case.states[name] for name in screen})
        while not visit.fixed:
            advice = self._advice(visit, screen)
            if visit.ending is None:
                self._judge(visit, advice)
            if max(visit.screens, len(visit.tried)) >= MAX_SIMULATED_QUESTIONS and advice.question:
                visit.cut_off = visit.ending is None
                break
            if self.repairs and advice.try_first:
                self._try(visit, advice.try_first.action)
            elif advice.question:
                screen = advice.together or [advice.question]
                self._answer(visit, screen)
            elif not self.repairs or not self._act(visit, advice):
                visit.escalated = self.repairs
                break
        if visit.fixed and visit.ending is None:
            visit.namings[-1] = visit.namings[-1]._replace(right=True)
        return visit

    def _advice(self, visit: SimulatedVisit, latest: Collection[str]) -> Advice:
        """Answers that the guide refuses as impossible become "don't know"."""
        self._watch()
        try:
            return self._guide.advise(visit.answers, self._seconds, tried=visit.tried)
        except ImpossibleEvidence:
            visit.answers |= dict.fromkeys(latest)
            return self._guide.advise(visit.answers, self._seconds, tried=visit.tried)

    def _answer(self, visit: SimulatedVisit, screen: Collection[str]) -> None:
        variables = self._guide.model.network.variables
        observations = self._analysis.observations if self._analysis else {}
        cost = max(self._guide.settings.costs.get(name, variables[name].cost) for name in screen)
        cost += self._set_up(
            visit, [id_ for name in screen if name in observations for id_ in observations[name].needs]
        )
        visit.answers |= {name: visit.case.states[name] for name in screen}
        visit.screens += 1
        visit.cost += cost
        if visit.ending is None:
            visit.question_costs.append(visit.question_costs[-1] + cost)

    def _act(self, visit: SimulatedVisit, advice: Advice) -> bool:
        """Take the next step of an ending, if there is one. A cause that has no action is checked."""
        if advice.escalate or len(visit.tried) >= MAX_SIMULATED_QUESTIONS:
            return False
        waiting = [cause for cause in advice.shortlist if cause not in visit.checked]
        to_check = [cause for cause in waiting if cause in self._check_costs]
        if to_check and (to_check[0] == waiting[0] or not advice.actions):
            visit.checked.add(to_check[0])
            self._settle(visit, self._check_costs[to_check[0]])
        elif advice.actions:
            self._try(visit, advice.actions[0].action)
        return bool(to_check or advice.actions)

    def _try(self, visit: SimulatedVisit, action: str) -> None:
        assert self._analysis
        visit.tried.append(action)
        cost = self._analysis.numbers[Slot("action_cost", action)].value
        self._settle(visit, cost + self._set_up(visit, self._analysis.actions[action].needs))

    def _settle(self, visit: SimulatedVisit, cost: float) -> None:
        """Pay for a repair or a check, and see whether every fault is now gone."""
        faults = zip(visit.case.faults, visit.case.cures, strict=True)
        visit.cost += cost
        visit.fixed = all(fault in visit.checked or not cures.isdisjoint(visit.tried) for fault, cures in faults)

    def _set_up(self, visit: SimulatedVisit, needs: Collection[str]) -> float:
        setups = self._analysis.setups if self._analysis else {}
        new = sorted(set(needs) - visit.setups)
        visit.setups.update(new)
        return sum(setups[id_].cost for id_ in new)

    def _judge(self, visit: SimulatedVisit, advice: Advice) -> None:
        case = visit.case
        naming = self._name_cause(case, advice) if self._guide.differential else self._name_hypothesis(case, advice)
        visit.namings[visit.screens :] = [naming]  # after a shortcut that failed, it replaces the one before
        if advice.question:
            return
        visit.ending = advice
        if advice.status == "confirmed" and self._guide.differential:
            present = {id_ for fault in case.faults for id_ in self._whole.lineage(fault)}
            visit.confirmed = self._is_listed(advice.shortlist[0])
            visit.confirmed_rightly = not present.isdisjoint(advice.shortlist)
        elif advice.status == "confirmed":
            visit.confirmed = True
            visit.confirmed_rightly = naming.came_true

    def _name_hypothesis(self, case: Breakdown, advice: Advice) -> Naming:
        assert self._guide.settings.hypothesis
        name, state = self._guide.settings.hypothesis
        belief = advice.diagnoses[0][1]
        holds = case.states[name] == state
        label = self._guide.model.labels[name]
        words = {True: f"{label}: {state}", False: f"{label}: not {state}"}
        return Naming(holds == (belief > 0.5), belief, holds, words[belief > 0.5], words[holds])

    def _name_cause(self, case: Breakdown, advice: Advice) -> Naming:
        leader = advice.candidates[0]
        holds = not set(leader.causes).isdisjoint(case.faults)
        if leader.unlisted:
            missing = (fault for fault in case.faults if not self._is_listed(fault))
            holds = any(leader.causes[0].removesuffix(OTHER) in self._whole.lineage(fault) for fault in missing)
        actual = self._whole.labels[case.faults[0]] if case.faults else NO_CAUSE
        if not self._candidates.root and leader.belief < 0.5:  # nothing says that there is a fault at all
            return Naming(not case.faults, leader.belief, holds, NO_CAUSE, actual)
        return Naming(holds, leader.belief, holds, leader.label, actual)

    def _is_listed(self, cause: str) -> bool:
        return cause in self._candidates.fault and not self._candidates.is_unlisted(cause)
