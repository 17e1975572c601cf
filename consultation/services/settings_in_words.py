"""A guide's settings in words, and how they differ from another guide's."""

from collections.abc import Iterable, Iterator

from acquisition.knowledge.name_lists import quoted_list
from consultation.control.guide import Guide
from consultation.control.results import Hypothesis
from consultation.control.settings import GuideSettings
from networks.diagnostic_model import Model
from networks.services.evidence import finding_label

STOP_RULES = {
    "economical": "when no question pays for itself",
    "guaranteed": "when no answer can change the verdict",
    "likely": "when the verdict is unlikely to change",
}
UTILITIES = {"entropy": "information (entropy)", "linear": "expected change of belief (linear)"}

# The settings that each line of `settings_in_words` stands for. Any other setting that changes is told by name.
_LINES = {
    "Decides": ("hypothesis",),
    "Ranks questions by": ("utility",),
    "Weighs": ("use_costs",),
    "Confirms above": ("threshold",),
    "Stops": ("stop_rule",),
    "Asks": ("max_questions",),
    "Doubts": ("doubt",),
    "Prices checking a cause": ("check_cost",),
}
_TOLD_APART = ("diagnoses", "observables", "opening", "costs", "stop")


def diagnoses_of(guide: Guide) -> dict[Hypothesis, str]:
    """What a differential guide on an imported network looks for, with names. Otherwise there is nothing to choose."""
    if guide.differential is None or guide.model.analysis:
        return {}
    states = guide.differential.candidates.states.values()
    return {each: finding_label(guide.model.network, *each) for each in states}


def settings_in_words(guide: Guide) -> dict[str, str]:
    """Only those that have an effect on this kind of guide."""
    settings = guide.settings
    if settings.hypothesis:
        decides = f"whether “{finding_label(guide.model.network, *settings.hypothesis)}”"
    else:
        decides = f"among {quoted_list(diagnoses_of(guide).values()) or 'all diagnoses'}"
    words = {
        "Decides": decides,
        "Opens with": _named(settings.opening, guide.model) or "the most useful question",
        "Weighs": "each step against its cost" if settings.use_costs else "all questions alike",
        "Confirms above": f"{settings.threshold * 100:.10g}%",
        "Stops": STOP_RULES[settings.stop_rule],
    }
    if settings.hypothesis:
        return words | {"Ranks questions by": UTILITIES[settings.utility]}
    unit = guide.model.knowledge.cost_unit if guide.model.knowledge else ""
    price = f"at {settings.check_cost:.10g} {unit}".strip() if settings.check_cost else "like a usual action"
    return words | {
        "Asks": _budget(settings.max_questions),
        "Doubts": f"the knowledge in {settings.doubt * 100:.10g}% of cases" if settings.doubt else "nothing",
        "Prices checking a cause": price,
    }


def _budget(most: int | None) -> str:
    if most is None:
        return "any number of questions"
    return f"at most {most:,} question{'' if most == 1 else 's'}"


def settings_changes(old: Guide, new: Guide) -> Iterator[str]:
    """Values are compared, and not their words, which shorten long lists."""
    before = settings_in_words(old)
    after = settings_in_words(new)
    for line, names in _LINES.items():
        changed = any(getattr(old.settings, name) != getattr(new.settings, name) for name in names)
        if changed and line in after:
            earlier = f"; before: {before[line]}" if line in before else ""
            yield f"The guide now {line.lower()} {after[line]}{earlier}."
        elif changed:
            yield f"The setting “{names[0].replace('_', ' ')}” changed, which has no effect on this kind of guide."
    yield from _diagnosis_changes(old, new)
    yield from _opening_changes(old, new)
    yield from _question_changes(old, new)
    yield from _cost_changes(old, new)
    told = {*_TOLD_APART, *(name for names in _LINES.values() for name in names)}
    for name in GuideSettings.model_fields:
        was = getattr(old.settings, name)
        now = getattr(new.settings, name)
        if name not in told and was != now:
            yield f"The setting “{name.replace('_', ' ')}” changed from {was} to {now}."


def _diagnosis_changes(old: Guide, new: Guide) -> Iterator[str]:
    before = diagnoses_of(old)
    after = diagnoses_of(new)
    if before and after:
        yield from (f"“{name}” is now a diagnosis." for each, name in after.items() if each not in before)
        yield from (f"“{name}” is no longer a diagnosis." for each, name in before.items() if each not in after)


def _opening_changes(old: Guide, new: Guide) -> Iterator[str]:
    if old.settings.opening != new.settings.opening:
        yield f"The guide now opens with {_opening_in_full(new)}; before: {_opening_in_full(old)}."


def _opening_in_full(guide: Guide) -> str:
    names = [f"“{guide.model.labels[id_]}”" for id_ in guide.settings.opening]
    return ", then ".join(names) or "the most useful question"


def _question_changes(old: Guide, new: Guide) -> Iterator[str]:
    """A variable that comes, goes or changes in the model is told with the model's changes."""
    asked = set(old.questions.names)
    asks = set(new.questions.names)
    for id_, variable in new.model.network.variables.items():
        earlier = old.model.network.variables.get(id_)
        if earlier is None or earlier.observable != variable.observable or (id_ in asked) == (id_ in asks):
            continue
        verb = "may now ask" if id_ in asks else "no longer asks"
        yield f"The guide {verb} about {_named([id_], new.model)}."


def _cost_changes(old: Guide, new: Guide) -> Iterator[str]:
    for id_ in sorted((old.settings.costs | new.settings.costs).keys() & new.model.network.variables.keys()):
        cost = new.settings.costs.get(id_)
        if cost != old.settings.costs.get(id_):
            now = "what the model says" if cost is None else f"{cost:g}"
            yield f"Asking about {_named([id_], new.model)} now costs {now}."


def _named(ids: Iterable[str], model: Model) -> str:
    return quoted_list(model.labels[id_] for id_ in ids)
