from pathlib import Path

import click

from ascertain.cli.terminal import open_model, progress_bar, show_warnings, working

FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("records", type=FILE)
@click.argument("target", type=FILE)
@click.option("--cause", default="fault", show_default=True, help="The heading of the column that says what it was.")
@click.option("--text", metavar="HEADING", help="The column with the complaint in free words.")
@click.option("--start", type=FILE, help="A knowledge file whose entries and numbers are the prior.")
@click.option("--compare", "comparing", is_flag=True, help="Also show how the guide does on records held back.")
def learn(records: Path, target: Path, cause: str, text: str | None, start: Path | None, comparing: bool) -> None:
    """Learn from RECORDS, a table with one row for each past case, and write the knowledge file TARGET.

    The other columns are observations. Exits with 1 on a bad file, and then writes nothing.
    """
    if target.suffix.lower() != ".json":
        raise click.BadParameter("name a .json file, since only a knowledge file holds all of it", param_hint="TARGET")
    prior = open_model(start) if start else None
    with working(f"Reading {records}"):
        from ascertain.cli.record_scores import show_score
        from ascertain.files import write_file
        from ascertain.records import learnt_model, read_cases
        from consultation.control.learning.held_out import compare
        from networks.diagnostic_model import Model

        found = read_cases(records, cause, text, prior)
    if comparing:
        with progress_bar("Comparing") as monitor:
            comparison = compare(Model.from_knowledge(found.knowledge), found.cases, monitor=monitor)
        show_score("Before learning", comparison.before)
        show_score(f"After learning from the other {comparison.learnt_from:,}", comparison.after)
    with progress_bar("Learning") as monitor:
        model = learnt_model(found, monitor)
    show_warnings([*model.warnings, *write_file(model, target)])
    click.echo(f"Learnt from {len(found.cases):,} records. Wrote {target}.")
