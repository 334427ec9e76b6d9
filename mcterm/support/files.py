"""Reading users' files, and writing files so that a crash leaves the old one or the new one."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from mcterm.support.errors import InputError, McTermError

PathLike = str | os.PathLike[str]


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike) or "\0" in str(path):
        raise InputError(f"Expected a file's path, not {path!r}.")
    if str(path).endswith(("/", os.sep)):  # Path would drop the slash, and name a file after the folder
        raise InputError(f"{path}: this is a folder. Give a file's name.")
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises on a name like ~notes)


def read_bytes(path: Path, limit: int) -> bytes:
    try:
        with path.open("rb") as file:
            too_large = os.fstat(file.fileno()).st_size > limit
            data = b"" if too_large else file.read(limit + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot read it: {error.strerror}.") from None
    if too_large or len(data) > limit:
        raise InputError(f"{path}: larger than the limit of {limit // 2**20} MB.")
    return data


def read_text(path: Path, limit: int) -> str:
    text = decoded(read_bytes(path, limit))
    if text is None:
        raise InputError(f"{path}: not a text file. Save it as plain text in UTF-8.")
    return text


def decoded(data: bytes) -> str | None:
    """With every line ending in \\n. None if it is not text."""
    from charset_normalizer import from_bytes

    # Maps and tables are not prose, and judging them as prose turns a valid UTF-8 "−" into "âˆ’".
    # With nothing to judge, the first encoding in which the whole file is valid wins.
    encodings = ["utf_8", "utf_16", "cp1252"]
    text = from_bytes(data, steps=1, chunk_size=0, cp_isolation=encodings).best()
    if text is None or "\0" in str(text):
        return None
    return str(text).replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def atomic_write(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the name `path` only once it is whole and on disk.

    A process that is killed while writing leaves a hidden .part file, and the old file untouched.
    """
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".mcterm-{os.urandom(6).hex()}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise McTermError(f"Cannot write {path}: {error.strerror or error}.") from None


def write_bytes(path: Path, data: bytes) -> None:
    with atomic_write(path) as file:
        file.write(data)


def fresh_path(folder: Path, stem: str, suffix: str) -> Path:
    """A name that is not taken. Its random part keeps two running copies from choosing the same one."""
    while os.path.lexists(path := folder / f"{stem}-{os.urandom(2).hex()}{suffix}"):
        pass
    return path


def newest_first(folder: Path, suffix: str = "") -> list[Path]:
    """The visible files in a folder; none if it cannot be listed."""
    try:
        with os.scandir(folder) as entries:
            files = [
                (-entry.stat().st_mtime, entry.name)
                for entry in entries
                if entry.is_file() and entry.name.lower().endswith(suffix) and not entry.name.startswith(".")
            ]
    except OSError:
        return []
    return [folder / name for _, name in sorted(files)]


def state_folder() -> Path:
    from platformdirs import user_state_path

    return user_state_path("mcterm", appauthor=False)


def unsaved_folder() -> Path:
    return state_folder() / "unsaved"


def data_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("mcterm", appauthor=False)
