"""Things that may be true of a case, such as "this cause is present" or "one of these look-alikes is"."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Event:
    """True when some variable is in one of the states listed for it; if `negated`, when none is."""

    members: tuple[tuple[str, tuple[str, ...]], ...]
    negated: bool = False

    @classmethod
    def of(cls, variable: str, state: str) -> "Event":
        return cls(((variable, (state,)),))

    @classmethod
    def any_of(cls, states: Mapping[str, Iterable[str]]) -> "Event":
        return cls(tuple((variable, tuple(listed)) for variable, listed in states.items()))

    @property
    def states(self) -> dict[str, tuple[str, ...]]:
        return dict(self.members)


EventLike = Event | tuple[str, str]


def as_event(event: EventLike) -> Event:
    return event if isinstance(event, Event) else Event.of(*event)
