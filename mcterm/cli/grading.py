"""What `grade` does with one table, and with a class's."""

import glob
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from mcterm.cli.output import check_target, console, note, print_json, progress_bar
from mcterm.formats.export import is_export
from mcterm.formats.grade_records import CLASS_LIST, class_list_csv, full_record, summary
from mcterm.formats.grading import Grader
from mcterm.support.errors import InputError
from mcterm.support.files import as_path, write_bytes
from mcterm.support.text import plural, printable


def run(
    grader: Grader,
    typed: Sequence[str],
    margin: float | None,
    csv_path: str | None,
    force: bool,
    as_json: bool,
) -> None:
    files = [file for pattern in typed for file in _matching(pattern)]
    is_class = len(typed) > 1 or files != list(typed)
    target = None if csv_path is None else as_path(csv_path)
    if target:
        check_target(target, force, lambda old: is_export(old, CLASS_LIST, grader.level), ".csv")
        files = _without_the_class_list(files, target, grader)
    records = (
        _grade_class(grader, files, margin, as_json)
        if is_class
        else [_grade_one(grader, files[0], margin, as_json)]
    )
    if target:
        write_bytes(target, class_list_csv(grader.level, records))
        note(f"Wrote {target}")
    if all("error" in record for record in records):
        raise InputError("none of the tables could be graded.")
    if failed := sum(margin is not None and not record.get("passed") for record in records):
        who = f"{failed:,} of {plural(len(records), 'table')} not" if is_class else "Not"
        aim = "the optimum" if grader.policy is None else "the exact values"
        note(f"{who} within {margin:g} of {aim}.")
        raise click.exceptions.Exit(1)


def _matching(pattern: str) -> list[str]:
    """Windows's shells leave a pattern such as *.npy to the program."""
    if os.path.lexists(pattern) or not ("*" in pattern or "?" in pattern):
        return [pattern]
    return sorted(glob.glob(pattern)) or [pattern]  # noqa: PTH207 (Path.glob takes no absolute pattern)


def _without_the_class_list(files: list[str], target: Path, grader: Grader) -> list[str]:
    """On a second run, *.csv takes in the list that the first one wrote."""
    others = [file for file in files if os.path.realpath(file) != os.path.realpath(target)]
    if len(others) < len(files) and not (others and is_export(target, CLASS_LIST, grader.level)):
        raise InputError(f"{target} is one of the tables. Give --csv another name.")
    return others


def _grade_one(grader: Grader, file: str, margin: float | None, as_json: bool) -> dict[str, Any]:
    result = grader.grade_in_full(file)
    if as_json:
        note(*result.warnings, f"Read as {result.reading}.")
        print_json(full_record(result, margin))
    else:
        from mcterm.render.grade_report import print_grade

        print_grade(console(), result)
    note(*result.notes)
    return {"file": file} | summary(result, margin)


def _grade_class(
    grader: Grader, files: list[str], margin: float | None, as_json: bool
) -> list[dict[str, Any]]:
    records = []
    with progress_bar("tables") as progress:
        for file in files:
            # A name that is not valid text cannot go into JSON.
            record: dict[str, Any] = {"file": os.fsencode(file).decode(errors="replace")}
            try:
                record |= summary(grader.grade(file), margin)
            except InputError as error:
                record["error"] = printable(str(error).removeprefix(f"{Path(file)}: "))
            except MemoryError:
                record["error"] = "there is not enough memory to read it."
            records.append(record)
            progress(len(records), len(files))
    if as_json:
        print_json({"grades": records})
    else:
        from mcterm.render.class_list import print_class_list

        print_class_list(console(), grader.level, records)
    note(*grader.notes)
    return records
