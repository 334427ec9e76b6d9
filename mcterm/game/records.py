"""The file of results: SQLite, whose transactions keep it whole and let running copies share it.

Each kind of result is a table of rows that are only ever added to. Format 1 had `matches` alone. Format 2 has
more tables beside it, so an old file is migrated by adding those as they are needed.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple, TypeVar

import msgspec

from mcterm.support.errors import McTermError
from mcterm.support.files import data_folder

VERSION = 2
Row = TypeVar("Row", bound=NamedTuple)


def scores_path() -> Path:
    return data_folder() / "scores.sqlite"


def append(table: str, row: NamedTuple) -> None:
    """The row's fields are the table's columns, with the time after them."""
    with _opened(writing=True) as database:
        database.execute(f"CREATE TABLE IF NOT EXISTS {table} ({', '.join(row._fields)}, played)")
        database.execute(f"PRAGMA user_version = {VERSION}")
        database.execute(f"INSERT INTO {table} VALUES ({'?, ' * len(row)}datetime('now'))", row)


def read(table: str, row_type: type[Row]) -> list[Row]:
    """Oldest first."""
    if not scores_path().exists():
        return []
    with _opened(writing=False) as database:
        if not database.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [table]).fetchone():
            return []
        rows = database.execute(f"SELECT {', '.join(row_type._fields)} FROM {table} ORDER BY rowid")
        return [msgspec.convert(row, row_type) for row in rows]


@contextmanager
def _opened(writing: bool) -> Iterator[sqlite3.Connection]:
    path = scores_path()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(path, timeout=10, isolation_level=None)) as database:
            database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            if database.execute("PRAGMA user_version").fetchone()[0] > VERSION:
                raise McTermError(f"{path} is from a newer mcterm. Upgrade to use its results.")
            yield database
            database.execute("COMMIT")
    except (sqlite3.Error, OSError, msgspec.ValidationError) as error:
        raise McTermError(f"Cannot use the results in {path}: {error}.") from None
