"""What `apply`, `match` and `explain` tell."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from typing import Literal

from ._errors import Place
from ._ir import Operation


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


@dataclass(frozen=True)
class _Counts:
    changed: bool
    rewrites: int
    dead_ops: int  # removed as unused
    clean_ups: int
    conversions: int
    phase_runs: int

    def _summary(self) -> str:
        parts = [
            _counted(self.rewrites, "rewrite"),
            _counted(self.dead_ops, "unused op") + " removed",
        ]
        others = ((self.conversions, "conversion"), (self.clean_ups, "clean-up"))
        return ", ".join(parts + [_counted(count, noun) for count, noun in others if count])


@dataclass(frozen=True)
class PhaseReport(_Counts):
    """The share of one phase in a run. Its name is "" for rules outside any `Phase`."""

    name: str

    def __str__(self) -> str:
        name = f"phase '{self.name}'" if self.name else "outside any phase"
        return f"{name}: {_counted(self.phase_runs, 'run')}, {self._summary()}"


@dataclass(frozen=True)
class Report(_Counts):
    """The counts of a run. `str` formats them for people."""

    rules: Counter[str]  # the rewrites of each rule that fired, by its name
    phases: tuple[PhaseReport, ...]
    stopped_early: bool  # by `stop_after`
    why_one_thread: str | None  # if `jobs` allowed more

    def __str__(self) -> str:
        lines = [f"{'changed' if self.changed else 'unchanged'}: {self._summary()}"]
        if len(self.phases) > 1 or self.phases[0].name:
            lines += map(str, self.phases)
        return "\n".join(lines + [f"{count:10}  {name}" for name, count in self.rules.items()])


@dataclass(frozen=True)
class Match:
    """A rule that matches an op."""

    op: Operation
    rule: str
    benefit: int
    phase: str


@dataclass(frozen=True)
class Explanation:
    """Why a rule does or does not match an op."""

    op: Operation
    rule: str
    verdict: Literal["wins", "loses", "fails", "elsewhere"]  # the last: it is for other ops
    benefit: int
    reason: str
    in_rules: Place  # of the test that failed, or else of the rule
    subject: Operation  # the op that the test looked at
    phase: str

    def __str__(self) -> str:
        outcomes = {
            "wins": f"matches, with benefit {self.benefit}",
            "loses": f"matches, but loses: {self.reason}",
        }
        outcome = outcomes.get(self.verdict, f"does not match: {self.reason}")
        return f"{self.in_rules}: rule '{self.rule}' {outcome}"
