"""Every number that the translation needs: the one given, or else a guess that is known as one."""

from collections.abc import Iterable, Mapping, Sequence
from math import prod, sqrt
from statistics import median_high, median_low
from typing import NamedTuple

from acquisition.knowledge.hierarchy import Hierarchy
from acquisition.knowledge.influences import Influence, Influences
from acquisition.knowledge.schema import CauseData, Knowledge, LinkData, ObservationData
from acquisition.knowledge.slots import Slot, strength_slot

EXPECTED_FAULTS = 0.2
MOST_LEAF_BASE = 0.02
MOST_GUESSED_FAULTS = 0.5  # however common the leaves with a number are
STRENGTHS = {"symptom": 0.85, "test": 0.95}
BACKGROUND_BASE = 0.3
BACKGROUND_FACTOR = 3
MOST_BACKGROUND_STRENGTH = 0.5
FALSE_ALARM_SHARE = 0.02
MOST_FALSE_ALARMS = 0.01
QUESTION_COST = 1.0
TEST_COST = 5.0
ACTION_COST = 10.0
SUCCESS = 0.95
HARM_FACTOR = 20
SOMETHING_ELSE = 0.001  # the base that new and imported projects give their overall problem

Guesses = Mapping[str, Sequence[float]]  # by slot


class Number(NamedTuple):
    """`values` holds one chance for each abnormal state, or one amount. `reason` says where a guess comes from."""

    values: tuple[float, ...]
    guessed: bool = False
    reason: str = ""

    @property
    def value(self) -> float:
        return sum(self.values)


def _guess(total: float, reason: str, shares: int = 1) -> Number:
    return Number((total / shares,) * shares, True, reason)


def _any_of(chances: Iterable[float]) -> float:
    return 1 - prod(1 - chance for chance in chances)


def _usual_leaf_base(knowledge: Knowledge, hierarchy: Hierarchy) -> float:
    """The guess follows the given rates. Otherwise a cause would look rare or common just because it has a number."""
    rates = [min(MOST_LEAF_BASE, EXPECTED_FAULTS / len(hierarchy.leaves))]
    rates += [c.base[0] for c in knowledge.causes if c.base and c.base[0] and hierarchy.is_leaf(c.id)]
    low = median_low(rates)
    high = median_high(rates)
    return min(low if low == high else sqrt(low * high), MOST_GUESSED_FAULTS / len(hierarchy.leaves))


class Guesser:
    """Fills `numbers` in the order of influence, because a guess depends on how common its causes are.

    `priors` is the chance that each is abnormal, taking its influences as independent: close enough for a guess.
    `earlier` guesses stand, so that a version stays as it was made when a later release guesses otherwise.
    """

    def __init__(
        self,
        knowledge: Knowledge,
        hierarchy: Hierarchy,
        influences: Influences,
        states: Mapping[str, tuple[str, ...]],
        earlier: Guesses | None = None,
    ) -> None:
        self.numbers: dict[Slot, Number] = {}
        self.priors: dict[str, float] = {}
        self.guesses: dict[str, tuple[float, ...]] = {}
        self._influences = influences
        self._states = states
        self._earlier = earlier
        self._only_guesses = set(knowledge.guessed)
        self._leaf_base = _usual_leaf_base(knowledge, hierarchy)
        entries: dict[str, CauseData | ObservationData] = {cause.id: cause for cause in knowledge.causes}
        entries |= {observation.id: observation for observation in knowledge.observations}
        for id_ in influences.order:
            entry = entries[id_]
            if isinstance(entry, CauseData):
                self._fill_cause(entry)
            else:
                self._fill_observation(entry)
        self._fill_amounts(knowledge, hierarchy)

    def _fill(self, slot: Slot, given: tuple[float, ...] | float | None, otherwise: Number) -> Number:
        if given is None:
            number = self._guessed(str(slot), otherwise) if otherwise.guessed else otherwise
        else:
            values = given if isinstance(given, tuple) else (given,)
            rough = bool(self._only_guesses) and str(slot) in self._only_guesses
            number = Number(values, rough, "A rough figure that nobody has confirmed." if rough else "")
        self.numbers[slot] = number
        return number

    def _guessed(self, slot: str, guess: Number) -> Number:
        if self._earlier and slot in self._earlier:
            guess = guess._replace(values=tuple(self._earlier[slot]))
        self.guesses[slot] = guess.values
        return guess

    def _fill_cause(self, cause: CauseData) -> None:
        into = self._influences.into[cause.id]
        if any(influence.link is None for influence in into):
            usual = Number((0.0,), False, "The causes under a heading are taken to be complete.")
        else:
            usual = _guess(self._leaf_base, "It is taken to be as rare as the other causes.")
        base = self._fill(Slot("base", cause.id), cause.base, usual).value
        backgrounds = [link for _, _, link in into if link and link.role == "background"]
        others = [influence for influence in into if not influence.link or influence.link.role != "background"]
        otherwise = _any_of([base, *map(self._fill_effect, others)])
        self.priors[cause.id] = _any_of([otherwise, *(self._fill_background(link, otherwise) for link in backgrounds)])

    def _fill_observation(self, observation: ObservationData) -> None:
        into = self._influences.into[observation.id]
        grades = len(observation.states) - 1
        if observation.context:  # its states are equally likely, so it has no number
            self.priors[observation.id] = grades / (grades + 1)
            return
        produced = _any_of([self._fill_effect(influence) for influence in into])
        if not into and self._influences.out_of[observation.id]:
            usual = _guess(BACKGROUND_BASE, "Background is taken to be fairly common.", grades)
        else:
            # Without the fallback, seeing something that no listed cause produces would be impossible.
            rate = min(MOST_FALSE_ALARMS, FALSE_ALARM_SHARE * produced) or MOST_FALSE_ALARMS
            usual = _guess(rate, "It is taken to be rare without one of its listed causes.", grades)
        base = self._fill(Slot("base", observation.id), observation.base, usual).value
        self.priors[observation.id] = _any_of([base, produced])

    def _fill_effect(self, influence: Influence) -> float:
        """Returns the chance that this influence makes its target abnormal."""
        source, _, link = influence
        if link is None:
            return self.priors[source]
        usual = _guess(STRENGTHS[link.role], f"A {link.role} is taken to show most times.", self._grades(link))
        return self.priors[source] * self._fill(strength_slot(link), link.strength, usual).value

    def _fill_background(self, link: LinkData, otherwise: float) -> float:
        """Returns the chance that this background brings about its cause, whose chance without it is `otherwise`.

        A guessed strength solves 1 - (1 - otherwise)(1 - strength) = BACKGROUND_FACTOR * otherwise, up to a cap.
        """
        otherwise = otherwise or self._leaf_base
        added = (BACKGROUND_FACTOR - 1) * otherwise
        strength = min(MOST_BACKGROUND_STRENGTH, added / (1 - otherwise)) if otherwise < 1 else MOST_BACKGROUND_STRENGTH
        reason = "Background is taken to make its cause about three times as likely."
        usual = Number((strength,) * self._grades(link), True, reason)
        total = self._fill(strength_slot(link), link.strength, usual).value
        return self.priors[link.item] * total / (len(self._states[link.item]) - 1)

    def _grades(self, link: LinkData) -> int:
        """How many numbers the link's strength has."""
        return len(self._states[link.item]) - 1 if link.shows is None else 1

    def _fill_amounts(self, knowledge: Knowledge, hierarchy: Hierarchy) -> None:
        question = _guess(QUESTION_COST, "The usual for a question.")
        test = _guess(TEST_COST, "The usual for a test.")
        asked: list[CauseData | ObservationData] = [
            *knowledge.observations,
            *(c for c in knowledge.causes if c.question),
        ]
        for entry in asked:
            self._fill(
                Slot("cost", entry.id), entry.cost, test if "test" in self._influences.roles[entry.id] else question
            )
        cost = _guess(ACTION_COST, "The usual for an action.")
        success = _guess(SUCCESS, "An action usually works.")
        costs = []
        for action in knowledge.actions:
            costs.append(self._fill(Slot("action_cost", action.id), action.cost, cost).value)
            for fix in action.fixes:
                self._fill(Slot("success", action.id, fix.cause), fix.success, success)
        harm = _guess(
            HARM_FACTOR * max(costs, default=ACTION_COST), "Leaving it is taken to cost far more than any fix."
        )
        none = Number((0.0,), False, "The harm of a heading is that of the causes under it.")
        for cause in knowledge.causes:
            self._fill(Slot("harm", cause.id), cause.harm, harm if hierarchy.is_leaf(cause.id) else none)
