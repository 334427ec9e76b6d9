"""Running `train` so that neither Ctrl+C nor a full disk loses what was learned."""

import shlex
import signal
import sys
from pathlib import Path

from mcterm.cli.output import check_target, note, progress_bar
from mcterm.learning.agent import Agent
from mcterm.learning.filing import keep_unsaved
from mcterm.learning.saves import load_agent, peek
from mcterm.support.errors import InputError, McTermError
from mcterm.support.files import as_path


def prepare_save(target: Path, agent: Agent, force: bool) -> None:
    def is_same_level(path: Path) -> bool:
        try:
            meta = peek(path)
        except InputError:
            return False
        return (meta.header.get("name"), meta.rows) == (agent.level.name, list(agent.level.plan.rows))

    check_target(target, force, is_same_level)


def run_and_keep(
    agent: Agent, episodes: int | None, until_stable: int | None, source: str, target: Path | None
) -> str:
    """Train, and save if asked to. Returns why it stopped."""
    first = agent.episodes
    total = agent.settings.episodes if episodes is None else episodes
    caught: list[int] = []

    def step(_: Agent) -> None:
        progress(agent.episodes - first, total)
        if caught:
            raise KeyboardInterrupt  # here, between episodes, the agent is whole

    agent.warm_up()
    signals = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    signals = [number for number in signals if signal.getsignal(number) != signal.SIG_IGN]  # as under nohup
    earlier = [signal.signal(number, lambda number, _: caught.append(number)) for number in signals]
    try:
        try:
            with progress_bar("episodes") as progress:
                agent.train(total, until_stable, step)
        except (KeyboardInterrupt, OSError):  # OSError: the bar's terminal has gone
            kept = _save(agent, source, target) if target else keep_unsaved(agent)
            path, left = shlex.quote(str(kept)), first + total - agent.episodes
            resume = f"mcterm train {path} --episodes {left} --save {path}"
            resume += f" --until-stable {until_stable}" if until_stable else ""
            note(f"Stopped after {agent.episodes:,} episodes. Resume with: {resume}")
            sys.exit(1)
        if target:
            note(f"Saved {_save(agent, source, target)}")
        elif first:
            note(f"{source} is left as it was. Add --save to keep what is learned.")
    finally:
        for number, handler in zip(signals, earlier, strict=True):
            signal.signal(number, handler)
    return "stable" if until_stable and agent.stable_for(until_stable) else "budget"


def _save(agent: Agent, source: str, target: Path) -> Path:
    try:
        _keep_replaced(source, target)
        return agent.save(target)
    except McTermError as error:
        try:
            kept = keep_unsaved(agent)
        except McTermError:
            raise error from None
        raise McTermError(f"{error} The run is kept in {kept}") from None


def _keep_replaced(source: str, target: Path) -> None:
    """Another run in the way is moved aside. The run being continued needs no copy."""
    if not target.is_file() or (as_path(source).exists() and target.samefile(as_path(source))):
        return
    try:
        earlier = load_agent(target)
    except InputError:
        return  # no save, so the user has agreed to replace it
    note(f"The run that was in {target} is kept in {keep_unsaved(earlier)}")
