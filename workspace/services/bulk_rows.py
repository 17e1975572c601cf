"""Reading and writing very many rows while the database is held for as short a time as possible.

Django's `bulk_create` and `bulk_update` turn values into SQL as they write, which takes several times as long as the
writing itself. Here that is done beforehand. `python -m benchmarks.large_changes` shows what others wait.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model, QuerySet

ROWS_AT_ONCE = 1_000  # SQLite takes 32,766 values in a statement
PAGE = 2_000


def in_pages(rows: QuerySet[Any, Any], pk_of: Callable[[Any], int] = lambda record: record.pk) -> Iterator[Any]:
    """Read rows in short queries, by primary key. On SQLite a long read blocks a writer, who blocks everyone."""
    page = list(rows.order_by("pk")[:PAGE])
    yield from page
    while len(page) == PAGE:
        page = list(rows.filter(pk__gt=pk_of(page[-1])).order_by("pk")[:PAGE])
        yield from page


class ReadyRows:
    """Values for some fields of one model, in the form that the database takes."""

    def __init__(self, model: type[Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        self._connection = connections[DEFAULT_DB_ALIAS]
        self._model = model
        self._fields = list(fields)
        self._table = self._connection.ops.quote_name(model._meta.db_table)
        converters = [self._field(name).get_db_prep_save for name in fields]
        self._values = [
            convert(value, self._connection) for row in rows for convert, value in zip(converters, row, strict=True)
        ]

    def fill(self, field: str, values: Sequence[int]) -> None:
        """Put in the ids that were not known beforehand."""
        self._values[self._fields.index(field) :: len(self._fields)] = values

    def insert(self, shared: Mapping[str, int]) -> list[int]:
        """Insert the rows, each with the `shared` values too, and return their primary keys."""
        columns = ", ".join(map(self._column, [*shared, *self._fields]))
        row = ", ".join([*(f"{value:d}" for value in shared.values()), *["%s"] * len(self._fields)])
        keys: list[int] = []
        with self._connection.cursor() as cursor:
            for count, values in self._parts():
                statement = f"INSERT INTO {self._table} ({columns}) VALUES {_repeated(row, count)}"
                if self._connection.vendor == "sqlite":
                    # SQLite numbers new rows in order, so the keys can be counted.
                    # Fetching them would release the GIL at each row.
                    cursor.execute(statement, values)
                    keys += range(cursor.lastrowid - count + 1, cursor.lastrowid + 1)
                else:
                    cursor.execute(f"{statement} RETURNING id", values)
                    keys += [key for (key,) in cursor.fetchall()]
        return keys

    def update(self, shared: Mapping[str, int]) -> None:
        """The first field is the primary key. Every row gets the `shared` values too."""
        settings = [f"{self._column(name)} = {value:d}" for name, value in shared.items()]
        for number, name in enumerate(self._fields[1:], start=2):
            value = f"new.column{number}"
            if self._connection.features.requires_casted_case_in_updates:  # a column of nulls has no type
                value = f"CAST({value} AS {self._field(name).cast_db_type(self._connection)})"
            settings.append(f"{self._column(name)} = {value}")
        row = ", ".join(["%s"] * len(self._fields))
        with self._connection.cursor() as cursor:
            for count, values in self._parts():
                cursor.execute(
                    f"UPDATE {self._table} SET {', '.join(settings)} "
                    f"FROM (VALUES {_repeated(row, count)}) AS new WHERE {self._table}.id = new.column1",
                    values,
                )

    def _parts(self) -> Iterator[tuple[int, list[Any]]]:
        width = len(self._fields)
        for start in range(0, len(self._values), ROWS_AT_ONCE * width):
            values = self._values[start : start + ROWS_AT_ONCE * width]
            yield len(values) // width, values

    def _field(self, name: str) -> Any:
        return self._model._meta.get_field(name)

    def _column(self, name: str) -> str:
        return str(self._connection.ops.quote_name(self._field(name).column))


def _repeated(row: str, count: int) -> str:
    return ", ".join([f"({row})"] * count)
