"""Origins as a page shows them: in words, with who wrote the cell and a link to it."""

from dataclasses import dataclass
from datetime import datetime

from django.urls import reverse

from acquisition.knowledge.slots import Slot
from acquisition.presenters.addresses import action_url, cell_url, item_url, number_url
from networks.services.drafts import DraftModel
from networks.translation.difference import number_name, number_text
from networks.translation.origins import Origin

_STANDINGS = {"answer": "assessed", "file": "imported", "settled": "settled", "learnt": "learnt"}


@dataclass(frozen=True)
class ShownNumber:
    name: str
    value: str
    standing: str  # guessed, or how it was given
    reason: str
    address: str
    by: str = ""


@dataclass(frozen=True)
class ShownOrigin:
    text: str
    address: str = ""
    link: str = ""
    by: str = ""
    at: datetime | None = None


class Sources:
    def __init__(self, draft: DraftModel) -> None:
        self._draft = draft
        self._analysis = draft.model.analysis

    def origin(self, origin: Origin) -> ShownOrigin:
        pk = self._draft.project_id
        if origin.correction is not None:
            stored = self._draft.corrections[origin.correction]
            address = reverse("networks:correction", args=[pk, stored.pk])
            return ShownOrigin(origin.text, address, "Open the correction", stored.author.name)
        if origin.source == "file":
            return ShownOrigin(f"From the file {self._draft.filename}.")
        if origin.role and origin.subject:
            address = cell_url(pk, origin.subject, origin.role)
            link = "Open the cell"
            author = self._draft.authors.cells.get((origin.subject, origin.role, origin.item))
        elif origin.source == "action":
            address = action_url(pk, origin.item)
            link = "Open the action"
            author = self._draft.authors.actions.get(origin.item)
        else:
            link = "Open the observation" if origin.source == "observation" else "Open the cause"
            address = item_url(pk, origin.subject)
            author = self._draft.authors.items.get(origin.subject)
        return ShownOrigin(origin.text, address, link, *author or ())

    def number(self, slot: Slot) -> ShownNumber:
        assert self._analysis
        number = self._analysis.numbers[slot]
        assessed = self._draft.authors.numbers.get(str(slot))
        return ShownNumber(
            name=number_name(slot, self._analysis),
            value=number_text(slot, number.values),
            standing="guessed" if number.guessed or not assessed else _STANDINGS.get(assessed.source, "assessed"),
            reason=assessed.reason if assessed else number.reason,
            address=number_url(self._draft.project_id, slot),
            by=", ".join(assessed.names) if assessed else "",
        )
