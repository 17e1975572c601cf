"""A backup is gzipped JSON lines: a header that names the migrations, then each table's name and its rows.

It names no database engine, and is restored into the schema that made it and then migrated, so it opens on SQLite or
PostgreSQL and in any later version.
"""

import base64
import gzip
import json
import os
import sqlite3
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from workspace.errors import InputError

FORMAT = 1
BATCH = 200
REMADE_APPS = {"contenttypes", "auth", "sessions", "axes"}  # Django fills these again, or they are only of the moment

Migration = tuple[str, str]


def write_backup(path: Path) -> int:
    """Returns the number of rows. The file appears whole or not at all."""
    with _snapshot() as alias, tempfile.TemporaryDirectory(dir=path.parent) as folder:
        loader = MigrationLoader(connections[alias])
        if not (applied := sorted(loader.applied_migrations)):
            raise InputError("There is nothing to back up here. Check --data or DATABASE_URL.")
        draft, count = Path(folder) / path.name, 0
        draft.touch(mode=0o600)
        with gzip.open(draft, "wt", encoding="utf-8", compresslevel=3) as lines:
            print(json.dumps({"ascertain_backup": FORMAT, "migrations": applied}), file=lines)
            for label, model in _models(loader, applied).items():
                columns = [field.attname for field in model._meta.concrete_fields]
                print(json.dumps({"table": label, "columns": columns}), file=lines)
                for row in model._base_manager.using(alias).values_list(*columns).iterator(BATCH):
                    print(json.dumps(row, default=_as_text), file=lines)
                    count += 1
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    return count


def restore_backup(path: Path) -> int:
    """Returns the number of rows. It never overwrites: the database must be new."""
    try:
        with gzip.open(path, "rt", encoding="utf-8") as lines:
            count = _load(lines, _prepare_schema(json.loads(lines.readline())))
    except InputError as error:
        raise InputError(error.cause, file=path.name) from None
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError, KeyError, TypeError):
        raise InputError("This is not a whole Ascertain backup. Nothing was restored.", file=path.name) from None
    call_command("migrate", verbosity=0)
    return count


@contextmanager
def _snapshot() -> Iterator[str]:
    """The alias of the database as it is at one instant. Others can go on writing."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield DEFAULT_DB_ALIAS
        return
    with tempfile.TemporaryDirectory(dir=settings.DATA_FOLDER) as folder:
        name = Path(folder) / "snapshot.sqlite3"
        connection.ensure_connection()
        with closing(sqlite3.connect(name)) as copy:
            connection.connection.backup(copy)
        connections["snapshot"] = snapshot = connection.copy("snapshot")
        snapshot.settings_dict["NAME"] = name
        with closing(snapshot):
            yield "snapshot"


def _models(loader: MigrationLoader, migrations: list[Migration]) -> dict[str, type[Model]]:
    models = loader.project_state(migrations).apps.get_models(include_auto_created=True)
    return {model._meta.label_lower: model for model in models if model._meta.app_label not in REMADE_APPS}


def _as_text(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _prepare_schema(header: dict[str, Any]) -> dict[str, type[Model]]:
    executor = MigrationExecutor(connection)
    wanted, applied = [(app, name) for app, name in header["migrations"]], set(executor.loader.applied_migrations)
    if header["ascertain_backup"] != FORMAT or not set(wanted) <= set(executor.loader.graph.nodes):
        raise InputError("This backup comes from a newer Ascertain. Upgrade, then restore it.")
    present = _models(executor.loader, sorted(applied)).values()
    if not applied <= set(wanted) or any(model._base_manager.exists() for model in present):
        raise InputError("The database is in use. Restore into a new data folder or an empty database.")
    whole_plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate(wanted, [step for step in whole_plan if (step[0].app_label, step[0].name) in wanted])
    return _models(executor.loader, wanted)


@transaction.atomic  # foreign keys are checked at the end, so tables may come in any order
def _load(lines: IO[str], models: dict[str, type[Model]]) -> int:
    pending: list[Model] = []
    count = 0

    def flush() -> None:
        if pending:
            type(pending[0])._base_manager.bulk_create(pending)
        pending.clear()

    for entry in map(json.loads, lines):
        if isinstance(entry, dict):
            flush()
            model = models[entry["table"]]
            fields: list[Any] = [model._meta.get_field(column) for column in entry["columns"]]
            for field in fields:
                field.auto_now = field.auto_now_add = False  # or every row would be stamped with the time of restoring
            continue
        pending.append(model(**{f.attname: f.to_python(value) for f, value in zip(fields, entry, strict=True)}))
        count += 1
        if len(pending) == BATCH:
            flush()
    flush()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            cursor.execute(statement)
    return count
