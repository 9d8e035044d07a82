"""Runs a built submission beside the judge, and turns the judge's records into verdicts."""

import json
import math
import os
import re
import signal
import socket
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..counts import costliest_lines
from ..rubric import Case, Row, sides_of
from .kit import Kit, warnings_in
from .runs import Verdict
from .sandbox import Outcome, Sandbox

SIMULATOR_MEMORY = 512 << 20
GPU_MEMORY = 8 << 30  # of the host
LONGEST_RECORDS = 16 << 20
JUDGE_SECONDS = 5  # that it may outlast the runner
PATIENCE = {"count": 3, "probe": 3, "bare": 6, "time": 6, "yardstick": 6}  # times `seconds`

Record = dict[str, Any]

# In the reason for a skip, these words put the blame on the simulator.
NOT_SIMULATED = re.compile(r"real GPU|needs a GPU|simulator", re.IGNORECASE)

ENDINGS = {
    signal.SIGPROF: "ran out of time. Does a loop never end?",
    signal.SIGSEGV: "crashed (segmentation fault): a bad pointer, or endless recursion?",
    signal.SIGFPE: "crashed: an integer division by zero?",
    signal.SIGXFSZ: "printed or wrote too much",
    signal.SIGKILL: "was killed, probably for using too much memory",
}


def read_records(data: bytes) -> list[Record]:
    """A judge that was stopped may have left half a line."""
    return [json.loads(line) for line in data.decode(errors="replace").split("\n")[:-1]]


def number(value: object) -> float:
    return float(value) if isinstance(value, int | float) and math.isfinite(value) else 0


def fields(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def numbers(value: object) -> dict[str, float]:
    return {name: number(each) for name, each in fields(value).items()}


def ending(outcome: Outcome) -> str:
    """Why a program left a case without a verdict."""
    if outcome.stopped:
        return outcome.stopped
    if outcome.code <= 128:
        return f"the program ended, with exit code {outcome.code}, before the answer was checked"
    last_words = "\n".join(line[:200] for line in outcome.output.splitlines()[-2:])
    known = {128 + code: words for code, words in ENDINGS.items()}
    return known.get(
        outcome.code, f"crashed with signal {outcome.code - 128}\n{last_words}".strip()
    )


def verdict_of(case: Case, record: Record, outcome: Outcome, simulated: bool) -> Verdict:
    """The status is the judge's. The report is the runner's, and may hold anything."""
    status, reason = str(record.get("status")), str(record.get("reason", ""))[:2000]
    problems = {"passed": "", "failed": reason or "failed", "skipped": f"skipped: {reason}"}
    report = fields(record.get("report"))
    lines = {line[:200]: numbers(counts) for line, counts in fields(report.get("lines")).items()}
    skipped = (reason or "no reason given") if status == "skipped" else ""
    cause = report.get("cause") or record.get("cause") or report.get("warp_tail_cause", "")
    return Verdict(
        case,
        problem=problems.get(status, ending(outcome)),
        replay=str(record.get("replay", ""))[:500],
        own_kernel=bool(report.get("own_kernel")),
        shared_memory=bool(report.get("shared_memory")),
        ms=number(report.get("ms")),
        needs_gpu=simulated and bool(NOT_SIMULATED.search(skipped)),
        figures=numbers(report.get("figures")),
        counts=numbers(report.get("counts")),
        costliest=costliest_lines(lines),
        cause=str(cause)[:500],
        skipped=skipped,
        crashed=status not in problems,
        warp_tail=str(report.get("warp_tail", ""))[:2000],
    )


def absence(row: Row, case: Case, table: list[Any]) -> Verdict | None:
    """The verdict on a row that the student's table lacks. A task has g++'s name there."""
    entries = [entry for entry in table if isinstance(entry, list) and len(entry) == 3]
    places = [
        place
        for task, name, place in entries
        if name == row.name and str(task).endswith(f"{len(row.task)}{row.task}")
    ]
    if row.place in places:
        return None
    why = (
        f'the table in main() needs a row "{row.name}" with the place'
        f" lab::{row.place.replace('-', '_')} and a function that takes a {row.task}"
    )
    return Verdict(case, why, missing_row="" if places and row.bonus else row.name)


@dataclass(frozen=True)
class Program:
    kit: Kit
    sandbox: Sandbox
    folder: Path
    seed: int = 1
    deadline: float = field(default=math.inf)  # of the whole submission, by time.monotonic()
    table: list[Any] = field(default_factory=list)  # the student's, once a runner has sent it
    suspicions: set[str] = field(default_factory=set)  # for a person to look into
    warnings: set[str] = field(default_factory=set)  # the simulator's, for the student

    def request(self, mode: str, row: Row, cases: list[Case]) -> Record:
        return {
            "mode": mode,
            "task": row.task,
            "row": row.name,
            "place": row.place,
            "block": sides_of(row.block),
            "seed": self.seed,
            "seconds": self.kit.rubric.seconds * PATIENCE.get(mode, 1),
            "cases": [{"group": c.group, "name": c.name, "shape": sides_of(c.size)} for c in cases],
            "probe": {},
        }

    def wall_seconds(self, request: Record) -> float:
        return float(min(30 + 6 * request["seconds"], self.deadline - time.monotonic()))

    def start(
        self,
        sandbox: Sandbox,
        command: list[str],
        folder: Path,
        scratch: Path,
        seconds: float,
        channel: socket.socket | None,
    ) -> Outcome:
        gpu = bool(self.kit.arch)
        memory = GPU_MEMORY if gpu else SIMULATOR_MEMORY
        return sandbox.run(command, folder, scratch, seconds, memory, gpu, channel)

    def ask_judge(
        self, request: Record, channel: socket.socket | None = None, tool: str = ""
    ) -> tuple[list[Record], Outcome]:
        """It has a sandbox of its own, so no runner sees its program or its records."""
        sandbox = replace(self.sandbox, as_nobody=False)
        seconds = self.wall_seconds(request) + JUDGE_SECONDS
        with tempfile.TemporaryDirectory() as name:
            records = Path(name, "records")
            records.touch()
            Path(name, "request").write_text(json.dumps(request))  # any user can see arguments
            command = [*sanitizer(tool), f"./{self.kit.judge.name}"]
            command += [f"{sandbox.inside(Path(name))}/{file}" for file in ("request", "records")]
            folder = self.kit.judge.parent
            outcome = self.start(sandbox, command, folder, Path(name), seconds, channel)
            with records.open("rb") as file:
                return read_records(file.read(LONGEST_RECORDS)), outcome

    def judge_whoever_calls(
        self, request: Record, listener: socket.socket
    ) -> tuple[list[Record], Outcome]:
        try:
            channel, _ = listener.accept()
        except OSError:  # the runner has ended before it came to lab::run
            return [], Outcome(0, "", "")
        with channel:
            return self.ask_judge(request, channel)

    def ask_both(self, request: Record, tool: str) -> tuple[list[Record], Outcome]:
        """The judge's records, and how the runner ended."""
        seconds = self.wall_seconds(request)
        if seconds <= 0:
            return [], Outcome(0, "", "not run: earlier rows used up the submission's time")
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name,
            listening_in(Path(name)) as listener,
            ThreadPoolExecutor(1) as pool,
        ):
            judging = pool.submit(self.judge_whoever_calls, request, listener)
            try:
                command = [*sanitizer(tool), "./program"]
                ended = self.start(self.sandbox, command, self.folder, Path(name), seconds, None)
            finally:
                listener.shutdown(socket.SHUT_RDWR)
            records, judged = judging.result()
        if records and "spoiled" in records[-1]:
            self.suspicions.add("it writes to the channel between the runner and the judge")
            ended = replace(ended, stopped="it wrote to the grader's channel")
        elif judged.code != 0 and not ended.stopped:
            ended = replace(ended, stopped=f"the oracle could not judge this: {ending(judged)}")
        return records, ended

    def verdicts(
        self, request: Record, row: Row, cases: list[Case], tool: str = ""
    ) -> tuple[list[Verdict], Outcome]:
        records: list[Record] = []
        outcome = Outcome(0, "", "")
        if not self.table or not absence(row, cases[0], self.table):
            records, outcome = self.ask_both(request, tool)
        # A program can print what it likes, so nothing is shown of a run with a hidden case.
        if not self.kit.arch and not any(case.group in self.kit.rubric.hidden for case in cases):
            self.warnings.update(warnings_in(outcome.output, self.kit.lab))
        if records and isinstance(table := records[0].get("table"), list):
            self.table[:] = table or [None]
        if self.table and (absent := absence(row, cases[0], self.table)):
            return [replace(absent, case=case) for case in cases], outcome
        if records and "refusal" in records[-1]:
            return [Verdict(case, records[-1]["refusal"] or "?") for case in cases], outcome
        latest = {record.get("case"): record for record in records}
        verdicts = [
            verdict_of(case, latest[i], outcome, not self.kit.arch)
            for i, case in enumerate(cases)
            if i in latest
        ]
        return verdicts or [Verdict(cases[0], ending(outcome), crashed=True)], outcome

    def run(
        self, mode: str, row: Row, cases: list[Case], tool: str = ""
    ) -> tuple[list[Verdict], Outcome]:
        """Verdicts up to the first failure of each group, for as long as the runner lived. That
        runs under a tool of compute-sanitizer if one is named."""
        return self.verdicts(self.request(mode, row, cases), row, cases, tool)

    def probe(self, mode: str, row: Row, case: Case, probe: Record) -> Verdict:
        request = self.request(mode, row, [case]) | {"probe": probe}
        return self.verdicts(request, row, [case])[0][0]

    def check(self, row: Row, cases: list[Case]) -> list[Verdict]:
        """Starts the program again after a crash, which then costs only its own group."""
        verdicts: list[Verdict] = []
        while cases:
            verdicts += self.run("check", row, cases)[0]
            failed = {verdict.case.group for verdict in verdicts if verdict.problem}
            done = {verdict.case for verdict in verdicts}
            cases = [case for case in cases if case.group not in failed and case not in done]
        return verdicts

    def timed(self, row: Row, case: Case, yardstick: str) -> Verdict:
        """Beside one of the lab's yardsticks or, if it has none of that name, a student's row."""
        timed = self.run("time", row, [case])[0][0]
        if timed.problem:
            return timed
        other = replace(row, name=yardstick)
        if records := self.ask_judge(self.request("yardstick", other, [case]))[0]:
            return replace(timed, yardstick_ms=number(records[0].get("ms")))
        beside = self.run("time", replace(other, block_size=256, block_shape=""), [case])[0][0]
        return replace(timed, yardstick_ms=0 if beside.problem else beside.ms)


def listening_in(folder: Path) -> socket.socket:
    """A socket with a name, since compute-sanitizer need not pass an open file on to its child.
    The folder's own path may be too long for an address."""
    listener = socket.socket(socket.AF_UNIX)
    opened = os.open(folder, os.O_PATH)
    try:
        listener.bind(f"/proc/self/fd/{opened}/channel")
    finally:
        os.close(opened)
    (folder / "channel").chmod(0o666)  # for a runner that is nobody
    listener.listen()
    return listener


def sanitizer(tool: str) -> list[str]:
    line = f"compute-sanitizer --tool {tool} --error-exitcode 99 --print-limit 2"
    return line.split() if tool else []
