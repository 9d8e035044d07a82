"""make test-platforms: the specimens with another g++, and on aarch64 under qemu.

Usage: platforms.py COMPILER...
"""

import shutil
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor

from .programs import SPECIMENS, built, run, specimens_of

SOURCES = [
    "wrong_memory",
    "wrong_order",
    "right_order",
    "right_language",
    "right_styles",
    "right_intrinsics",
    "right_calls",
    "wrong_calls",
    "right_arithmetic",
    "wrong_locals",
    "wrong_sides",
]


def emulator_for(compiler: str) -> list[str]:
    theirs, ours = (run(gxx, "-dumpmachine").stdout.strip() for gxx in (compiler, "g++"))
    if theirs.partition("-")[0] == ours.partition("-")[0]:
        return []
    return [f"qemu-{theirs.partition('-')[0]}", "-L", f"/usr/{theirs}"]


def failures_with(compiler: str) -> tuple[int, list[str]]:
    """The number of runs, and what those that failed printed."""
    package, runs, failures = SPECIMENS.parent, 0, []
    emulator = emulator_for(compiler)
    with tempfile.TemporaryDirectory() as folder:
        for part in ("simcc", "include", "absent"):
            shutil.copytree(package / part, f"{folder}/simulator/{part}")
        runtime = [sys.executable, "-B", "-m", "simcc.runtime", f"{folder}/runtime.o", folder]
        built(*runtime, compiler, "-Werror", folder=package)
        simcc = [sys.executable, f"{folder}/simulator/simcc/main.py", "-ccbin", compiler]
        for name in SOURCES:
            source, program = SPECIMENS / f"{name}.cu", [*emulator, f"{folder}/{name}"]
            built(*simcc, source, "-o", program[-1])
            for specimen in specimens_of(source, *program):
                done = run(*program, specimen.name, OMP_NUM_THREADS="1")
                if specimen.words:
                    lines = [f"{source.name}:{line}" for line in specimen.marked_lines()]
                    passed = all(words in done.stderr for words in [specimen.words, *lines])
                else:  # its second run is of the plain copy
                    again = run(*program, specimen.name, "twice", SIM_CHECK="0")
                    passed = done.stderr == "" and done.returncode == again.returncode == 0
                runs += 1
                if not passed:
                    failures.append(f"{compiler}: {specimen.name}:\n{done.stdout}{done.stderr}")
    return runs, failures


def main(compilers: list[str]) -> None:
    for compiler in compilers:
        for tool in [compiler, *(emulator_for(compiler)[:1] if shutil.which(compiler) else [])]:
            if not shutil.which(tool):
                sys.exit(f"{tool} is not installed. .ci/run names Debian's packages.")
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(failures_with, compilers))
    runs = sum(count for count, _ in results)
    failures = [failure for _, some in results for failure in some]
    print(*failures, f"{runs - len(failures)} passed, {len(failures)} failed, 0 skipped", sep="\n")
    sys.exit(bool(failures) or not all(count for count, _ in results))


if __name__ == "__main__":
    main(sys.argv[1:])
