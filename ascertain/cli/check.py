import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ascertain.cli.terminal import load_model, printable, reading_options, working

if TYPE_CHECKING:
    from networks.diagnostic_model import Model


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--strict", is_flag=True, help="Exit with 1 if there is a warning.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as JSON.")
@reading_options
def check(file: Path, strict: bool, as_json: bool) -> None:
    """Check a network, a knowledge file or a table, and say what is in it.

    Warnings say what had to be assumed to read FILE. Notes say what would make it a better model, such as causes that
    no question tells apart. Exits with 1, naming the place and the cause, if FILE cannot be used.
    """
    with working(f"Checking {file}"):
        model = load_model(file)
        name = model.gates.name
        counts = _counts(model)
        notes = _notes(model)
    if as_json:
        click.echo(json.dumps({"name": name, "counts": counts, "warnings": model.warnings, "notes": notes}, indent=2))
    else:
        summary = ", ".join(f"{what}: {count:,}" for what, count in counts.items() if count)
        lines = [name or str(file), summary.capitalize().replace("_", " ")]
        lines += [f"Warning: {warning}" for warning in model.warnings] + [f"Note: {note}" for note in notes]
        click.echo("\n".join(map(printable, lines)))
    if strict and model.warnings:
        raise SystemExit(1)


def _counts(model: "Model") -> dict[str, int]:
    network = model.gates
    knowledge = model.knowledge
    if knowledge is None:
        return {
            "variables": len(network.variables),
            "arcs": sum(len(variable.parents) for variable in network.variables.values()),
            "decisions": len(network.decisions),
            "utilities": len(network.utilities),
        }
    return {
        "causes": len(knowledge.causes),
        "observations": len(knowledge.observations),
        "links": len(knowledge.links),
        "actions": len(knowledge.actions),
        "guessed_numbers": sum(number.guessed for number in model.numbers.values()),
    }


def _notes(model: "Model") -> list[str]:
    from acquisition.knowledge.gaps import find_gaps

    findings = [finding.message for finding in model.findings if finding.message not in model.warnings]
    gaps = find_gaps(model.analysis) if model.analysis else []
    return findings + [gap.message for gap in gaps if gap.kind != "look_alike"]  # those are among the findings
