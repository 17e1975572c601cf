"""Numbers as they are put to one person, and the order in which."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from acquisition.knowledge import pooling, schema
from acquisition.knowledge.number_text import RateScale, amount_in_words, chance_in_words, rate_in_words
from acquisition.knowledge.pooling import Shape, SlotShapes
from acquisition.knowledge.sentences import Sentence, SlotContext, sentence_for
from acquisition.knowledge.slots import Slot, strength_slot
from acquisition.limits import MAX_COMPARED_SIBLINGS
from acquisition.models import Action, Assessment, Cause, Link, Observation
from acquisition.models.queries import live
from acquisition.services.general_keys import general_values
from workspace.models import Project, User


class Voice(NamedTuple):
    assessment: Assessment
    said: str
    counts: bool


class NumberQuestion(NamedTuple):
    slot: Slot
    sentence: Sentence
    shape: Shape
    labels: list[str]  # of the shape's states; one empty label where there is nothing to tell apart
    siblings: list[tuple[str, str]]  # causes to compare with
    voices: list[Voice]
    pool: pooling.Pool | None
    answered: bool  # by this person
    passed: bool
    unit: str  # of a cost or a harm
    rates: RateScale | None  # if it can be given as a rate

    @property
    def pooled(self) -> str:
        return self.in_words(self.pool.values) if self.pool else ""

    def in_words(self, values: Sequence[float]) -> str:
        words = map(self._one_in_words, values)
        return ", ".join(f"{label}: {word}" if label else word for label, word in zip(self.labels, words, strict=True))

    def _one_in_words(self, value: float) -> str:
        if self.sentence.scale == "amount":
            return f"{amount_in_words(value)} {self.unit}".strip()
        return chance_in_words(value)

    @property
    def pooled_rate(self) -> str:
        if self.pool and self.rates and 0 < self.pool.values[0] < 1:
            return rate_in_words(self.pool.values[0], self.rates)
        return ""


def questions_for(person: User, project: Project, slots: Sequence[Slot]) -> list[NumberQuestion]:
    around = _Around(project, slots)
    return [around.question(slot, person) for slot in slots if around.has(slot)]


class _Around:
    """All that these slots' questions need, in a fixed number of queries."""

    def __init__(self, project: Project, slots: Sequence[Slot]) -> None:
        keys = {key for slot in slots for key in slot[1:] if key}
        rows = live(Link, project).values("cause", "item", "role", "shows")
        into = [*rows.filter(item__in=keys).exclude(role="background"), *rows.filter(cause__in=keys, role="background")]
        links = [schema.LinkData(**row | {"shows": row["shows"] or None}) for row in into]
        near = keys | {end for link in links for end in link.ends}
        self.causes = {cause.key: cause for cause in live(Cause, project).filter(key__in=near)}
        self.observations = {entry.key: entry for entry in live(Observation, project).filter(key__in=near)}
        self.shapes = SlotShapes.given({key: entry.states for key, entry in self.observations.items()}, links)
        rated = [self.causes[s.subject] for s in slots if s.quantity == "base" and s.subject in self.causes]
        family = live(Cause, project).filter(parent__in={key for cause in rated for key in (cause.key, cause.parent)})
        self.family = list(family.order_by("position", "pk").values_list("key", "name", "parent"))
        headings = live(Cause, project).filter(parent__in=family.values("key")).values_list("parent", flat=True)
        names = [{key: entry.name for key, entry in kind.items()} for kind in (self.causes, self.observations)]
        general = general_values(project)
        self.rates = RateScale(general["period_days"], general["hours_a_day"])
        self.facts = SlotContext(
            names[0],
            names[1],
            dict(live(Action, project).filter(key__in=keys).values_list("key", "name")),
            frozenset([*headings.distinct(), *(parent for _, _, parent in self.family)]),
            [self._with_label(link) for link in links if all(end in names[0] or end in names[1] for end in link.ends)],
            general["cost_unit"],
        )
        self.assessments = defaultdict(list)
        assessments = live(Assessment, project).filter(slot__in=map(str, slots)).select_related("person")
        for assessment in assessments.order_by("pk"):
            self.assessments[assessment.slot].append(assessment)

    def _with_label(self, link: schema.LinkData) -> schema.LinkData:
        """A sentence names the state as people see it."""
        if link.shows is None:
            return link
        labels = self.observations[link.item].labels_by_state if link.item in self.observations else {}
        return link.model_copy(update={"shows": labels.get(link.shows)})

    def has(self, slot: Slot) -> bool:
        if slot.quantity == "strength":
            return any(strength_slot(link) == slot for link in self.facts.links)
        if slot.quantity in ("action_cost", "success"):
            return slot.subject in self.facts.actions and (slot.target in self.causes or slot.quantity != "success")
        return slot.subject in self.causes or slot.subject in self.observations

    def question(self, slot: Slot, person: User) -> NumberQuestion:
        shape = self.shapes.of(slot)
        assessments = self.assessments[str(slot)]
        opinions = [assessment.opinion for assessment in assessments]
        own = [row for row in assessments if row.person_id == person.pk and row.source in pooling.ANSWERS]
        question = NumberQuestion(
            slot,
            sentence_for(slot, self.facts),
            shape,
            self._labels(slot, shape),
            self._siblings(slot),
            [],
            pooling.pool(opinions, shape),
            answered=any(row.values for row in own),
            passed=bool(own) and not own[-1].values,
            unit=self.facts.cost_unit if shape.amount else "",
            rates=self.rates if slot.quantity == "base" and slot.subject in self.causes else None,
        )
        counted = pooling.counted(opinions)
        question.voices.extend(
            Voice(row, question.in_words(pooling.fitted(row.values, shape)), at in counted)
            for at, row in enumerate(assessments)
            if row.values
        )
        return question

    def _labels(self, slot: Slot, shape: Shape) -> list[str]:
        observation = self.observations.get(self.shapes.observation_of(slot) or "")
        if observation is None or observation.labels[1:] == [schema.YES]:
            return [""]
        if len(shape.states) < len(observation.states) - 1:  # the link shows one state, which the sentence names
            return [""]
        return [observation.labels_by_state[state] for state in shape.states]

    def _siblings(self, slot: Slot) -> list[tuple[str, str]]:
        cause = self.causes.get(slot.subject)
        if slot.quantity != "base" or not cause:
            return []
        leaves = [row for row in self.family if row[0] not in self.facts.headings]
        return [(key, name) for key, name, up in leaves if up == cause.parent and key != cause.key][
            :MAX_COMPARED_SIBLINGS
        ]
