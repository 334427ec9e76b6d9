"""Running `train` so that neither Ctrl+C nor a full disk loses what was learned."""

import sys
from pathlib import Path

from mcterm.cli.output import check_target, note, progress_bar
from mcterm.learning.agent import Agent
from mcterm.learning.autosave import keep_unsaved, save_over
from mcterm.learning.saves import peek
from mcterm.support.errors import InputError, McTermError
from mcterm.support.signals import on_stop_request
from mcterm.support.text import shell_word


def prepare_save(target: Path, agent: Agent, force: bool) -> None:
    def is_same_level(path: Path) -> bool:
        try:
            meta = peek(path)
        except InputError:
            return False
        return (meta.header.get("name"), meta.rows) == (agent.level.name, list(agent.level.spec.rows))

    check_target(target, force, is_same_level)


def run_and_keep(
    agent: Agent, episodes: int | None, until_stable: int | None, source: str, target: Path | None
) -> str:
    """Train, and save if asked to. Returns why it stopped."""
    first = agent.episodes
    total = agent.settings.episodes if episodes is None else episodes
    stop_requested = False

    def request_stop() -> None:
        nonlocal stop_requested
        stop_requested = True

    def step(_: Agent) -> None:
        progress(agent.episodes - first, total)
        if stop_requested:
            raise KeyboardInterrupt  # here, between episodes, the agent is whole

    agent.warm_up()
    with on_stop_request(request_stop):
        try:
            with progress_bar("episodes") as progress:
                agent.train(total, until_stable, step)
        except (KeyboardInterrupt, OSError):  # OSError: the bar's terminal has gone
            kept = _save(agent, target) if target else keep_unsaved(agent)
            path, left = shell_word(kept), first + total - agent.episodes
            resume = f"mcterm train {path} --episodes {left} --save {path}"
            resume += f" --until-stable {until_stable}" if until_stable else ""
            note(f"Stopped after {agent.episodes:,} episodes. Resume with: {resume}")
            sys.exit(1)
        if target:
            note(f"Saved {_save(agent, target)}")
        elif first:
            note(f"{source} is left as it was. Add --save to keep what is learned.")
    return "stable" if until_stable and agent.stable_for(until_stable) else "budget"


def _save(agent: Agent, target: Path) -> Path:
    try:
        saved = save_over(agent, target)
    except McTermError as error:
        try:
            kept = keep_unsaved(agent)
        except McTermError:
            raise error from None
        raise McTermError(f"{error} The run is kept in {kept}") from None
    if saved.displaced:
        note(f"The run that was in {target} is kept in {saved.displaced}")
    return saved.path
