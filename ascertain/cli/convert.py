from pathlib import Path

import click

from ascertain.cli.terminal import open_model, reading_options, show_warnings, working


@click.command()
@click.argument("source", metavar="IN", type=click.Path(dir_okay=False, path_type=Path))
@click.argument("target", metavar="OUT", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--force", "-f", is_flag=True, help="Replace OUT if it exists.")
@click.option("--diagnosis", is_flag=True, help="Write an .xdsl of chance nodes only, as GeNIe's diagnosis needs.")
@reading_options
def convert(source: Path, target: Path, force: bool, diagnosis: bool) -> None:
    """Save the model in IN in another format.

    \b
    IN   a network (.bif .xml .net .xdsl .dne .uai), a knowledge file (.json)
         or a table or manual (.xlsx .csv .tsv .md .docx .pdf .html)
    OUT  .net (HUGIN), .xdsl (GeNIe) or .bif; or, unless IN is a network,
         .json (the knowledge file), .xlsx or .csv (its table)

    What OUT cannot hold is said on standard error. Exits with 1, and writes nothing, if it cannot be done.
    """
    from ascertain.files import write_file

    if target.exists() and not force:
        raise click.ClickException(f"{target} exists. Give --force to replace it.")
    model = open_model(source)
    with working(f"Writing {target}"):
        warnings = write_file(model, target, for_diagnosis=diagnosis)
    show_warnings(warnings)
    click.echo(f"Wrote {target}")
