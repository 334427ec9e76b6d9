"""What `debug` tells of a script: as JSON, and as the sentences that the terminal and the screen show."""

from dataclasses import dataclass, field
from typing import Any

from mcterm.debugging.comparison import SEEDS, Comparison, compare, is_close
from mcterm.debugging.diagnosis import Diagnosis, diagnose
from mcterm.debugging.faults import Fault
from mcterm.debugging.finding_q import find_q
from mcterm.debugging.probe.messages import Ending
from mcterm.debugging.probe.recorder import LONGEST_EPISODE
from mcterm.debugging.recording import ScriptRecord
from mcterm.debugging.script_level import name_of
from mcterm.support.errors import InputError, SettingError
from mcterm.support.text import number, plural, printable, wrapped

_WITHOUT_A_SCRIPT = "For any other kind, use env = mcterm.debug(env, table=Q) in the script."


@dataclass(eq=False, repr=False)
class Report:
    """Its attributes, and its items, are the keys of `debug --json`."""

    diagnosis: Diagnosis
    ending: Ending | None  # None while the script is still running
    comparison: Comparison | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def level(self) -> str:
        level = self.diagnosis.level
        return level.name if level else name_of(self.diagnosis.recording.environment)

    @property
    def table(self) -> str:
        return printable(self.diagnosis.table.log.name)

    @property
    def episodes(self) -> int:
        return self.diagnosis.recording.episodes

    @property
    def update(self) -> dict[str, Any]:
        arithmetic = self.diagnosis.arithmetic
        return {
            "method": arithmetic.method and self.diagnosis.settings()["method"],
            "visits": arithmetic.visits,
            "gamma": arithmetic.gamma,
            "alpha": arithmetic.alpha,
            "epsilon": self.diagnosis.exploration.late,
        }

    @property
    def faults(self) -> list[Fault]:
        return self.diagnosis.faults

    @property
    def greedy_value(self) -> float | None:
        return self.diagnosis.greedy.value if self.diagnosis.greedy else None

    @property
    def optimal_value(self) -> float | None:
        return self.diagnosis.optimal.value if self.diagnosis.optimal else None

    @property
    def has_failed(self) -> bool:
        """Whether the script ended with an exception."""
        return bool(self.ending and self.ending.error)

    def as_dict(self) -> dict[str, Any]:
        return {
            "level": self.level,
            "table": self.table,
            "episodes": self.episodes,
            "steps": self.diagnosis.recording.steps,
            "description": self.description,
            "update": self.update,
            "faults": [{"code": f.code, "episode": f.episode, "message": f.message} for f in self.faults],
            "greedy_value": self.greedy_value,
            "optimal_value": self.optimal_value,
            "comparison": self.comparison._asdict() if self.comparison else None,
            "notes": self.notes,
            "error": (self.ending and self.ending.error) or None,
        }

    def __getitem__(self, key: str) -> Any:
        return self.as_dict()[key]

    def __repr__(self) -> str:
        """The report in plain text, which is what a notebook shows."""
        lines = [self.level, *(f"{name}: {value}" for name, value in self.facts), "", self.verdict]
        for fault in self.faults:
            lines += ["", f"{fault.title} ({fault.code})", *wrapped(fault.message, 100)]
        for sentence in filter(None, (self.outlook, *self.notes)):
            lines += ["", *wrapped(sentence, 100)]
        return "\n".join(lines)

    @property
    def description(self) -> str:
        """What the script does, as far as that is known."""
        arithmetic = self.diagnosis.arithmetic
        parts = [arithmetic.title, None if arithmetic.gamma is None else f"γ {arithmetic.gamma:g}"]
        if arithmetic.alpha_falls:
            first, last = (number(alpha, 2) for alpha in arithmetic.alpha_falls)
            parts.append(f"α from {first} to {last} {arithmetic.alpha_words}")
        elif arithmetic.alpha is not None:
            parts.append(f"α {arithmetic.alpha:g}" if isinstance(arithmetic.alpha, float) else "α 1/N")
        return ", ".join(filter(None, [*parts, self.diagnosis.exploration.words]))

    @property
    def facts(self) -> list[tuple[str, str]]:
        diagnosis = self.diagnosis
        ran = f"{plural(self.episodes, 'episode')}, {plural(diagnosis.recording.steps, 'step')}"
        if others := self.episodes - diagnosis.learning_episodes:
            ran += f"; {others:,} of them without learning"
        facts = [("it does", self.description), ("its table", self.table), ("it ran", ran)]
        if diagnosis.greedy and diagnosis.optimal:
            worth = f"{number(diagnosis.greedy.value)} at γ {diagnosis.gamma:g}"
            never = ", as it may never reach an end" if len(diagnosis.greedy.loop) else ""
            facts.append(
                ("greedy policy", f"worth {worth}{never}; the best is {number(diagnosis.optimal.value)}")
            )
            if diagnosis.argmax_value is not None and number(diagnosis.argmax_value) != number(
                diagnosis.greedy.value
            ):
                own = number(diagnosis.argmax_value)
                facts.append(
                    ("by argmax", f"worth {own}, with ties going to the first action and not split evenly")
                )
        return [(name, value) for name, value in facts if value]

    @property
    def is_cleared(self) -> bool:
        """Whether it was checked, as against having merely shown no fault."""
        return not self.faults and self.diagnosis.arithmetic.checked > 0

    @property
    def verdict(self) -> str:
        if self.faults:
            return f"{plural(len(self.faults), 'fault')} found."
        if self.is_cleared:
            checked = plural(self.diagnosis.arithmetic.checked, "episode")
            return f"No fault found. Its updates match the textbook's in the {checked} checked."
        return "No fault found, but its updates could not be checked."

    @property
    def _is_only_like_ours(self) -> bool:
        """Whether its α or its ε falls in a way that mcterm's learner can only come near to."""
        return bool(self.diagnosis.arithmetic.alpha_falls or self.diagnosis.exploration.early)

    @property
    def outlook(self) -> str:
        """How a sound script compares with mcterm's learner, and what would help."""
        if not (ours := self.comparison):
            return ""
        low, median, high = (number(value, 3) for value in (ours.values[0], ours.median, ours.values[-1]))
        settings = "the nearest" if self._is_only_like_ours else "the same"
        text = f"At {settings} settings and budget, mcterm's learner reaches {median}"
        text += f" on all of {SEEDS} seeds." if low == high else f" ({low} to {high} over {SEEDS} seeds)."
        if ours.longer_value is not None:
            text += f" With {ours.longer_episodes:,} episodes it reaches {number(ours.longer_value, 3)}."
        return f"{text} {self.advice}".strip()

    @property
    def advice(self) -> str:
        """Whether more episodes are all that it needs."""
        ours, value, best = self.comparison, self.diagnosis.own_value, self.optimal_value
        if not ours or value is None or best is None:
            return ""
        if is_close(value, best):
            return "Yours is at or near the best: it needs nothing more."
        if is_close(value, ours.aim):
            return (
                f"Yours is as good as this ε allows: exploring makes {number(best, 3)} too risky to aim for."
            )
        if value < ours.values[0] and is_close(ours.median, ours.aim):
            return "So yours may have been unlucky: try another seed, or more episodes."
        if ours.longer_value is None:
            return ""
        if is_close(ours.longer_value, ours.aim):
            return "More episodes are all that yours needs."
        if ours.longer_value > ours.median and not is_close(ours.median, ours.longer_value):
            return "More episodes would help, but slowly."
        if self._is_only_like_ours:
            return ""
        return "More episodes alone will not do: try another ε or α."


def report_on(record: ScriptRecord, variable: str | None = None) -> Report:
    """Raises InputError, with the reason, if there is nothing to report on."""
    recordings = [recording for recording in record.recordings.values() if recording.close_episodes]
    tables, refusals = [], []
    for recording in recordings:
        try:
            found = find_q(recording, variable)
        except SettingError as refusal:
            refusals.append(refusal)
            continue
        if found:
            tables.append((recording, found))
        if found and any(observed.changes for observed in found.table.episodes):
            tables = tables[-1:]
            break
    if not tables:
        raise refusals[0] if refusals else InputError(_why_nothing(record))
    recording, found = max(tables, key=lambda each: each[0].steps)
    ending = record.ending
    is_finished = ending is not None and not (ending.was_interrupted or ending.error)
    diagnosis = diagnose(recording, found, is_finished)
    report = Report(diagnosis, ending, notes=[*_notes_on_its_run(diagnosis, record), *diagnosis.notes])
    if ending and not ending.obstacle and report.is_cleared:
        report.comparison = _compared(diagnosis)
    return report


def _compared(diagnosis: Diagnosis) -> Comparison | None:
    level, value, settings = diagnosis.level, diagnosis.own_value, diagnosis.settings()
    is_like_ours = settings["method"] and settings["alpha"] and diagnosis.exploration.late is not None
    if not (level and diagnosis.optimal and is_like_ours) or value is None or diagnosis.table.first_restart:
        return None
    return compare(level.with_agent_settings({}), settings, diagnosis.recording.steps, value)


def _notes_on_its_run(diagnosis: Diagnosis, record: ScriptRecord) -> list[str]:
    ending, table, notes = record.ending, diagnosis.table, []
    if ending and ending.error:
        notes.append(f"The script failed: {printable(ending.error)}. This is what it had done by then.")
    elif ending and ending.was_interrupted:
        notes.append("The script was stopped early. This is what it had done by then.")
    if ending and ending.obstacle:
        notes.append(printable(ending.obstacle))
    if len(record.recordings) > 1:
        notes.append("It used other environments too. This report is of one of them.")
    if diagnosis.table.first_restart:
        notes.append(
            "It starts afresh with a new table. Its first run is checked, and its last table is valued."
        )
    if diagnosis.exploration.follows_own_policy:
        notes.append("Its actions do not follow Q, so it seems to be evaluating a fixed policy.")
    last = diagnosis.recording.close_episodes[-1]
    if ending and ending.was_interrupted and len(last.actions) >= LONGEST_EPISODE // 2:
        notes.append(
            f"Episode {last.number:,} never ended. Cut episodes off after so many steps, and explore."
        )
    elif not table.changed_slots:
        has_reward = any(any(episode.rewards) for episode in diagnosis.recording.close_episodes)
        why = "Check that the update is reached, and writes to this table."
        if not has_reward:
            why = (
                "No episode earned a reward, so there was nothing to learn from: explore more, or for longer."
            )
        notes.append(f"{printable(table.log.name)} never changed. {why}")
    return notes


def _why_nothing(record: ScriptRecord) -> str:
    ending = record.ending or Ending("", "", False, False, "")
    missing = ending.missing_module.partition(".")[0]
    if missing == "gym" or (ending.used_old_gym and not record.recordings):
        return (
            "it uses the old gym package. Change its import to `import gymnasium as gym`; reset then gives "
            "(state, info), and step gives five values."
        )
    if missing:
        return f"this Python has no {printable(missing)}. Name the one that you run the script with: --python PATH"
    if ending.error:
        return f"it failed before there was anything to check: {printable(ending.error)}"
    if ending.obstacle:
        return printable(ending.obstacle)
    if ending.was_interrupted and not record.episodes:
        return "it was stopped before its first episode."
    if not record.episodes:
        return f"it never stepped a Gymnasium environment in its main process. {_WITHOUT_A_SCRIPT}"
    seen = [log.name for each in record.recordings.values() for log in each.tables.values() if log.size]
    if seen:
        return (
            f"no table of it has a value for each observation and action. It has {printable(', '.join(seen))}. "
            "State values are not checked, and states of its own making belong in an ObservationWrapper."
        )
    return (
        f"no Q table was found in {plural(record.episodes, 'episode')}. mcterm looks for an array, nested lists or a "
        "dictionary with a number for each state and action."
    )
