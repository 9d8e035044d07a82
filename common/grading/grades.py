"""A student's grade for a lab, and how it is stored."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from .errors import CourseError
from .exam.runs import Run
from .files import write_json
from .marks import Mark

MOST_WARNINGS = 8
VERSION = 1


@dataclass(frozen=True)
class Grade:
    student: str
    lab: str
    submission: str  # its path
    fingerprint: str  # of the student's sources and the instructor's
    machine: str
    seed: int
    problem: str  # why nothing could be run, if so
    marks: list[Mark]
    notes: list[str] = field(default_factory=list)  # which file was taken, and what was left out
    adjustments: list[tuple[str, float]] = field(default_factory=list)  # why, and how many points
    by_hand: float = 0  # the most that can be given for the report and the questions
    suspicions: list[str] = field(default_factory=list)  # for a person, and not in the feedback

    @property
    def earned(self) -> float:
        return added([mark.earned for mark in self.marks])

    @property
    def total(self) -> float:
        return added([self.earned, *(points for _, points in self.adjustments)])

    def assessed(self, bonus: bool) -> float:
        return added(
            [m.worth for m in self.marks if m.bonus == bonus and m.status != "not assessed"]
        )

    @property
    def not_assessed(self) -> float:
        return added([mark.worth for mark in self.marks if mark.status == "not assessed"])


def added(points: list[float]) -> float:
    """To hundredths, and with no decimals where it is whole."""
    total = round(sum(points), 2)
    return int(total) if total == int(total) else total


def grade_of(
    student: str, lab: str, submission: str, run: Run, marks: list[Mark], choice: str = ""
) -> Grade:
    """`choice` says which of the student's files was taken."""
    notes = [choice] if choice else []
    notes += [f"Left out, since it does not compile: {e.splitlines()[0]}" for e in run.left_out]
    notes += run.warnings[:MOST_WARNINGS]
    facts = (run.fingerprint, run.machine, run.seed, run.problem)
    return Grade(student, lab, submission, *facts, marks, notes, suspicions=run.suspicions)


def store(path: Path, grade: Grade) -> None:
    write_json(path, {"version": VERSION, **asdict(grade), "total": grade.total})


def stored_mark(fields: dict[str, Any]) -> Mark:
    """Where no `loss` was stored, a mark for speed is the one that has no message."""
    mark = Mark(**fields)
    if "loss" in fields or mark.status == "passed":
        return mark
    if mark.status == "failed":
        return replace(mark, loss="fault")
    return replace(mark, loss="needs gpu" if mark.message else "untimed")


def from_fields(fields: dict[str, Any]) -> Grade:
    fields = {name: value for name, value in fields.items() if name not in ("version", "total")}
    fields["marks"] = [stored_mark(mark) for mark in fields["marks"]]
    fields["adjustments"] = [tuple(pair) for pair in fields.get("adjustments", [])]
    return Grade(**fields)


def load(path: Path) -> Grade | None:
    """Nothing for a file that is missing or damaged."""
    try:
        fields = json.loads(path.read_text(encoding="utf-8"))
        if (version := fields["version"]) != VERSION:
            raise CourseError(
                f"{path} has version {version}, not {VERSION}: move it away to regrade"
            )
        return from_fields(fields)
    except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
        return None
