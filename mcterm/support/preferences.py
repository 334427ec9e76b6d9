"""What the app remembers from one run to the next. Losing it loses no work, so failures are let pass."""

from contextlib import suppress
from pathlib import Path

import msgspec

from mcterm.support.errors import McTermError
from mcterm.support.files import read_bytes, state_folder, write_bytes

_MOST_BYTES = 2**20


class Preferences(msgspec.Struct):
    light: bool = False
    selected: str = ""  # on the home screen: a bundled name or a path


def load_preferences() -> Preferences:
    try:
        return msgspec.json.decode(read_bytes(_path(), _MOST_BYTES), type=Preferences)
    except (McTermError, msgspec.DecodeError, UnicodeError):
        return Preferences()


def remember(**changes: object) -> None:
    with suppress(McTermError, UnicodeError):
        write_bytes(_path(), msgspec.json.encode(msgspec.structs.replace(load_preferences(), **changes)))


def _path() -> Path:
    return state_folder() / "preferences.json"
