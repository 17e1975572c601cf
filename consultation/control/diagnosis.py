"""What a differential guide answers."""

from dataclasses import dataclass, field

from consultation.control.results import Advice, Recommendation


@dataclass(frozen=True)
class Candidate:
    """One cause, or look-alike causes in the order in which to check them. `belief` is that any is present."""

    causes: list[str]
    belief: float
    label: str
    heading: str | None = None  # the deepest heading over all of them
    unlisted: bool = False  # it is only "something else under this heading"


@dataclass(frozen=True)
class DifferentialAdvice(Advice):
    candidates: list[Candidate] = field(default_factory=list)
    headings: dict[str, float] = field(default_factory=dict)
    heading: str | None = None  # the deepest confirmed one below the overall problem
    opposite: str | None = None  # to be asked together with `question`
    try_first: Recommendation | None = None  # a fix that is cheaper, on average, than answering first
    dangerous: list[tuple[str, float]] = field(default_factory=list)
    unexplained: list[str] = field(default_factory=list)
    guessed: list[str] = field(default_factory=list)  # slots that the ending rests on
