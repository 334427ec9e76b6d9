"""What `debug` tells of a script: as JSON, and as the sentences that the terminal and the screen show."""

from dataclasses import dataclass, field
from typing import Any

from mcterm.debugging.comparison import SEEDS, Comparison, is_close
from mcterm.debugging.diagnosis import Diagnosis
from mcterm.debugging.faults import Fault
from mcterm.debugging.probe.messages import Ending
from mcterm.debugging.script_level import name_of
from mcterm.support.text import number, plural, printable, wrapped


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
        facts = [
            ("it does", self.description),
            ("its table", self.table),
            ("it ran" if self.ending else "so far", ran),
        ]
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
        text += (
            f" on all of {SEEDS} seeds."
            if low == high
            else f" in the median of {SEEDS} seeds: worst {low}, best {high}."
        )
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
        if isinstance(ours.settings["alpha"], str):
            return "More episodes alone will not do: explore more, or use a small constant α, which forgets."
        return "More episodes alone will not do: try a lower α, so that Q can settle."
