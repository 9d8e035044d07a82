"""Puts a rubric's questions to a submission: build, cases, counts, sanitizers, speed.

Every submission is examined on the simulator. A GPU then adds its own verdicts, which can only take
points away, and the times. So the two machines give the same mark, speed aside.
"""

import math
import os
import re
import secrets
import shutil
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from ..errors import CourseError
from ..marks import NEEDS_GPU, group_marks, may_be_counted, unmet_need
from ..rubric import Case, Row
from .kit import NO_ROWS, Kit
from .origin import traced
from .program import Program, ending
from .runs import SIMULATOR, Run, Verdict, question, traced_question
from .salvage import Cut
from .sandbox import Sandbox

TOOLS = ("memcheck", "racecheck", "initcheck", "synccheck")
SUBMISSION_SECONDS = 360  # for all its runs
STUB = "not implemented"  # a starter's reason for skipping
MOST_ON_GPU = 8  # processes of one submission

# A submission has the GPU to itself, so that it can neither slow another nor take its memory.
gpu_turn = threading.Lock()


def fresh_seed() -> int:
    return 1 + secrets.randbelow(10**9)


def deadline_within(latest: float) -> float:
    return min(latest, time.monotonic() + SUBMISSION_SECONDS)


class Examiner:
    def __init__(self, kit: Kit, sandbox: Sandbox, jobs: int) -> None:
        """Tries the machine on a program with no rows, so that no student pays for its faults."""
        self.kit = kit
        self.sandbox = sandbox
        self.side_by_side = min(jobs, MOST_ON_GPU) if kit.arch else 1
        self.asks_nvcc = not kit.arch and bool(shutil.which(os.environ.get("NVCC", "nvcc")))
        with tempfile.TemporaryDirectory() as folder:
            trouble = self.build_empty(Path(folder))
            if trouble and self.asks_nvcc:
                print(f"nvcc will not read the sources, since {trouble}", file=sys.stderr)
                self.asks_nvcc = False
                trouble = self.build_empty(Path(folder))
            if trouble:
                raise CourseError(f"cannot build even an empty {kit.lab}: {trouble}")
            empty = Program(kit, sandbox, Path(folder))
            self.cases = {row.title: list_cases(empty, row) for row in kit.rubric.rows}
            self.machine = find_gpu(empty) if kit.arch else SIMULATOR

    def build_empty(self, folder: Path) -> str:
        built = self.kit.build({"main.cu": NO_ROWS}, self.sandbox, folder, self.asks_nvcc)
        return built.cuts[0].errors if built.cuts else built.problem

    def examine(self, sources: dict[str, bytes], seed: int, latest: float = math.inf) -> Run:
        """Runs nothing past `latest`, by time.monotonic()."""
        run = Run(self.kit.fingerprint, self.machine, seed, arch=self.kit.arch)
        with (
            tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder,
            ThreadPoolExecutor(1) as pool,
        ):
            beside = pool.submit(self.simulate, sources, seed, latest) if run.on_gpu else None
            built = self.kit.build(sources, self.sandbox, Path(folder), self.asks_nvcc)
            if built.reached_for:
                run.suspicions.append(f"it uses {', '.join(sorted(built.reached_for)[:8])}")
            if built.problem:
                return replace(run, problem=built.problem, needs_gpu=built.needs_gpu)
            program = Program(self.kit, self.sandbox, Path(folder), seed)
            if beside:
                simulated = beside.result()
                program.suspicions.update(simulated.suspicions)
                program.warnings.update(simulated.warnings)
                with gpu_turn:
                    self.ask_gpu(replace(program, deadline=deadline_within(latest)), run, simulated)
            else:
                self.ask_simulator(replace(program, deadline=deadline_within(latest)), run)
        explain_cuts(run, built.cuts)
        run.left_out.extend(dict.fromkeys(cut.errors for cut in built.cuts if not cut.needs_gpu))
        run.suspicions.extend(sorted(program.suspicions))
        run.warnings.extend(sorted(program.warnings.union(built.warnings)))
        return run

    # ---- The simulator ----

    def ask_simulator(self, program: Program, run: Run) -> None:
        """Hidden cases come last, so that nothing of them can be kept and shown with another."""
        rubric = self.kit.rubric
        rows = [row for row in rubric.rows if not row.only_speed]
        for row in rows:
            self.ask_groups(program, row, run, [g for g in row.points if g not in rubric.hidden])
            self.note_warp_tail(row, run)
            if may_be_counted(rubric, row, run):
                self.ask_counts(program, row, run)
        for row in rows:
            self.ask_groups(program, row, run, [g for g in row.points if g in rubric.hidden])

    def ask_groups(self, program: Program, row: Row, run: Run, groups: list[str]) -> None:
        verdicts = program.check(row, [c for c in self.cases[row.title] if c.group in groups])
        if row.bonus:
            verdicts = [
                replace(v, missing_row=row.name) if v.skipped == STUB else v for v in verdicts
            ]
        for group in groups:
            of_group = [verdict for verdict in verdicts if verdict.case.group == group]
            run.verdicts[question(self.kit.rubric, row, group)] = of_group

    def note_warp_tail(self, row: Row, run: Run) -> None:
        """It is the one fault that leaves an answer standing, and so costs only `clean`."""
        rubric = self.kit.rubric
        verdicts = [v for g in row.points for v in run.verdicts.get(question(rubric, row, g), [])]
        reports = [replace(v, problem=v.warp_tail) for v in verdicts if v.warp_tail]
        if row.clean_points:
            run.verdicts[question(rubric, row, "clean")] = reports[:1]

    def ask_counts(self, program: Program, row: Row, run: Run) -> None:
        rubric = self.kit.rubric
        for count in row.needs + row.counts:
            if (asked := question(rubric, row, count)) not in run.verdicts:
                run.verdicts[asked] = program.run("count", row, [count.case])[0]
        for need in row.needs:
            if (asked := traced_question(rubric, row, need)) not in run.verdicts:
                counted = run.verdicts[question(rubric, row, need)][0]
                run.verdicts[asked] = [traced(program, row, counted)]
                passes = all(done.status == "passed" for done in group_marks(rubric, row, run))
                if passes and counted.problem and not counted.needs_gpu and not row.bonus:
                    program.suspicions.add(f"{row.title} fails only when its answer is traced")

    # ---- A GPU ----

    def simulate(self, sources: dict[str, bytes], seed: int, latest: float) -> Run:
        """Beside a GPU. nvcc decides what compiles, so what the simulator refuses is no fault."""
        run = Run("", SIMULATOR, seed)
        if not (kit := self.kit.simulated):
            return replace(run, problem="the simulator does not build on this machine")
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            built = kit.build(sources, self.sandbox, Path(folder))
            if built.problem:
                return replace(run, problem=built.problem)
            program = Program(kit, self.sandbox, Path(folder), seed, deadline_within(latest))
            self.ask_simulator(program, run)
        explain_cuts(run, [replace(cut, needs_gpu=True) for cut in built.cuts])
        run.suspicions.extend(program.suspicions)
        run.warnings.extend(program.warnings.union(built.warnings))
        return run

    def ask_gpu(self, program: Program, run: Run, simulated: Run) -> None:
        def ask_cases(program: Program, row: Row, run: Run) -> None:
            self.ask_cases_again(program, row, run, simulated)

        for ask, at_once in (
            (ask_cases, self.side_by_side),
            (self.ask_sanitizers, max(1, self.side_by_side // len(TOOLS))),
            (self.ask_times, 1),
        ):
            with ThreadPoolExecutor(at_once) as pool:
                for pending in [pool.submit(ask, program, r, run) for r in self.kit.rubric.rows]:
                    pending.result()

    def ask_cases_again(self, program: Program, row: Row, run: Run, simulated: Run) -> None:
        """A group passes if it does on both machines, or on the only one that can run it."""
        rubric = self.kit.rubric
        earlier = {g: simulated.verdicts.get(question(rubric, row, g), []) for g in row.points}
        earlier = {g: vs for g, vs in earlier.items() if vs and not vs[-1].needs_gpu}
        failed = [group for group, verdicts in earlier.items() if verdicts[-1].problem]
        self.ask_groups(program, row, run, [group for group in row.points if group not in failed])
        for group, verdicts in earlier.items():
            asked = question(rubric, row, group)
            if group in failed or not any(verdict.problem for verdict in run.verdicts[asked]):
                run.verdicts[asked] = verdicts

        why = f"not counted: {simulated.problem or NEEDS_GPU}"
        counted = {question(rubric, row, count): count for count in row.needs + row.counts}
        counted |= {traced_question(rubric, row, need): need for need in row.needs}
        for asked, count in counted.items():
            unknown = [Verdict(count.case, why, needs_gpu=True)]
            run.verdicts[asked] = simulated.verdicts.get(asked, unknown)
        if reports := simulated.verdicts.get(question(rubric, row, "clean")):
            run.verdicts[question(rubric, row, "clean")] = reports

    def ask_sanitizers(self, program: Program, row: Row, run: Run) -> None:
        rubric = self.kit.rubric
        asked = question(rubric, row, "clean")
        lost = [done.item for done in group_marks(rubric, row, run) if done.status != "passed"]
        if row.clean_points and rubric.sanitized_group not in lost and asked not in run.verdicts:
            cases = [case for case in self.cases[row.title] if case.group == rubric.sanitized_group]
            with ThreadPoolExecutor(min(self.side_by_side, len(TOOLS))) as pool:
                reports = pool.map(lambda tool: sanitize(program, row, cases, tool), TOOLS)
                run.verdicts[asked] = list(filter(None, reports))

    def ask_times(self, program: Program, row: Row, run: Run) -> None:
        rubric = self.kit.rubric
        passes = all(done.status == "passed" for done in group_marks(rubric, row, run))
        if passes and not unmet_need(rubric, row, run):
            for asked, speed in {question(rubric, row, s): s for s in row.speeds}.items():
                timed = program.timed(row, speed.case, speed.yardstick)
                if not timed.problem:
                    flags = f"-n {speed.case.size} --variant {row.name},{speed.yardstick}"
                    timed = replace(timed, replay=command_for(program, row, flags))
                run.verdicts[asked] = [timed]


def command_for(program: Program, row: Row, flags: str) -> str:
    """The lab's own command line, with the seed and the block size that were graded."""
    block_size = f" --block-size {row.block}" if row.block_size else ""
    return f"./{program.kit.lab} {flags} --seed {program.seed}{block_size}"


def explain_cut(verdict: Verdict, cuts: list[Cut]) -> Verdict:
    """Puts the compiler's words in place of the skip, or the gap in the table, that a cut left."""
    for cut in cuts:
        if verdict.skipped == cut.token or (cut.row and verdict.missing_row == cut.row):
            why = NEEDS_GPU if cut.needs_gpu else "it does not compile"
            return Verdict(verdict.case, f"{why}:\n{cut.errors}", needs_gpu=cut.needs_gpu)
    return verdict


def explain_cuts(run: Run, cuts: list[Cut]) -> None:
    for verdicts in run.verdicts.values():
        verdicts[:] = [explain_cut(verdict, cuts) for verdict in verdicts]


def list_cases(empty: Program, row: Row) -> list[Case]:
    records, outcome = empty.ask_judge(empty.request("list", row, []))
    if not records or "refusal" in records[0]:
        cause = records[0]["refusal"] if records else f"{ending(outcome)}\n{outcome.output}"
        raise CourseError(f"cannot list the cases of {empty.kit.lab}: {cause}")
    listed = dict.fromkeys(Case(**record) for record in records)
    cases = list(filter(row.must_solve, listed))
    if missing := row.points.keys() - {case.group for case in cases} - set(empty.kit.rubric.hidden):
        raise CourseError(f"{empty.kit.lab}/check/rubric: {row.title} has no {min(missing)} case")
    return cases


def find_gpu(empty: Program) -> str:
    rows = empty.kit.rubric.rows
    tool = TOOLS[0] if any(row.clean_points for row in rows) else ""
    records, outcome = empty.ask_judge(empty.request("gpu", rows[0], []), tool=tool)
    if not records or records[0]["unusable"] or outcome.code != 0:
        cause = (records[0]["unusable"] if records else "") or outcome.output or ending(outcome)
        raise CourseError(f"cannot grade on the GPU: {cause.strip()}\nSIM=1 uses the simulator.")
    return str(records[0]["name"])


def sanitize(program: Program, row: Row, cases: list[Case], tool: str) -> Verdict | None:
    """The report, if the tool objects or the row fails under it."""
    verdicts, outcome = program.run("bare", row, cases, tool=tool)
    failed = next((verdict for verdict in verdicts if verdict.problem), None)
    # A race within a warp is only a warning, so the summary counts as well as the exit code.
    reported = outcome.code != 0 or re.search(r"^=+ \w+ SUMMARY: [1-9]", outcome.output, re.M)
    if not reported and not failed and len(verdicts) == len(cases):
        return None
    lines = [line[10:300] for line in outcome.output.splitlines() if line.startswith("=========")]
    lines = [line for line in lines[1:] if line.strip() and "Host Frame" not in line][:8]
    message = "\n".join([f"{tool} reports:", *lines, *([failed.problem] if failed else [])])
    replay = command_for(program, row, f"--check --bare --variant {row.name}")
    return Verdict(cases[0], message, f"compute-sanitizer --tool {tool} {replay}")
