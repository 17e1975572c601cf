"""Where each piece of the draft is shown."""

from django.urls import reverse

from acquisition.knowledge.slots import Slot


def cell_url(project_id: int, cause: str, column: str = "") -> str:
    """The table, opened at this cell."""
    return reverse("acquisition:table", args=[project_id], query={"at": cause, "column": column or "name"})


def item_url(project_id: int, key: str) -> str:
    """The page of a cause or an observation, whichever it is."""
    return reverse("acquisition:item", args=[project_id, key])


def action_url(project_id: int, key: str) -> str:
    return reverse("acquisition:action", args=[project_id, key])


def number_url(project_id: int, slot: Slot | str) -> str:
    return reverse("acquisition:number", args=[project_id, str(slot)])
