"""How a guide did on cases, as lines for the terminal."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from ascertain.cli.terminal import printable

if TYPE_CHECKING:
    from consultation.control.learning.held_out import RecordScore
    from consultation.control.simulation import Bin, Confusion

CONFUSIONS_SHOWN = 5


def calibration_and_confusions(calibration: Sequence["Bin"], confusions: Sequence["Confusion"]) -> list[str]:
    return [
        *(f"  Believed {each.belief:6.1%}, true in {each.observed:6.1%} of {each.cases:,}" for each in calibration),
        *(f"  Took “{each.actual}” for “{each.named}”: {each.cases}" for each in confusions[:CONFUSIONS_SHOWN]),
    ]


def show_score(title: str, score: "RecordScore") -> None:
    lines = [
        f"{title}, {score.cases:,} records",
        f"  Right in {score.accuracy:.1%}, with a mean belief of {score.belief:.1%}",
        f"  Questions: mean {score.mean_questions:.1f}",
        *calibration_and_confusions(score.calibration, score.confusions),
    ]
    click.echo("\n".join(map(printable, lines)))
