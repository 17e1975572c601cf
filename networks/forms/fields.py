"""Fields for choosing among thousands of nodes. Django's own widgets render a template for each option."""

from collections.abc import Iterable, Sequence
from typing import Any

from django import forms

from networks.translation.nodes import Node, label_of

Choices = Sequence[tuple[str, str]]


def node_choices(nodes: Iterable[Node]) -> list[tuple[str, str]]:
    return distinct_choices((node.id, label_of(node)) for node in nodes)


def distinct_choices(named: Iterable[tuple[str, str]]) -> list[tuple[str, str]]:
    """By name. Names may repeat, and those that do are told apart by their ids."""
    by_name: dict[str, list[str]] = {}
    for id_, name in named:
        by_name.setdefault(name, []).append(id_)
    choices = [(id_, f"{name} ({id_})" if len(ids) > 1 else name) for name, ids in by_name.items() for id_ in ids]
    return sorted(choices, key=lambda choice: choice[1].casefold())


class LongSelect(forms.Select):
    template_name = "networks/widgets/select.html"

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        context = forms.Widget.get_context(self, name, value, attrs)
        return context | {"choices": self.choices, "chosen": value}


class Ticks(forms.CheckboxSelectMultiple):
    """With a filter once the list is long. What is ticked comes first."""

    template_name = "networks/widgets/ticks.html"

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        ticked = set(value or ())
        lines = sorted(((id_, label, id_ in ticked) for id_, label in self.choices), key=lambda line: not line[2])
        return forms.Widget.get_context(self, name, value, attrs) | {"lines": lines}


def one_of(label: str, choices: Choices, *, blank: str = "Choose…", **options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(label=label, choices=[("", blank), *choices], widget=LongSelect, **options)


def any_of(label: str, choices: Choices, *, required: bool = False, **options: Any) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(label=label, choices=choices, widget=Ticks, required=required, **options)
