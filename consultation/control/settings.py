"""The control knowledge of a guide: what it is about, what it may ask, and when it stops."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from consultation.control.results import Hypothesis, StopRule, UtilityName
from networks.engine.network import Network
from workspace.errors import InputError

_EXPECTED = {
    "hypothesis": "The hypothesis must be a variable and one of its states",
    "diagnoses": "Each diagnosis must be a variable and one of its states",
    "observables": "The observables must be a list of variables",
    "opening": "The opening questions must be a list of variables",
    "costs": "Each cost must be a number above zero",
    "threshold": "The threshold must be at least 0.5 and below 1",
    "utility": "The utility must be linear or entropy",
    "stop": "The stop rule must be economical, guaranteed or likely",
    "doubt": "The doubt must be at least 0 and at most 0.9",
    "check_cost": "The cost of checking a cause must be a number above zero",
    "max_questions": "The most questions must be a whole number, 0 or more",
    "use_costs": "use_costs must be true or false",
}


class GuideSettings(BaseModel):
    """With no `hypothesis` the guide is differential. `parse` is the way in for anything a user wrote."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    hypothesis: Hypothesis | None = None
    diagnoses: tuple[Hypothesis, ...] | None = None  # of a differential guide on an imported network; None: its own
    observables: tuple[str, ...] | None = None  # None: the model's own
    opening: tuple[str, ...] = ()  # asked first, in this order
    costs: dict[str, Annotated[float, Field(gt=0)]] = {}  # in place of the model's
    threshold: float = Field(default=0.9, ge=0.5, lt=1)
    utility: UtilityName = "entropy"
    stop: StopRule | None = None  # None: `guaranteed` with a hypothesis, else `economical`
    use_costs: bool = True
    # The rest is only for a differential guide.
    doubt: float = Field(default=0.1, ge=0, le=0.9)  # the share of cases that the knowledge does not describe
    check_cost: float | None = Field(default=None, gt=0)  # of a cause that has no action; None: that of a usual action
    max_questions: int | None = Field(default=None, ge=0)

    @classmethod
    def parse(cls, given: Any) -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as invalid:
            error = invalid.errors()[0]
            if not error["loc"]:
                raise InputError("The guide's settings must be a set of names and values") from None
            name = str(error["loc"][0])
            cause = f"{_EXPECTED[name]}, not {error['input']!r}" if name in _EXPECTED else f"{name} is not a setting"
            raise InputError(cause, field=name) from None

    @property
    def stop_rule(self) -> StopRule:
        return self.stop or ("guaranteed" if self.hypothesis else "economical")

    def check_against(self, network: Network) -> None:
        """Refuse names that the network does not have, and a rule that does not suit the kind of guide."""
        if self.hypothesis and self.stop == "economical":
            raise InputError("With a hypothesis, the stop rule must be guaranteed or likely", field="stop")
        claims = {"hypothesis": (self.hypothesis,) if self.hypothesis else (), "diagnoses": self.diagnoses or ()}
        named = {field: [name for name, _ in pairs] for field, pairs in claims.items()}
        named |= {"observables": list(self.observables or ()), "opening": [*self.opening], "costs": [*self.costs]}
        for field, names in named.items():
            for name in names:
                if name not in network.variables:
                    raise InputError(f"The model has no variable {name!r}", field=field)
        for field, pairs in claims.items():
            for name, state in pairs:
                states = network.variables[name].states
                if state not in states:
                    raise InputError(f"{name} has no state {state!r}; it has {', '.join(states)}", field=field)
