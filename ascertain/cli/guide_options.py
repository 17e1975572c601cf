"""The options for a guide's settings that `consult` and `evaluate` share. One that is not given is None."""

from collections.abc import Callable
from typing import Any

import click

STOP_RULES = click.Choice(["economical", "guaranteed", "likely"])

_OPTIONS = (
    click.option("--threshold", type=float, help="The belief past which a cause is confirmed.  [default: 0.9]"),
    click.option(
        "--doubt", type=float, help="The share of cases that the knowledge does not describe.  [default: 0.1]"
    ),
    click.option("--check-cost", type=float, help="The cost of checking a cause that has no action."),
    click.option("--max-questions", type=int, help="Give the result after this many; a screen counts as one."),
    click.option("--costs/--no-costs", "use_costs", default=None, help="Whether cheap steps are preferred."),
    click.option(
        "--utility", type=click.Choice(["linear", "entropy"]), help="How a hypothesis's questions are ranked."
    ),
)


def guide_options(command: Callable[..., Any]) -> Callable[..., Any]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
