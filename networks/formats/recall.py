"""What a decision knows, which differs between Ascertain and HUGIN.

In Ascertain a decision recalls what earlier ones knew and chose. In HUGIN it knows only its parents (a LIMID).
"""

import math
from dataclasses import replace

from networks.engine.decision_order import decision_turns
from networks.engine.gates import states_of
from networks.engine.limits import MAX_TABLE_ENTRIES
from networks.engine.network import Network
from networks.formats.names import listed


def missing_recall(network: Network) -> dict[str, tuple[str, ...]]:
    """The nodes that each decision recalls although they are not its parents."""
    turns = decision_turns(network) if network.decisions else {}
    missing = {}
    for name, (place, known) in turns.items():
        earlier = {other for other, each in turns.items() if each.place < place and each.known <= known}
        unlinked = (known | earlier).difference(network.decisions[name].parents)
        if unlinked:
            missing[name] = tuple(sorted(unlinked))
    return missing


def with_recall_arcs(network: Network) -> tuple[Network, list[str]]:
    """The diagram as HUGIN must be given it, and warnings of where HUGIN may still find another policy."""
    decisions = dict(network.decisions)
    too_large = []
    for name, recalled in missing_recall(network).items():
        parents = (*decisions[name].parents, *recalled)
        if math.prod(len(states_of(each, network)) for each in (name, *parents)) > MAX_TABLE_ENTRIES:
            too_large.append(name)
        else:
            decisions[name] = replace(decisions[name], parents=parents)
    places = [turn.place for turn in decision_turns(network).values()]
    unordered = [name for name, place in zip(network.decisions, places, strict=True) if places.count(place) > 1]
    messages = {
        "These decisions recall too much for a table, so in HUGIN they know only their parents": too_large,
        "These decisions have no order. HUGIN improves one at a time, and may miss their best combination": unordered,
    }
    return replace(network, decisions=decisions), [f"{text}: {listed(ids)}" for text, ids in messages.items() if ids]


def recall_warnings(network: Network) -> list[str]:
    """Warn if a diagram from HUGIN has decisions that will know more here than they did there."""
    forgetful = missing_recall(network)
    message = (
        "In HUGIN a decision knows only its parents. Here it also recalls what earlier decisions knew and chose, "
        "so the expected utility may be higher than in HUGIN"
    )
    return [f"{message}: {listed(forgetful)}"] if forgetful else []
