import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ascertain.cli.guide_options import STOP_RULES, guide_options
from ascertain.cli.record_scores import calibration_and_confusions, show_score
from ascertain.cli.terminal import open_model, printable, progress_bar, reading_options, show_warnings

if TYPE_CHECKING:
    from consultation.control.settings import GuideSettings
    from consultation.control.simulation import Evaluation, RuleResult
    from networks.diagnostic_model import Model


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
@click.option("--records", type=click.Path(dir_okay=False, path_type=Path), help="Use these past cases instead.")
@click.option("--cause", default="fault", show_default=True, help="The column of --records that says what it was.")
@click.option("--text", metavar="HEADING", help="The column of --records with the complaint in free words.")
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
    records: Path | None,
    cause: str,
    text: str | None,
    min_accuracy: float,
    as_json: bool,
    **options: Any,
) -> None:
    """Simulate consultations, and report accuracy, questions and cost.

    Cases are drawn from the model in FILE, so this tests the guide and not whether the model is right. It also shows
    whether beliefs come true as often as they claim, and which causes get confused. With --records the cases are
    real ones, which tests the model too. Exits with 1 on a bad FILE.
    """
    from consultation.control import simulation
    from consultation.control.guide import default_settings
    from consultation.control.settings import GuideSettings

    if hypothesis is not None and "=" not in hypothesis:
        raise click.BadParameter("write it as VARIABLE=STATE", param_hint="--hypothesis")
    if records and len(rules) > 1:
        raise click.BadParameter("give one rule with --records", param_hint="--stop")
    model = open_model(file)
    chosen = {"hypothesis": hypothesis and hypothesis.split("=", 1), **options}
    if records and rules:
        chosen["stop"] = rules[0]
    settings = GuideSettings.parse(dict(default_settings(model)) | {k: v for k, v in chosen.items() if v is not None})
    if records:
        _evaluate_records(model, settings, records, cause, text, min_accuracy, as_json)
        return
    with progress_bar("Simulating") as monitor:
        result = simulation.evaluate(
            model, settings, cases=cases, seed=seed, seconds=seconds, rules=rules, gaps=gaps, monitor=monitor
        )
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
    return [*lines, *calibration_and_confusions(rule.calibration, rule.confusions)]


def _evaluate_records(
    model: "Model",
    settings: "GuideSettings",
    records: Path,
    cause: str,
    text: str | None,
    min_accuracy: float,
    as_json: bool,
) -> None:
    from ascertain.records import read_cases
    from consultation.control.guide import Guide
    from consultation.control.learning.held_out import score

    found = read_cases(records, cause, text, model)
    show_warnings(found.warnings)
    with progress_bar("Consulting") as monitor:
        result = score(model, found.cases, guide=Guide(model, **dict(settings)), monitor=monitor)
    if as_json:
        click.echo(json.dumps(asdict(result), indent=2))
    else:
        show_score(f"Stop rule {settings.stop_rule}", result)
    if result.accuracy < min_accuracy:
        raise click.ClickException(f"Accuracy is below {min_accuracy:.1%}")
