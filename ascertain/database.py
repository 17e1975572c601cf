"""Whether the database can be used by this version."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.db import DatabaseError
from django.db.migrations.loader import MigrationLoader

from workspace.errors import InputError
from workspace.services.disk import is_lack_of_space

REMADE_APPS = {"contenttypes", "auth", "sessions", "axes"}  # Django fills these again, or their rows are short-lived

Migration = tuple[str, str]


@contextmanager
def explaining_database_errors() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        if is_lack_of_space(error):
            raise InputError(f"A disk is full or cannot be written. Make room, then try again.\n{error}") from None
        raise InputError(f"The database cannot be used. Check DATABASE_URL and the data folder.\n{error}") from None


def known_migrations(loader: MigrationLoader, migrations: Iterable[Migration]) -> list[Migration]:
    """Refuses a schema that this version would misread. A library that keeps no lasting data may have been newer."""
    named = set(migrations)
    if any(app not in REMADE_APPS for app, _ in named - loader.graph.nodes.keys()):
        raise InputError("This data comes from a newer Ascertain. Upgrade, then try again.")
    return sorted(named & loader.graph.nodes.keys())
