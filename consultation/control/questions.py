"""What a guide may ask, and at what cost."""

from collections.abc import Iterable

from consultation.control.settings import GuideSettings
from networks.engine.network import Answers, Network


def default_observables(network: Network) -> tuple[str, ...]:
    """The variables marked as observable, or else the childless ones."""
    if marked := tuple(name for name, variable in network.variables.items() if variable.observable):
        return marked
    parents = {parent for variable in network.variables.values() for parent in variable.parents}
    return tuple(name for name in network.variables if name not in parents)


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

    def next_opening(self, answers: Answers) -> str | None:
        return next((name for name in self.opening if name not in answers), None)
