"""make compare-simulator: the simulator's verdicts, counts and estimates beside a real GPU's.

Usage: compare.py ARCH PARTS FOLDER...   PARTS is any of times,counts,verdicts
"""

import json
import os
import re
import runpy
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, combinations, tee
from pathlib import Path
from typing import Any

from . import known_misses
from .programs import ROOT, SIMCC, SPECIMENS, Specimen, built, run, specimens_of

Json = dict[str, Any]
WORK = ROOT / "build/compare"
TOOLS = ("memcheck", "racecheck", "initcheck", "synccheck")
COUNTS = (
    "global_load_requests",
    "global_load_sectors",
    "global_store_requests",
    "global_store_sectors",
    "bank_conflicts",
)
LARGE = ["-n", "2^20"]
PATIENCE = 12  # seconds


def table(title: str, header: list[str], rows: Iterable[list[str]]) -> None:
    print(f"\n## {title}\n")
    for cells in chain([header, ["---"] * len(header)], rows):
        print(f"| {' | '.join(cells)} |", flush=True)


def build(source: Path, arch: str) -> None:
    built(
        "nvcc",
        "-std=c++17",
        "-lineinfo",
        f"-arch={arch}",
        source,
        "-lcublas",
        "-lcurand",
        "-o",
        WORK / f"{source.stem}-gpu",
    )
    built(SIMCC, f"-arch={arch}", source, "-o", WORK / source.stem)


# ---- Verdicts ----


def verdicts_of(specimen: Specimen) -> list[str]:
    on_gpu = [WORK / f"{specimen.source.stem}-gpu", specimen.name]
    simulated = run(WORK / specimen.source.stem, specimen.name)
    row = [f"`{specimen.name}`", "reports it" if simulated.returncode else "clean"]
    try:
        card = (run(*on_gpu, seconds=PATIENCE).stdout.split() or ["crashes"])[-1]
    except subprocess.TimeoutExpired:
        return [*row, "hangs", "not run, since it hangs"]
    objecting = []
    for tool in TOOLS:
        done = run(
            "timeout", "--kill-after=2", 2 * PATIENCE, "compute-sanitizer", "--tool", tool, *on_gpu
        )
        if re.search(r"SUMMARY: [1-9]", done.stdout):
            said = re.findall(r"^=+ (?!COMPUTE-SANITIZER)(\S.*)", done.stdout, re.M)[0]
            objecting.append(tool if specimen.words else f"{tool}: {said}")
        elif "SUMMARY: 0" not in done.stdout:
            objecting.append(f"({tool} gave no verdict)")
    return [*row, card, ", ".join(objecting) or "none"]


def compare_verdicts(sources: list[Path], pool: ThreadPoolExecutor) -> bool:
    specimens = [s for source in sources for s in specimens_of(source, WORK / source.stem)]
    coming, kept = tee(pool.map(verdicts_of, specimens))
    table("Verdicts", ["Specimen", "Simulator", "The card's answer", "Tools that object"], coming)
    rows = list(kept)
    wrong = [row for row, specimen in zip(rows, specimens, strict=True) if specimen.words]
    right = [row for row in rows if row not in wrong]
    named = sum(row[1] != "clean" for row in wrong)
    by_tools = sum(row[3].startswith(TOOLS) for row in wrong)
    agreed = sum(row[1:3] == ["clean", "right"] for row in right)
    print(
        f"\nOf {len(wrong)} faults, the simulator names {named} and compute-sanitizer {by_tools}."
    )
    print(f"Of {len(right)} right programs, {agreed} are right on the card and draw no report.")
    return named == len(wrong) and agreed == len(right)


# ---- Counts and estimates ----


def lab_runs(program: Path, flags: list[str]) -> list[Json]:
    """Those of the GPU's rows that could run."""
    with tempfile.NamedTemporaryFile("r") as results:
        done = run(program, *flags, "--json", results.name, seconds=600)
        if done.returncode == 3 and " memory, and " in done.stderr:  # the size does not fit
            return []
        runs = json.loads(Path(results.name).read_text())["runs"]
    return [r for r in runs if r["status"] == "passed" and r["place"] != "cpu"]


def simulated_runs(folder: Path, flags: list[str]) -> list[Json]:
    return lab_runs(ROOT / "build/simulator" / folder / folder.name, [*flags, "--repeat", "1"])


def flags_of(folder: Path) -> list[str]:
    """The lab's study `counters` names a size that both sides manage."""
    lines = (ROOT / folder / "check/studies.txt").read_text().splitlines()
    words = next((shlex.split(line)[1:] for line in lines if line.startswith("counters ")), [])
    return [
        w for before, w in zip(["", *words], words, strict=False) if "--variant" not in (before, w)
    ]


def counts_row(name: str, simulated: Json, measured: Json) -> list[str]:
    pairs = [(round(simulated[key]), round(measured[key])) for key in COUNTS]
    return [name, *(f"{a:,}" if a == b else f"**{a:,}** / {b:,}" for a, b in pairs)]


def unexplained_counts(kernel: str, simulated: Json, measured: Json) -> list[str]:
    known = [known for known in known_misses.COUNTS if kernel in known.kernels]
    strict = [key for key in COUNTS if not any(key in each.counts for each in known)]
    return [f"{kernel}: {key}" for key in strict if round(simulated[key]) != round(measured[key])]


def is_estimate_missed(name: str, estimate: float, measured: float) -> bool:
    """A row's name is as in `scan gpu-naive, n = 1024`."""
    known = name in known_misses.ESTIMATES
    return not known and max(estimate / measured, measured / estimate) > known_misses.WORST_FACTOR


def compare_counts(launches: list[Json], labs: dict[Path, list[Json]], arch: str) -> bool:
    sys.path.insert(0, str(ROOT / "reports/tools"))
    counters = runpy.run_path(str(ROOT / "reports/tools/nsight.py"))["counters"]
    measured = counters([str(WORK / "patterns-gpu")])
    kernels = [(a["kernel"], a, b) for a, b in zip(launches, measured, strict=True)]
    for folder, runs in labs.items():
        simulated: dict[str, Counter[str]] = {}
        on_card: dict[str, Counter[str]] = {}
        runs = [r for r in runs if r["place"] == "gpu" and r["n"] == runs[0]["n"]]
        runs = [r for r in runs if not r.get("yardstick") and r["variant"] != "gpu-tuned"]
        # Rows that only print are left out, since ncu repeats what they print.
        runs = [r for r in runs if r["counts"]["global_store_requests"]]
        for one in runs:
            for kernel, counts in one["kernels"].items():
                simulated.setdefault(kernel, Counter()).update(counts)
        command = [
            str(ROOT / "build" / arch / folder / folder.name),
            *flags_of(folder),
            "--repeat",
            "1",
            "--json",
            os.devnull,
        ]
        for launch in counters([*command, "--variant", ",".join({r["variant"] for r in runs})]):
            halves = {key: launch[key] / 2 for key in COUNTS}  # a row runs once more, to warm up
            on_card.setdefault(launch["kernel"], Counter()).update(halves)
        kernels += [(kernel, simulated[kernel], on_card[kernel]) for kernel in simulated]
    rows = [counts_row(f"`{kernel}`", a, b) for kernel, a, b in kernels]
    table(
        "Counts: **the simulator's** / Nsight Compute's where they differ",
        ["Kernel", *(c.replace("_", " ") for c in COUNTS)],
        rows,
    )
    print(f"\n{sum('**' not in ''.join(row) for row in rows)} of {len(rows)} kernels agree in all.")
    missed = [miss for compared in kernels for miss in unexplained_counts(*compared)]
    print(f"Differences that known_misses.py does not explain: {missed or 'none'}")
    return not missed


def compare_times(
    estimates: str, labs: list[tuple[Path, list[str], list[Json]]], arch: str
) -> bool:
    pairs = zip(
        estimates.splitlines(), run(WORK / "patterns-gpu", 11).stdout.splitlines(), strict=True
    )
    times = [(a.split()[0], float(a.split()[1]), float(b.split()[1])) for a, b in pairs]
    swapped = []
    seen: set[tuple[str, int, str]] = set()
    for folder, flags, runs in labs:
        if not runs:  # it is too much to simulate
            continue
        names = ",".join({r["variant"] for r in runs})
        on_card = lab_runs(
            ROOT / "build" / arch / folder / folder.name, [*flags, "--variant", names]
        )
        ms = {(r["problem"], r["n"], r["variant"]): r["ms"] for r in on_card}
        rows = [
            (key, r["estimated_ms"], ms[key])
            for r in runs
            if (key := (r["problem"], r["n"], r["variant"])) in ms and key not in seen
        ]
        seen |= set(ms)
        times += [
            (f"{problem} {name}, n = {n}", guess, real) for (problem, n, name), guess, real in rows
        ]
        for a, b in combinations(sorted(rows, key=lambda row: row[2]), 2):
            if a[0][:2] == b[0][:2] and b[2] > 2 * a[2] and a[1] >= b[1]:
                swapped.append(f"{a[0][0]}: {a[0][2]} and {b[0][2]}")
    table(
        "Times",
        ["Kernel or row", "Estimate, µs", "Measured, µs", "Ratio"],
        ([name, f"{1000 * a:.1f}", f"{1000 * b:.1f}", f"{a / b:.2f}"] for name, a, b in times),
    )
    errors = sorted(
        max(a / b, b / a) for name, a, b in times if not name.startswith(("fit_", "banks_"))
    )
    print(
        f"\nOn the {len(errors)} that it was not fitted to, the estimate is off by a factor of"
        f" {statistics.median(errors):.2f} in the median, and {errors[-1]:.2f} at worst."
        f" {sum(e <= 1.5 for e in errors)} are within 1.5."
    )
    print(f"Rows over twice apart that the estimate puts in the wrong order: {swapped or 'none'}")
    missed = [name for name, a, b in times if is_estimate_missed(name, a, b)]
    print(f"Estimates far off that known_misses.py does not explain: {missed or 'none'}")
    return not swapped and not missed


def main() -> None:
    arch, parts, *folders = sys.argv[1:]
    WORK.mkdir(exist_ok=True)
    sources = sorted(SPECIMENS.glob("*_*.cu")) if "verdicts" in parts else []
    right = True
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        list(pool.map(lambda source: build(source, arch), [*sources, SPECIMENS / "patterns.cu"]))
        if "times" in parts or "counts" in parts:
            profile = WORK / "patterns.json"
            estimates = pool.submit(run, WORK / "patterns", SIM_PROFILE=str(profile))
            jobs = [(f, flags) for f in map(Path, folders) for flags in ([], LARGE, flags_of(f))]
            results = pool.map(lambda job: simulated_runs(*job), jobs)
            labs = [(f, flags, runs) for (f, flags), runs in zip(jobs, results, strict=True)]
            printed = estimates.result().stdout
            if "times" in parts:
                right &= compare_times(printed, labs, arch)
            if "counts" in parts:
                counted = {f: runs for f, flags, runs in labs if flags == flags_of(f)}
                right &= compare_counts(json.loads(profile.read_text())["launches"], counted, arch)
        if sources:
            right &= compare_verdicts(sources, pool)
    sys.exit(not right)


if __name__ == "__main__":
    main()
