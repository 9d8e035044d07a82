"""What a submission did. Points are worked out from this, so a new rubric needs no new run."""

import json
import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..rubric import Case, Count, Row, Rubric, Speed

SIMULATOR = "the simulator"


@dataclass(frozen=True)
class Verdict:
    case: Case
    problem: str = ""  # empty if the case passed
    replay: str = ""
    own_kernel: bool = False
    shared_memory: bool = False
    ms: float = 0
    yardstick_ms: float = 0
    needs_gpu: bool = False  # the problem is the simulator's, and not the student's
    figures: dict[str, float] = field(default_factory=dict)  # as in lab::Result
    counts: dict[str, float] = field(default_factory=dict)  # the simulator's
    costliest: dict[str, str] = field(default_factory=dict)  # a line of source, by measure
    cause: str = ""  # the mistake that the wrong answer points to
    skipped: str = ""  # the row's reason, if it skipped the case
    missing_row: str = ""  # the name that the student's table lacks, or of a bonus row's stub
    crashed: bool = False  # the program ended, or was stopped, before the case did
    warp_tail: str = ""  # the simulator's report of a race that a card forgives
    for_show: bool = False  # the counts leave out launches that the answer does not need
    by_host: str = ""  # what shows that the host worked the answer out


@dataclass(frozen=True)
class Run:
    fingerprint: str  # of the instructor's sources
    machine: str
    seed: int
    problem: str = ""  # why nothing could be run, if so
    needs_gpu: bool = False  # and whether that is the simulator's fault
    left_out: list[str] = field(default_factory=list)  # errors in the parts that did not compile
    verdicts: dict[str, list[Verdict]] = field(default_factory=dict)  # by question()
    arch: str = ""  # what it was built for, if for a GPU
    suspicions: list[str] = field(default_factory=list)  # for a person to look into
    warnings: list[str] = field(default_factory=list)  # shown to the student, and cost nothing

    @property
    def on_gpu(self) -> bool:
        return self.machine != SIMULATOR


def question(rubric: Rubric, row: Row, item: str | Speed | Count) -> str:
    """All that the rubric says about how to try an item, and no points or limits."""
    if isinstance(item, Speed):
        item = f"beside {item.yardstick} at {item.case.size}"
    elif isinstance(item, Count):
        item = f"counted at {item.case.size}"
    elif item == "clean":
        item += f" in {rubric.sanitized_group}"
    limits = f"block {row.block}, up to {row.largest}, without {sorted(row.omitted)}"
    return f"{row.title}: {item} ({limits}, {rubric.seconds} s)"


def traced_question(rubric: Rubric, row: Row, need: Count) -> str:
    how = "the host may prepare" if row.host_prepares else "in full"
    return question(rubric, row, f"traced at {need.case.size}, {how}")


def stored_verdict(fields: dict[str, Any]) -> Verdict:
    """One that was stored with no `skipped` has these facts only in the words of its time."""
    fields["case"] = Case(**fields["case"])
    verdict = Verdict(**fields)
    if "skipped" in fields:
        return verdict
    problem = verdict.problem
    missing = re.match(r'the table in main\(\) needs a row "(.*?)"', problem)
    return replace(
        verdict,
        cause=problem.partition("Likely cause: ")[2],
        skipped=problem.removeprefix("skipped: ") if problem.startswith("skipped: ") else "",
        missing_row=missing[1] if missing else "",
    )


def load_run(path: Path) -> Run | None:
    """Nothing for a file that is missing or damaged: that work is simply done again."""
    try:
        fields = json.loads(path.read_bytes())
        verdicts = {
            asked: list(map(stored_verdict, answers))
            for asked, answers in fields["verdicts"].items()
        }
        return Run(**fields | {"verdicts": verdicts})
    except (FileNotFoundError, ValueError, LookupError, TypeError, AttributeError):
        return None
