import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ascertain.cli.guide_options import STOP_RULES, guide_options
from ascertain.cli.terminal import open_model, printable, reading_options

if TYPE_CHECKING:
    from consultation.control.simulation import Evaluation, RuleResult

PROGRESS_STEPS = 1000
CONFUSIONS_SHOWN = 5


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--cases", type=click.IntRange(1), default=200, show_default=True, help="How many cases to simulate.")
@click.option(
    "--seed", type=click.IntRange(0), default=0, show_default=True, help="The same seed draws the same cases."
)
@click.option("--hypothesis", metavar="VARIABLE=STATE", help="Test this one hypothesis, and not all the diagnoses.")
@click.option("--stop", "rules", type=STOP_RULES, multiple=True, help="Run this stop rule. Repeat it to compare.")
@guide_options
@click.option(
    "--gaps",
    type=float,
    default=0.1,
    show_default=True,
    help="Consult again with this share of the causes and links left out; 0 for not at all.",
)
@click.option("--seconds", type=click.FloatRange(0), default=0.05, show_default=True, help="For each stopping check.")
@click.option("--min-accuracy", type=click.FloatRange(0, 1), default=0, help="Exit with 1 if a rule falls below this.")
@click.option("--json", "as_json", is_flag=True, help="Print the whole result, with its curves, as JSON.")
@reading_options
def evaluate(
    file: Path,
    cases: int,
    seed: int,
    hypothesis: str | None,
    rules: tuple[Any, ...],
    gaps: float,
    seconds: float,
    min_accuracy: float,
    as_json: bool,
    **options: Any,
) -> None:
    """Simulate consultations, and report accuracy, questions and cost.

    Cases are drawn from the model in FILE, so this tests the guide and not whether the model is right. It also shows
    whether beliefs come true as often as they claim, and which causes get confused. Exits with 1 on a bad FILE.
    """
    from consultation.control import simulation
    from consultation.control.guide import default_settings
    from consultation.control.settings import GuideSettings

    if hypothesis is not None and "=" not in hypothesis:
        raise click.BadParameter("write it as VARIABLE=STATE", param_hint="--hypothesis")
    model = open_model(file)
    chosen = {"hypothesis": hypothesis and hypothesis.split("=", 1), **options}
    settings = GuideSettings.parse(dict(default_settings(model)) | {k: v for k, v in chosen.items() if v is not None})
    with click.progressbar(
        length=PROGRESS_STEPS, label="Simulating", file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as bar:

        def monitor(fraction: float) -> bool:
            bar.update(int(fraction * PROGRESS_STEPS) - bar.pos)
            return False

        result = simulation.evaluate(
            model, settings, cases=cases, seed=seed, seconds=seconds, rules=rules, gaps=gaps, monitor=monitor
        )
        monitor(1)
    if as_json:
        click.echo(json.dumps(result.to_json(), indent=2))
    else:
        click.echo("\n".join(map(printable, _report(result))))
    short = [rule.rule for rule in result.rules if rule.accuracy < min_accuracy]
    if short:
        raise click.ClickException(f"Accuracy is below {min_accuracy:.1%} under: {', '.join(short)}")


def _report(result: "Evaluation") -> list[str]:
    lines = []
    for rule in result.rules:
        lines += ["", f"Stop rule {rule.rule}, {result.cases:,} cases", *_figures(rule, result.cost_unit)]
    if result.with_gaps:
        lines += ["", f"With {result.gaps * 100:g}% of the causes and links left out, and a few wrong answers"]
        lines += _figures(result.with_gaps, result.cost_unit)
    return lines[1:]


def _figures(rule: "RuleResult", cost_unit: str) -> list[str]:
    unit = f" {cost_unit}".rstrip()
    ending = f"  Right in {rule.accuracy:.1%}; {rule.confirmed:.1%} ended confirmed"
    if rule.wrong_confirmations is not None:
        ending += f", {rule.wrong_confirmations:.1%} of those wrongly"
    if rule.cut_off:
        ending += f"; {rule.cut_off:.1%} cut off before an ending"
    lines = [
        ending,
        f"  Questions: mean {rule.mean_questions:.1f}, median {rule.median_questions:g}, "
        f"90th percentile {rule.p90_questions:g}; mean cost {rule.mean_cost:.1f}{unit}",
    ]
    if rule.fixed is not None:
        cost = f"mean cost with repairs {rule.cost_with_repairs:.1f}{unit}"
        lines.append(f"  Fixed in {rule.fixed:.1%}, escalated in {rule.escalated:.1%}; {cost}")
    if rule.unlisted_cases:
        share = f"{rule.unlisted_confirmed:.1%} of {rule.unlisted_cases:,}"
        lines.append(f"  Unlisted faults that ended with a listed one confirmed: {share}")
    return [
        *lines,
        *(
            f"  Believed {each.belief:6.1%}, true in {each.observed:6.1%} of {each.cases:,}"
            for each in rule.calibration
        ),
        *(f"  Took “{each.actual}” for “{each.named}”: {each.cases}" for each in rule.confusions[:CONFUSIONS_SHOWN]),
    ]
