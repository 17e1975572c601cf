"""One form for each kind of correction. They only gather the data; the service checks that it applies."""

from collections.abc import Collection, Mapping, Sequence
from itertools import product
from math import prod
from typing import Any, ClassVar

from django import forms
from django.http import QueryDict

from acquisition.knowledge.identifiers import make_id
from acquisition.knowledge.limits import MAX_NAME_LENGTH, MAX_TEXT_LENGTH
from networks.diagnostic_model import Model
from networks.engine.gates import states_of
from networks.engine.network import Decision, Gate, Network, Utility, Variable
from networks.forms.fields import any_of, distinct_choices, node_choices, one_of
from networks.limits import MAX_TYPED_NUMBERS
from networks.presenters.graph import KIND_NAMES
from networks.presenters.node_details import labelled_states
from networks.services.corrections import acting_by_default
from networks.services.evidence import settable
from networks.translation.added_arcs import acting_by_position, is_gate
from networks.translation.corrections import TableCorrection
from networks.translation.nodes import Node, label_of, nodes_of
from networks.translation.tables import table_rows
from workspace.errors import InputError


class ChancesField(forms.CharField):
    """Numbers with spaces or semicolons between them, each a fraction or a percentage."""

    def prepare_value(self, value: Any) -> Any:
        return " ".join(map(str, value)) if isinstance(value, list | tuple) else value

    def clean(self, value: Any) -> list[float] | None:
        words = super().clean(value).replace(" %", "%").replace(";", " ").replace(", ", " ").split()
        try:
            return [float(word.removesuffix("%")) / (100 if word.endswith("%") else 1) for word in words] or None
        except ValueError:
            raise forms.ValidationError("Write numbers such as 0.85 or 85%, with spaces between them.") from None


class LinesField(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list | tuple) else value

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).splitlines() if line.strip()]


def _parents_in(network: Network) -> list[Variable | Decision]:
    return [*network.variables.values(), *network.decisions.values()]


class CorrectionForm(forms.Form):
    """`model` is what the correction is applied to. `initial` is the correction so far.

    `reserved` holds the ids that other corrections name.
    """

    kind: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str]

    def __init__(
        self, model: Model, data: QueryDict | None, initial: Mapping[str, Any], reserved: Collection[str] = ()
    ) -> None:
        super().__init__(data, initial=dict(initial))
        self.model = model
        self.gates = model.gates
        self._reserved = reserved
        self.fields |= self.own_fields()
        self.fields["reason"] = forms.CharField(
            help_text="Whoever meets this correction later will want to know why it is there.",
            max_length=MAX_TEXT_LENGTH,
            widget=forms.Textarea({"rows": 2}),
        )

    @classmethod
    def applies_to(cls, model: Model) -> bool:
        return True

    def own_fields(self) -> dict[str, forms.Field]:
        raise NotImplementedError

    def correction(self) -> dict[str, Any]:
        return {"kind": self.kind, **self.cleaned_data}

    def new_id(self) -> str:
        """An edited correction keeps its id while that is free, since later corrections and saved cases may name it."""
        taken = nodes_of(self.gates)
        if self.initial.get("id") and self.initial["id"] not in taken:
            return self.initial["id"]
        return make_id(self.cleaned_data["label"], {*taken, *self._reserved})


class GateArcForm(CorrectionForm):
    """Where the new arc leads into a gate, it asks which states of the parent act, as soon as it knows the parent."""

    def value_of(self, name: str) -> str:
        return self.data.get(name, "") if self.is_bound else self.initial.get(name, "")

    def acting_field(self, source: str, target: str) -> dict[str, forms.Field]:
        parent = settable(self.gates, source)
        if parent is None or (target and not is_gate(self.gates, target)):
            return {}
        # The values name the parent, so that ticks do not carry over when another one is chosen.
        self._acting = {f"{source}={state}": state for state in parent.states}
        suggested = acting_by_default(self.model, parent)
        if "when" in self.initial:
            suggested = self.initial["when"] or acting_by_position(parent)
        self.initial["when"] = [f"{source}={state}" for state in suggested]
        question = f"Tick the states of “{label_of(parent)}” that act."
        field = any_of(
            f"Acts when “{label_of(parent)}” is",
            list(zip(self._acting, labelled_states(self.gates, source), strict=True)),
            required=bool(target),
            help_text=self._effect_on(target),
            error_messages={"required": question, "invalid_choice": question},
        )
        return {"when": field}

    def _effect_on(self, target: str) -> str:
        child = self.gates.variables.get(target)
        if child is None or not isinstance(child.distribution, Gate):
            return "A ticked state makes the other end of the arc more likely to be abnormal. The rest do nothing."
        labels = labelled_states(self.gates, target)
        abnormal = " or ".join(f"“{each}”" for each in (labels[:-1] if child.distribution.descending else labels[1:]))
        return f"A ticked state makes “{label_of(child)}” more likely to be {abnormal}. The rest do nothing."

    def correction(self) -> dict[str, Any]:
        data = super().correction()
        return data | {"when": [self._acting[value] for value in data.get("when", ())] or None}


def _strength() -> ChancesField:
    hint = (
        "Only into a noisy-MAX gate: the chance that this influence alone produces each abnormal state. "
        "Left empty, it is guessed and marked so. Into a table the new arc changes nothing until you edit the table."
    )
    return ChancesField(required=False, help_text=hint)


class AddArcForm(GateArcForm):
    kind = "add_arc"
    title = "Add an arc"
    about = "One thing also depends on another."

    def own_fields(self) -> dict[str, forms.Field]:
        return {
            "parent": one_of("From", node_choices(_parents_in(self.gates))),
            "child": one_of("To", node_choices(nodes_of(self.gates).values())),
            **self.acting_field(self.value_of("parent"), self.value_of("child")),
            "strength": _strength(),
        }


class DropArcForm(CorrectionForm):
    kind = "drop_arc"
    title = "Drop an arc"
    about = "A table is averaged over the parent that it loses."

    def own_fields(self) -> dict[str, forms.Field]:
        names = dict(node_choices(nodes_of(self.gates).values()))
        arcs = [(parent, id_) for id_, node in nodes_of(self.gates).items() for parent in node.parents]
        self._arcs = {f"{parent} → {child}": {"parent": parent, "child": child} for parent, child in arcs}
        self.initial["arc"] = f"{self.initial.get('parent')} → {self.initial.get('child')}"
        named = ((key, f"{names[arc['parent']]} → {names[arc['child']]}") for key, arc in self._arcs.items())
        return {"arc": one_of("Arc", distinct_choices(named))}

    def correction(self) -> dict[str, Any]:
        data = super().correction()
        return self._arcs[data.pop("arc")] | data


class ReverseArcForm(GateArcForm, DropArcForm):
    kind = "reverse_arc"
    title = "Reverse an arc"
    about = "Between tables, Bayes' rule keeps all beliefs as they are."

    def own_fields(self) -> dict[str, forms.Field]:
        hint = "Only between two noisy-MAX gates: that of the new arc. Left empty, it is guessed."
        fields = super().own_fields()
        arc = self._arcs.get(self.value_of("arc"))
        if arc and is_gate(self.gates, arc["child"]):
            fields |= self.acting_field(arc["child"], arc["parent"])
        return fields | {"strength": ChancesField(required=False, help_text=hint)}


class AddVariableForm(CorrectionForm):
    kind = "add_variable"
    title = "Add a variable"
    about = "Something that the experts' table has no place for."

    def own_fields(self) -> dict[str, forms.Field]:
        roles = [(kind, name) for kind, name in KIND_NAMES.items() if kind not in ("context", "decision", "utility")]
        return {
            "label": forms.CharField(label="Name", max_length=MAX_NAME_LENGTH),
            "role": forms.ChoiceField(label="Kind", choices=roles, initial="auxiliary"),
            "states": LinesField(
                initial=["no", "yes"],
                help_text="One a line, from normal to most abnormal.",
                widget=forms.Textarea({"rows": 3}),
            ),
            "probabilities": ChancesField(required=False, help_text="One for each state. Left empty, they are equal."),
            "question": forms.CharField(
                required=False, max_length=MAX_NAME_LENGTH, help_text="Give one if a guide may ask about it."
            ),
            "cost": forms.FloatField(label="Cost of asking", initial=1),
        }

    def correction(self) -> dict[str, Any]:
        return super().correction() | {"id": self.new_id()}


class TableShapeForm(forms.Form):
    """The first step of a table: whose it is, and what it depends on."""

    def __init__(self, network: Network, query: Mapping[str, Any], *, of_node: bool) -> None:
        super().__init__(query or None)
        self.gates = network
        if of_node:
            owners: list[Node] = [*network.variables.values(), *network.utilities.values()]
            self.fields["node"] = one_of("Variable or utility", node_choices(owners))
        label, hint = ("Also depends on", "Its present parents are always included.") if of_node else ("Depends on", "")
        self.fields["parents"] = any_of(label, node_choices(_parents_in(network)), required=not of_node, help_text=hint)

    def clean(self) -> None:
        network = self.gates
        id_ = self.cleaned_data.get("node", "")
        node = network.variables.get(id_) or network.utilities.get(id_)
        axes = {
            *self.cleaned_data.get("parents", ()),
            *(node.parents if node else ()),
            *{id_} & network.variables.keys(),
        }
        if prod(len(states_of(axis, network)) for axis in axes) > MAX_TYPED_NUMBERS:
            raise forms.ValidationError(f"That table would have over {MAX_TYPED_NUMBERS:,} numbers. Drop arcs first.")


class TableForm(CorrectionForm):
    """`initial` has the `parents`, the `node` unless it is a new utility, and any table already `written`."""

    def own_fields(self) -> dict[str, forms.Field]:
        network = self.gates
        id_ = self.initial.get("node", "")
        self._written: TableCorrection | None = self.initial.get("written")
        self.node: Variable | Utility | None = network.variables.get(id_) or network.utilities.get(id_)
        wanted = [parent for parent in self.initial["parents"] if parent != id_]
        self.parents = list(dict.fromkeys([*wanted, *(self.node.parents if self.node else ())]))
        self.conditions = [self.model.labels[parent] for parent in self.parents]
        self.columns = labelled_states(network, id_) if isinstance(self.node, Variable) else ["Utility"]
        states = [labelled_states(network, parent) for parent in self.parents]
        self.combinations = list(product(*states))
        self._states = {each: list(states_of(each, network)) for each in self.parents}
        self._states |= {id_: list(self.node.states)} if isinstance(self.node, Variable) else {}
        return {}

    @property
    def written_for_this_table(self) -> bool:
        written = self._written
        if written is None or list(written.parents) != self.parents:
            return False
        fits = len(written.rows) == len(self.combinations) and len(written.rows[0]) == len(self.columns)
        return fits and all(list(written.states.get(id_, states)) == states for id_, states in self._states.items())

    def grid(self) -> list[tuple[tuple[str, ...], list[tuple[str, str, str]]]]:
        """For each combination of the parents' states, the name, text and spoken label of each input."""
        texts = self._typed() if self.is_bound else [[f"{value:.12g}" for value in row] for row in self._start()]
        return [
            (
                given,
                [
                    (f"row{number}", text, ", ".join([name, *given]))
                    for name, text in zip(self.columns, row, strict=True)
                ],
            )
            for number, (given, row) in enumerate(zip(self.combinations, texts, strict=True))
        ]

    def _start(self) -> list[Sequence[float]]:
        """The written row for the same states, wherever there is one, and else the numbers without the correction."""
        plain = table_rows(self.gates, self.node.id, self.parents) if self.node else [[0.0]] * len(self.combinations)
        written = self._written
        if written is None or not set(written.parents) <= set(self.parents):
            return list(plain)
        own_states = list(self.node.states) if isinstance(self.node, Variable) else []
        if list(written.states.get(written.ids[0], own_states)) != own_states:
            return list(plain)
        axes = [written.states.get(id_, self._states[id_]) for id_ in written.parents]
        if prod(map(len, axes)) != len(written.rows) or len(written.rows[0]) != len(self.columns):
            return list(plain)
        rows = dict(zip(product(*axes), written.rows, strict=True))
        places = [self.parents.index(id_) for id_ in written.parents]
        combinations = product(*(self._states[id_] for id_ in self.parents))
        return [
            rows.get(tuple(states[place] for place in places), row)
            for states, row in zip(combinations, plain, strict=True)
        ]

    def _typed(self) -> list[list[str]]:
        assert isinstance(self.data, QueryDict)
        width = len(self.columns)
        return [[*self.data.getlist(f"row{number}"), *[""] * width][:width] for number in range(len(self.combinations))]

    @property
    def shape(self) -> str:
        """Posted with the numbers, so that they never land in a table that an expert's edit has reshaped."""
        return repr(self._states)

    def correction(self) -> dict[str, Any]:
        if self.data.get("shape") != self.shape:
            raise InputError("The table's parents or states have changed meanwhile. Check every number again.")
        rows = []
        for number, row in enumerate(self._typed(), 1):
            try:
                rows.append([float(text) for text in row])
            except ValueError:
                raise InputError(f"Row {number} needs a number in each place.") from None
        return super().correction() | {"parents": self.parents, "rows": rows, "states": self._states}


class SetTableForm(TableForm):
    kind = "set_table"
    title = "Give an explicit table"
    about = "Any distribution of a variable, or a utility's values."

    def correction(self) -> dict[str, Any]:
        return super().correction() | {"node": self.initial["node"]}


class AddUtilityForm(TableForm):
    kind = "add_utility"
    title = "Add a utility"
    about = "An option is worth more, or less, in some situations."

    def own_fields(self) -> dict[str, forms.Field]:
        return super().own_fields() | {"label": forms.CharField(label="Name", max_length=MAX_NAME_LENGTH)}

    def correction(self) -> dict[str, Any]:
        return super().correction() | {"id": self.new_id()}


class DropUtilityForm(CorrectionForm):
    kind = "drop_utility"
    title = "Drop a utility"
    about = "A cost or a harm that should not count."

    @classmethod
    def applies_to(cls, model: Model) -> bool:
        return bool(model.gates.utilities)

    def own_fields(self) -> dict[str, forms.Field]:
        return {"id": one_of("Utility", node_choices(self.gates.utilities.values()))}


class RegroupActionsForm(CorrectionForm):
    kind = "regroup_actions"
    title = "Regroup actions"
    about = "Actions in one group exclude each other."

    @classmethod
    def applies_to(cls, model: Model) -> bool:
        return bool(model.options)

    def own_fields(self) -> dict[str, forms.Field]:
        actions = self.model.knowledge.actions if self.model.knowledge else ()
        hint = "A new or an existing group. Left empty, each action becomes a decision of its own."
        return {
            "actions": any_of("Actions", distinct_choices((each.id, each.name) for each in actions), required=True),
            "group": forms.CharField(required=False, max_length=MAX_NAME_LENGTH, help_text=hint),
        }


class SetKnownForm(CorrectionForm):
    kind = "set_known"
    title = "Say what a decision knows"
    about = "What has been observed by the time it is made."

    @classmethod
    def applies_to(cls, model: Model) -> bool:
        return bool(model.gates.decisions)

    def own_fields(self) -> dict[str, forms.Field]:
        decision = self.gates.decisions.get(self.initial.get("decision", ""))
        if decision:
            self.initial.setdefault("known", decision.parents)
        return {
            "decision": one_of("Decision", node_choices(self.gates.decisions.values())),
            "known": any_of("Known beforehand", node_choices(self.gates.variables.values())),
        }


class OrderDecisionsForm(CorrectionForm):
    kind = "order_decisions"
    title = "Order decisions"
    about = "A later decision knows all that earlier ones did."
    MOST_PLACES = 8

    @classmethod
    def applies_to(cls, model: Model) -> bool:
        return len(model.gates.decisions) > 1

    def own_fields(self) -> dict[str, forms.Field]:
        order = self.initial.get("order", ())
        choices = node_choices(self.gates.decisions.values())
        self.initial.update({f"place{number}": id_ for number, id_ in enumerate(order)})
        places = max(len(order), min(len(choices), self.MOST_PLACES))
        return {f"place{n}": one_of(f"Decision {n + 1}", choices, required=n < 2) for n in range(places)}

    def correction(self) -> dict[str, Any]:
        order = [id_ for name, id_ in self.cleaned_data.items() if name.startswith("place") and id_]
        return {"kind": self.kind, "reason": self.cleaned_data["reason"], "order": order}


FORMS: dict[str, type[CorrectionForm]] = {
    form.kind: form
    for form in (
        AddArcForm,
        DropArcForm,
        ReverseArcForm,
        AddVariableForm,
        SetTableForm,
        AddUtilityForm,
        DropUtilityForm,
        RegroupActionsForm,
        SetKnownForm,
        OrderDecisionsForm,
    )
}
