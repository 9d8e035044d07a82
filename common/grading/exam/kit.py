"""The instructor's side of a lab, built once. Each submission is compiled and linked against it."""

import os
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from simcc.refusals import says_left_out

from ..course import ROOT, common_files, contents, instructor_files, write_tree
from ..errors import CourseError
from ..files import digest
from ..rubric import Rubric, read_rubric
from .pieces import is_untouched
from .salvage import ERROR, Blame, Cut, Salvage, names_what_is_left_out
from .sandbox import Outcome, Sandbox
from .symbols import suspect_symbols, suspect_words, with_private_symbols_hidden

BUILD_SECONDS = 180  # for all attempts together
BUILD_MEMORY = 4 << 30
MOST_ATTEMPTS = 12
SHOWN_LINES = 30
COMPILED = (".cu", ".cpp")

NO_ROWS = (
    b'#include "lab.h"\nint main(int argc, char** argv) { return lab::run(argc, argv, {}); }\n'
)

# nvcc reads for a late GPU, which has every function that an earlier one has.
READ_BY_NVCC = ["SIM=0", "ARCH=compute_90", "read-by-nvcc"]

KEPT_BACK = re.compile(rb"BEGIN SOLUTION.*?END SOLUTION", re.DOTALL)

# These change no verdict.
UNRELATED = re.compile(
    r"common/(tests/|template/|grading/(?!exam/))|.*(\.md|/rubric|/studies\.txt|/reporting\.py)$"
)


def target(arch: str) -> list[str]:
    return ["SIM=0", f"ARCH={arch}"] if arch else ["SIM=1"]


def course_files(lab: str) -> dict[str, bytes]:
    files = contents(common_files() + instructor_files(lab))
    return {name: data for name, data in files.items() if not UNRELATED.match(name)}


def fingerprint(lab: str, arch: str) -> str:
    """Changes with anything of the instructor's, other than the rubric, that can change a run."""
    return digest(course_files(lab) | {"arch": arch.encode()})


def first_errors(output: str) -> str:
    lines = [line[:300] for line in output.splitlines()]
    first = next((i for i, line in enumerate(lines) if "error" in line), 0)
    return "\n".join(lines[max(0, first - 3) :][:SHOWN_LINES])


def warnings_in(output: str, lab: str) -> list[str]:
    """The first line of each that is about the lab's own files, from a build or from a run."""
    warning = rf"^(?:\S*/)?{re.escape(lab)}/(\S+?:\d+)(?::\d+)?(: warning: .*)"
    return [(place + words)[:300] for place, words in re.findall(warning, output, re.MULTILINE)]


def lacks_a_library(output: str) -> bool:
    missing = re.findall(r"(\S+): No such file", "\n".join(ERROR.findall(output)))
    return any(names_what_is_left_out(h) or h.startswith(("cublas", "curand")) for h in missing)


@dataclass(frozen=True)
class Build:
    cuts: list[Cut]  # what had to be cut out
    problem: str = ""  # why there is no program
    needs_gpu: bool = False  # and whether that is the simulator's fault
    reached_for: frozenset[str] = frozenset()  # names that no row has a use for
    warnings: tuple[str, ...] = ()


def refused(output: str, blame: Blame) -> Build:
    errors = "\n".join(ERROR.findall(output))
    if blame is Blame.UNKNOWN and (says_left_out(errors) or lacks_a_library(output)):
        blame = Blame.SIMULATOR
    if errors and blame is Blame.SIMULATOR:
        return Build([], f"it needs a real GPU:\n{first_errors(output)}", needs_gpu=True)
    return Build([], f"it does not compile:\n{first_errors(output)}")


@dataclass(frozen=True)
class Kit:
    lab: str
    arch: str  # empty for the simulator
    rubric: Rubric
    files: dict[str, bytes]  # all that a submission's build can see
    supplied: frozenset[str]  # the names of the lab's files that no submission can replace
    fingerprint: str
    judge: Path  # the program that holds the oracle
    simulated: "Kit | None" = None  # the simulator's, beside a GPU's

    def make(
        self, words: list[str], sources: dict[str, bytes], box: Sandbox, folder: Path, end: float
    ) -> Outcome:
        """Writes only the sources that have changed, so that only those are compiled again."""
        for name, data in sources.items():
            path = folder / self.lab / name
            if not path.exists() or path.read_bytes() != data:
                write_tree(folder / self.lab, {name: data})
        included = re.findall(rb'#\s*include\s*"(?:.*/)?(.+?)"', b"\n".join(sources.values()))
        compiled = [
            f"{self.lab}/{name}"
            for name in sources
            if name.endswith(COMPILED) and PurePosixPath(name).name.encode() not in included
        ]
        command = ["make", "-k", "-f", "common/grading/exam/submission.mk", *words]
        command += [f"FOLDER={self.lab}", f"SOURCES={' '.join(compiled)}"]
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            return box.run(command, folder, Path(scratch), end - time.monotonic(), BUILD_MEMORY)

    def build(
        self, sources: dict[str, bytes], sandbox: Sandbox, folder: Path, ask_nvcc: bool = False
    ) -> Build:
        """Leaves `program` in the folder."""
        write_tree(folder, self.files | {"symbols": b""})
        own = {
            name: data
            for name, data in sources.items()
            if name not in self.supplied and not is_untouched(data.decode("latin-1"))
        }
        built = self.compile(own, sandbox, folder, ask_nvcc)
        names = suspect_symbols((folder / "symbols").read_text(errors="replace"))
        return replace(built, reached_for=frozenset(names.union(*map(suspect_words, own.values()))))

    def compile(
        self, own: dict[str, bytes], sandbox: Sandbox, folder: Path, ask_nvcc: bool
    ) -> Build:
        """With `ask_nvcc`, that goes first. What it refuses does not compile, and what only the
        simulator then refuses needs a GPU.
        """
        salvage = Salvage(self.lab, own)
        end = time.monotonic() + BUILD_SECONDS

        def until_it_builds(words: list[str], blame: Blame) -> Build | None:
            """Nothing if this toolkit lacks a library, and so cannot tell."""
            first = ""
            for _ in range(MOST_ATTEMPTS):
                outcome = self.make(words, salvage.sources, sandbox, folder, end)
                if outcome.stopped and time.monotonic() >= end:
                    return Build([], f"the build did not finish within {BUILD_SECONDS} seconds")
                if outcome.stopped:
                    return Build([], f"the build {outcome.stopped}")
                if outcome.code == 0:
                    warnings = warnings_in(outcome.output, self.lab)
                    return Build(salvage.cuts, warnings=tuple(warnings))
                if words == READ_BY_NVCC and lacks_a_library(outcome.output):
                    return None
                first = first or outcome.output
                if not salvage.cut(outcome.output, blame):
                    break
            return refused(first, blame)

        by_nvcc = until_it_builds(READ_BY_NVCC, Blame.STUDENT) if ask_nvcc else None
        if by_nvcc and by_nvcc.problem:
            return by_nvcc
        on_simulator = Blame.SIMULATOR if by_nvcc else Blame.UNKNOWN
        built = until_it_builds(target(self.arch), Blame.STUDENT if self.arch else on_simulator)
        assert built is not None
        return built


def make_kit(lab: str, arch: str, jobs: int) -> Kit:
    """For a GPU, with the simulator's beside it."""
    if not arch:
        return kit_for(lab, "", jobs)
    with ThreadPoolExecutor(1) as pool:
        simulated = pool.submit(kit_for, lab, "", max(1, jobs // 2))
        kit = kit_for(lab, arch, jobs)
        try:
            return replace(kit, simulated=simulated.result())
        except CourseError as error:
            print(f"Counts will not be assessed: for the simulator, {error}", file=sys.stderr)
            return kit


def kit_for(lab: str, arch: str, jobs: int) -> Kit:
    rubric = read_rubric(ROOT / lab)
    given = " ".join(f"{lab}/{name}" for name in rubric.given if name.endswith(COMPILED))
    settings = [f"LAB={lab}", f"GIVEN={given}", f"JOBS={jobs}"]
    made = subprocess.run(
        ["make", "grading-objects", *target(arch), *settings],
        cwd=ROOT,
        env={k: v for k, v in os.environ.items() if k not in ("MAKEFLAGS", "MAKELEVEL", "MFLAGS")},
        stdout=subprocess.PIPE,
        text=True,
    )
    if made.returncode != 0:
        raise CourseError(f"the instructor's side of {lab} does not build")
    # A submission gets the lab's headers as students have them, and no code of the oracle's.
    files = {
        name: KEPT_BACK.sub(b"", data) if name.startswith(f"{lab}/check/") else data
        for name, data in course_files(lab).items()
        if not (name.startswith(f"{lab}/") and name.endswith(COMPILED))
    }
    judge, *objects = [ROOT / name for name in made.stdout.splitlines()[-1].split()]
    hidden = with_private_symbols_hidden(objects, os.environ.get("OBJCOPY", "objcopy"))
    files |= {f"objects/{number:03}.o": data for number, data in enumerate(hidden)}
    paths = [path.relative_to(ROOT / lab) for path in instructor_files(lab)]
    copies = [p.name for p in paths if p.parts[0] == "support" or p.name.endswith(COMPILED)]
    supplied = frozenset([*map(str, paths), *copies])
    return Kit(lab, arch, rubric, files, supplied, fingerprint(lab, arch), judge)
