"""What a guide may ask, and at what cost."""

from collections.abc import Iterable

from consultation.control.settings import GuideSettings
from networks.engine.network import Answers, Network


def default_observables(network: Network) -> tuple[str, ...]:
    """The variables marked as observable, or else the childless ones. An added variable displaces none of them."""
    variables = network.variables.values()
    own = [variable for variable in variables if not variable.added]
    if any(variable.observable for variable in own):
        return tuple(variable.id for variable in variables if variable.observable)
    parents = {parent for variable in own for parent in variable.parents}
    added = [variable for variable in variables if variable.added]
    parents |= {parent for variable in added for parent in variable.parents} & {variable.id for variable in added}
    return tuple(
        variable.id
        for variable in variables
        if variable.observable or (variable.id not in parents and not (variable.added and variable.kind == "diagnosis"))
    )


class Questions:
    """`names` holds every question once. `costs` are all 1 when costs are not in use."""

    def __init__(self, network: Network, settings: GuideSettings) -> None:
        observables: Iterable[str] | None = settings.observables
        if observables is None:
            # A childless hypothesis is a question only if the settings say so.
            asked_about = settings.hypothesis[0] if settings.hypothesis else None
            observables = (
                name
                for name in default_observables(network)
                if name != asked_about or network.variables[name].observable
            )
        self.opening = settings.opening
        self.names = tuple(dict.fromkeys((*observables, *self.opening)))
        self.costs = {
            name: settings.costs.get(name, network.variables[name].cost) if settings.use_costs else 1.0
            for name in self.names
        }

    def remaining(self, answers: Answers) -> list[str]:
        """Those neither answered nor skipped."""
        return [name for name in self.names if name not in answers]
