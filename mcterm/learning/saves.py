"""The save format: a versioned .npz with no pickle, checked in full before the kernel sees it."""

import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from numpy.lib import format as npy

from mcterm.learning import kernel_data
from mcterm.learning.history import BINS, Mark
from mcterm.learning.settings import NAMES, Settings, check_together, parse_all, typed
from mcterm.learning.state import AgentState, checked_q
from mcterm.support import limits
from mcterm.support.arrays import Bools, Records
from mcterm.support.errors import InputError
from mcterm.support.files import PathLike, as_path, atomic_write
from mcterm.support.text import printable
from mcterm.worlds import header
from mcterm.worlds.kinds.table import TableLevel
from mcterm.worlds.level import Level
from mcterm.worlds.level_file import build
from mcterm.worlds.model import Transitions, check_size
from mcterm.worlds.spec import Origin

FORMAT, VERSION = "mcterm-save", 2
_META_BYTES = 32 * 2**20
_TABLE_TYPES = {"chance": "<f8", "lands": "<i4", "reward": "<f8", "ends": "b1", "start": "<f8"}
# The names in the file are part of the format, whatever the kernel calls them.
_STORED_BIN = np.dtype(
    [("earned", "<f8"), *((name, "<i8") for name in ("steps", "truncated", "wins", "losses"))]
)
Count = Annotated[int, msgspec.Meta(ge=0, le=2**62)]


class _Stamp(msgspec.Struct):
    format: str
    version: int


class Meta(_Stamp):
    """The JSON in the `meta` array."""

    header: dict[str, Any]
    rows: list[str]
    actions: list[str]
    table_shape: tuple[Count, Count, Count] | None  # for a level that is a bare table
    settings: dict[str, Any]
    episodes: Count
    changed_at: Count
    bin_shift: Annotated[int, msgspec.Meta(ge=0, le=50)]
    seconds: Annotated[float, msgspec.Meta(ge=0)]
    marks: list[tuple[Count, str]]
    epsilon_since: Count = 0
    # What the user chose. Format 1 did not record it, so none of those runs' settings count as chosen.
    choices: dict[str, Any] = {}


def write_save(level: Level, state: AgentState, path: Path) -> int:
    """Returns its checksum."""
    meta = Meta(
        format=FORMAT,
        version=VERSION,
        header=header.table_of(level.spec),
        rows=list(level.spec.rows),
        actions=level.actions,
        table_shape=level.model.next.shape if level.transitions else None,
        settings=state.settings.as_dict(),
        episodes=state.episodes,
        changed_at=state.changed_at,
        bin_shift=state.bin_shift,
        seconds=state.seconds,
        marks=[(mark.episode, mark.label) for mark in state.marks],
        epsilon_since=state.settings.epsilon.since,
        choices={name: typed(value) for name, value in state.settings.choices.items()},
    )
    arrays = {name: state.estimates[name] for name in kernel_data.ESTIMATE.names or ()}
    arrays["history"] = state.bins.view(_STORED_BIN)
    arrays["generator"] = np.array(state.rng_states, "<u8")
    arrays["meta"] = np.frombuffer(msgspec.json.encode(meta), np.uint8)
    if state.fixed_policy is not None:
        arrays["policy"] = state.fixed_policy
    if level.transitions:
        parts = level.transitions._asdict()
        arrays |= {f"table_{name}": parts[name].astype(code) for name, code in _TABLE_TYPES.items()}
    # np.savez_compressed has no choice of level, and its default is several times slower.
    with (
        atomic_write(path) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w") as member:
                npy.write_array(member, np.ascontiguousarray(array), allow_pickle=False)
    return _checksum(archive)


def _checksum(archive: zipfile.ZipFile) -> int:
    """Tells one save from another without reading its tables."""
    return hash(tuple(member.CRC for member in archive.infolist()))


class _Archive:
    """An open save. Whatever goes wrong while it is open becomes a refusal that names the file."""

    def __init__(self, path: PathLike) -> None:
        self.path = as_path(path)

    def __enter__(self) -> "_Archive":
        try:
            self.zip = zipfile.ZipFile(self.path)
        except OSError as error:
            raise InputError(f"{self.path}: cannot read it: {error.strerror}.") from None
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise InputError(f"{self.path}: not an mcterm save, or one that was cut short.") from None
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        self.zip.close()
        if isinstance(error, InputError):
            raise InputError(f"{self.path}: {error}") from None
        # What zipfile, zlib, NumPy's header parser and msgspec raise between them is not a closed set.
        if isinstance(error, Exception):
            raise InputError(f"{self.path}: the save is damaged: {str(error)[:120]}") from None

    def meta(self) -> Meta:
        if sum(member.file_size for member in self.zip.infolist()) > limits.SAVE_UNPACKED_BYTES:
            raise InputError(
                f"it unpacks to more than the limit of {limits.SAVE_UNPACKED_BYTES // 2**20:,} MB."
            )
        if "meta.npy" not in self.zip.namelist():
            raise InputError("a NumPy archive, but not an mcterm save.")
        text = self.array("meta", "u1", None).tobytes()
        stamp = msgspec.json.decode(text, type=_Stamp)
        _require(stamp.format == FORMAT and stamp.version > 0, "it is not marked as an mcterm save")
        if stamp.version > VERSION:
            raise InputError(
                f"saved by a newer mcterm (format {stamp.version}; this reads {VERSION}). Upgrade mcterm."
            )
        return msgspec.json.decode(text, type=Meta)

    def array(self, name: str, dtype: Any, shape: tuple[int, ...] | None) -> Any:
        """The declared type and shape are checked before any memory is spent on them."""
        with self.zip.open(f"{name}.npy") as member:
            _require(npy.read_magic(member) == (1, 0), f"{name} is not a plain array")
            found_shape, _, found_type = npy.read_array_header_1_0(member)
            if shape is None:  # any one dimension, within reason
                fits = len(found_shape) == 1 and found_shape[0] <= _META_BYTES
            else:
                fits = found_shape == shape
            _require(fits and found_type == np.dtype(dtype), f"{name} has the wrong shape or type")
            member.seek(0)
            array = npy.read_array(member, allow_pickle=False)
            _require(not member.read(1), f"{name} is too long")  # reading to the end checks the CRC
        return np.ascontiguousarray(array)


def _require(holds: Any, problem: str) -> None:
    if not holds:
        raise ValueError(problem + ".")


def peek(path: PathLike) -> Meta:
    """What a save says of itself, without reading its tables."""
    with _Archive(path) as archive:
        return archive.meta()


def checksum(path: PathLike) -> int:
    """As in `Agent.known_saves`. Refuses a file that is not a save."""
    with _Archive(path) as archive:
        archive.meta()
        return _checksum(archive.zip)


def read_save(path: PathLike) -> tuple[Level, AgentState]:
    with _Archive(path) as archive:
        meta = archive.meta()
        level = _level(archive, meta)
        _require(meta.actions == level.actions, "its actions are not its level's")
        _require(meta.changed_at <= meta.episodes <= BINS << meta.bin_shift, "its episode count is wrong")
        settings = _settings(meta)
        state = AgentState(
            settings=settings,
            fixed_policy=_policy(archive, level) if settings.policy else None,
            estimates=_estimates(archive, level),
            rng_states=tuple(archive.array("generator", "<u8", (2,)).tolist()),
            bins=_history(archive),
            bin_shift=meta.bin_shift,
            episodes=meta.episodes,
            changed_at=meta.changed_at,
            marks=tuple(Mark(episode, printable(label)) for episode, label in meta.marks),
            seconds=meta.seconds,
            known_saves=frozenset([_checksum(archive.zip)]),
        )
    return level, state


def _settings(meta: Meta) -> Settings:
    """Every one is in the save, so that no default, present or future, has a say."""
    _require(set(meta.settings) == set(NAMES), "its settings are incomplete")
    _require(meta.epsilon_since <= meta.episodes, "its ε schedule begins in the future")
    values: dict[str, Any] = {"policy": None, "sampling": "weighted"} | parse_all(meta.settings)
    values["epsilon"] = values["epsilon"].beginning_at(meta.epsilon_since)
    settings = Settings(**values, choices=parse_all(meta.choices))
    check_together(settings)
    _require(settings.choices.get("policy") in (None, settings.policy), "it names two policies")
    return settings


def _policy(archive: _Archive, level: Level) -> Bools:
    """The policy itself is in the save, so no path in its settings is ever opened."""
    policy: Bools = archive.array("policy", "b1", level.model.legal.shape).view(np.uint8) != 0
    _require((policy & level.model.legal).any(axis=1).all(), "its policy has a gap")
    return policy


def _estimates(archive: _Archive, level: Level) -> Records:
    estimates = np.zeros(level.model.legal.shape, kernel_data.ESTIMATE)
    for name in kernel_data.ESTIMATE.names or ():
        estimates[name] = values = archive.array(name, kernel_data.ESTIMATE[name], estimates.shape)
        top = 2**62 if name == "visits" else limits.ESTIMATE**2
        _require(name == "q" or ((values >= 0) & (values <= top)).all(), f"{name} is out of range")
    estimates["q"] = checked_q(estimates["q"], level.model.legal)
    return estimates


def _history(archive: _Archive) -> Records:
    bins: Records = archive.array("history", _STORED_BIN, (BINS,)).view(kernel_data.BIN)
    counts = np.array([bins[name] for name in ("steps", "truncated", "wins", "losses")])
    _require(
        (np.abs(bins["episode_return"]) <= limits.ESTIMATE).all() and counts.min() >= 0,
        "its history is wrong",
    )
    return bins


def _level(archive: _Archive, meta: Meta) -> Level:
    rows, origin = tuple(meta.rows), Origin("its level")
    if meta.table_shape is None:
        return build(replace(header.spec_from(meta.header, origin), rows=rows))
    check_size(*meta.table_shape)
    spec = replace(header.spec_from(meta.header, origin, TableLevel), rows=rows)
    parts = {
        name: archive.array(
            f"table_{name}", code, meta.table_shape[:1] if name == "start" else meta.table_shape
        )
        for name, code in _TABLE_TYPES.items()
    }
    return TableLevel(spec, [printable(action) for action in meta.actions], Transitions(**parts))
