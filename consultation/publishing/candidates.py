"""The guide that would be published now, and how it differs from the live one."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from acquisition.knowledge.wording import quoted_list
from consultation.control.guide import Guide
from consultation.control.questions import Questions
from consultation.control.settings import GuideSettings
from consultation.publishing.guides import control_of, live_guide, settings_text
from consultation.publishing.models import StoredGuide
from networks.diagnostic_model import Model
from networks.engine.network import Network
from networks.evidence import finding_label
from networks.limits import MAX_CACHED_DRAFTS
from networks.services.drafts import Draft, Source, digest_of, required_draft, stored_settings
from workspace.errors import InputError
from workspace.models import Project

STOP_RULES = {"guaranteed": "when no answer can change the verdict", "likely": "when the verdict is unlikely to change"}
UTILITIES = {"entropy": "information (entropy)", "linear": "expected change of belief (linear)"}


@dataclass(frozen=True)
class Candidate:
    draft: Draft
    guide: Guide
    live: StoredGuide | None

    @property
    def settings_data(self) -> str:
        return settings_text(self.guide.settings)

    @property
    def fingerprint(self) -> str:
        """Of all that a review shows: the model, the settings, and what they were compared with."""
        return digest_of(self.draft.digest, self.settings_data, str(self.live and self.live.pk))

    @property
    def is_live(self) -> bool:
        live = self.live
        return live is not None and live.digest == self.draft.digest and live.settings == self.guide.settings

    def differences(self) -> list[str]:
        if self.live is None or self.is_live:
            return []
        old, model = control_of(self.live), self.draft.model
        changes = [] if self.live.digest == self.draft.digest else model.difference_from(old.model)
        return [*_settings_changes(old, self.guide), *changes]


def candidate_of(project: Project, *, lenient: bool = False) -> Candidate:
    """Raises InputError when the settings do not fit the draft, unless `lenient`."""
    draft = required_draft(project)
    settings = usable_settings(project, draft.model.network) if lenient else draft_settings(project)
    return Candidate(draft, _guide_of(draft.source, settings_text(settings)), live_guide(project))


@lru_cache(MAX_CACHED_DRAFTS)
def _guide_of(source: Source, settings_data: str) -> Guide:
    return Guide.from_settings(source.model, GuideSettings.model_validate_json(settings_data))


def draft_settings(project: Project) -> GuideSettings:
    return GuideSettings.parse(stored_settings(project))


def usable_settings(project: Project, network: Network) -> GuideSettings:
    """The draft's settings, less whatever is malformed or names something that the network no longer has."""
    usable: dict[str, Any] = {}
    for name, value in stored_settings(project).items():
        if name == "costs" and isinstance(value, dict):
            value = {id_: cost for id_, cost in value.items() if _fits(network, name, {id_: cost})}
        elif name in ("observables", "opening", "diagnoses") and isinstance(value, list):
            value = [entry for entry in value if _fits(network, name, [entry])]
        if _fits(network, name, value):
            usable[name] = value
    return GuideSettings.parse(usable)


def _fits(network: Network, name: str, value: Any) -> bool:
    try:
        GuideSettings.parse({name: value}).check_against(network)
    except InputError:
        return False
    return True


def settings_in_words(settings: GuideSettings, model: Model) -> dict[str, str]:
    network, hypothesis = model.network, settings.hypothesis
    diagnoses = quoted_list(finding_label(network, *each) for each in settings.diagnoses or ()) or "all diagnoses"
    return {
        "Decides": f"whether “{finding_label(network, *hypothesis)}”" if hypothesis else f"among {diagnoses}",
        "Opens with": _named(settings.opening, model) or "the most useful question",
        "Ranks questions by": UTILITIES[settings.utility] + (" for their cost" if settings.use_costs else ""),
        "Confirms above": f"{settings.threshold * 100:.10g}%",
        "Stops": STOP_RULES[settings.stop_rule],
    }


def _settings_changes(old: Guide, new: Guide) -> Iterator[str]:
    before = settings_in_words(old.settings, old.model)
    for what, now in settings_in_words(new.settings, new.model).items():
        if now != before[what]:
            yield f"The guide now {what.lower()} {now}; before: {before[what]}."
    asked, asks = (Questions(guide.model.network, guide.settings).names for guide in (old, new))
    if old.settings.observables != new.settings.observables:
        if gained := sorted(set(asks) - set(asked)):
            yield f"The guide may now ask about {_named(gained, new.model)}."
        if lost := sorted(set(asked) - set(asks)):
            yield f"The guide no longer asks about {_named(lost, old.model)}."
    for id_ in sorted((old.settings.costs | new.settings.costs).keys() & new.model.network.variables.keys()):
        if (cost := new.settings.costs.get(id_)) != old.settings.costs.get(id_):
            now = "what the model says" if cost is None else f"{cost:g}"
            yield f"Asking about {_named([id_], new.model)} now costs {now}."


def _named(ids: Iterable[str], model: Model) -> str:
    return quoted_list(model.labels[id_] for id_ in ids)
