"""Making the report on a script, or saying why there can be none."""

from mcterm.debugging.comparison import Comparison, compare
from mcterm.debugging.diagnosis import Diagnosis, diagnose
from mcterm.debugging.finding_q import find_q
from mcterm.debugging.probe.messages import Ending
from mcterm.debugging.probe.recorder import LONGEST_EPISODE
from mcterm.debugging.recording import ScriptRecord
from mcterm.debugging.report import Report
from mcterm.support.errors import InputError, SettingError
from mcterm.support.text import plural, printable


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
        return f"this Python has no {printable(missing)}. Name the one that has its packages: --python PATH"
    if ending.error.startswith("EOFError"):
        return "it asks for input, and the screen has the keyboard. Add --json, or pipe the output."
    if ending.error:
        return f"it failed before there was anything to check: {printable(ending.error)}"
    if ending.obstacle:
        return printable(ending.obstacle)
    if ending.was_interrupted and not record.episodes:
        return "it was stopped before its first episode."
    if not record.episodes:
        return (
            "it never stepped a Gymnasium environment in its main process. "
            "For any other kind, use env = mcterm.debug(env, table=Q)."
        )
    seen = [log.name for each in record.recordings.values() for log in each.tables.values() if log.size]
    if seen:
        return (
            "no table of it has a value for each observation and action. "
            f"It has {printable(', '.join(seen))}. State values are not checked, and states of its own "
            "making belong in an ObservationWrapper."
        )
    return (
        f"no Q table was found in {plural(record.episodes, 'episode')}. mcterm looks for an array, nested "
        "lists or a dictionary with a number for each state and action."
    )
