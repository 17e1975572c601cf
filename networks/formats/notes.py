"""What a format has no field for travels in one user-defined property of the node, as a query string.

That spelling holds no quote, space or semicolon, so every tool keeps it untouched. States are named as the
file spells them, so the notes stay right when someone reorders the states in the other tool.
"""

from collections.abc import Collection, Mapping
from typing import get_args
from urllib.parse import parse_qsl, urlencode

from networks.engine.network import Decision, Kind, Utility, Variable
from networks.formats.limits import MAX_NOTES_LENGTH
from networks.formats.names import identifier
from networks.formats.parsed_network import Node, ParsedNetwork
from networks.formats.scanner import number

PROPERTY = "ascertain"


def write_notes(
    node: Variable | Decision | Utility, spelt_id: str, spelt_states: Mapping[str, str], held: Collection[str]
) -> str:
    """A node's fields as a query string. `held` names those to leave out, because the format has a place for them."""
    notes = {"id": node.id if node.id != spelt_id else "", "label": node.label}
    if not isinstance(node, Utility):
        notes |= {f"state.{spelt}": state for state, spelt in spelt_states.items() if spelt != state}
        notes |= {f"label.{spelt_states[s]}": label for s, label in zip(node.states, node.state_labels, strict=False)}
    if isinstance(node, Variable):
        notes |= {f"fault.{spelt_states[state]}": "yes" for state in node.fault_states if "fault" not in held}
        notes |= {
            "kind": "" if node.kind == "auxiliary" and not node.observable else node.kind,
            "observable": "yes" if node.observable else "",
            "first": "yes" if node.asked_first else "",
            "question": node.question,
            "cost": "" if node.cost == 1 else repr(float(node.cost)),
        }
    return urlencode({key: value for key, value in notes.items() if (value or key == "label") and key not in held})


def read_notes(parsed: ParsedNetwork, node: Node, text: str) -> None:
    """Apply a node's notes. Call this after reading the tables: it renames the states that they refer to."""
    if len(text) > MAX_NOTES_LENGTH:
        node.refuse(f"has a property of more than {MAX_NOTES_LENGTH:,} characters")
    notes = dict(parse_qsl(text, keep_blank_values=True))
    if "id" in notes and node.id.startswith(identifier(notes["id"])):  # else the other tool renamed it
        node.original_id = notes["id"]
    node.label = notes.get("label", node.label)
    node.question = notes.get("question", node.question)
    node.observable |= "observable" in notes
    node.asked_first |= "first" in notes
    node.kind = next((kind for kind in get_args(Kind) if kind == notes.get("kind")), node.kind)
    if "cost" in notes:
        parsed.set_cost(node, number(notes["cost"], node.place))
    original = {state: notes.get(f"state.{state}", state) for state in node.states}
    if len(set(original.values())) < len(original):
        original = {state: state for state in node.states}
    if any(f"label.{state}" in notes for state in node.states):
        node.state_labels = tuple(notes.get(f"label.{state}", original[state]) for state in node.states)
    node.fault_states = tuple(original[s] for s in node.states if s in node.fault_states or f"fault.{s}" in notes)
    node.states = tuple(original.values())
