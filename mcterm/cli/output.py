"""Results go to standard output; notes, progress and questions go to standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from mcterm.support.errors import InputError
from mcterm.support.text import printable

if TYPE_CHECKING:
    from rich.console import Console


def note(*messages: str) -> None:
    for message in filter(None, messages):
        click.echo(printable(message), err=True)


def console() -> "Console":
    from rich.console import Console

    return Console(markup=False, highlight=False, emoji=False)


def print_json(record: dict[str, Any]) -> None:
    from mcterm.formats.export import to_json

    click.echo(to_json(record), nl=False)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function of work done and work in all. It draws only on a terminal, and starts no thread."""
    if not sys.stderr.isatty():
        yield lambda done, total: None
        return
    from time import monotonic

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    columns = TextColumn(label), BarColumn(), TextColumn("{task.completed:,}"), TimeRemainingColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task, drawn = bar.add_task(label, total=None), [0.0]

        def update(done: int, total: int) -> None:
            if monotonic() > drawn[0] + 0.1:
                drawn[0] = monotonic()
                bar.update(task, completed=done, total=total, refresh=True)

        yield update


def check_target(path: Path, force: bool, is_ours: Callable[[Path], bool], *suffixes: str) -> None:
    """Before any work is done: may this file be written?"""
    if suffixes and path.suffix.lower() not in suffixes:
        raise InputError(f"{path}: the name must end in {' or '.join(suffixes)}.")
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: this is not a file. Give a file's name.")
    if force or not path.exists() or is_ours(path):
        return
    asking = sys.stdin.isatty() and sys.stderr.isatty()
    if not (asking and click.confirm(f"{printable(path)} holds something else. Replace it?", err=True)):
        raise InputError(f"{path} holds something else. Choose another name, or add --force to replace it.")
