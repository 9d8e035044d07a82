"""make record-conformance: runs the conformance suite on a GPU, and saves what it prints."""

import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .programs import CONFORMANCE, built, run

FLAGS = ("-std=c++17", "--extended-lambda", "-w", "-lcublas", "-lcurand")


def record(source: Path, arch: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        built("nvcc", f"-arch={arch}", source, *FLAGS, "-o", f"{folder}/probes")
        done = run(f"{folder}/probes")
    if done.returncode != 0:
        sys.exit(f"{source.name} failed:\n{done.stderr}")
    (CONFORMANCE / "recorded" / f"{source.stem}.txt").write_text(done.stdout)


def main() -> None:
    sources = sorted(CONFORMANCE.glob("*.cu"))
    with ThreadPoolExecutor() as pool:
        list(pool.map(record, sources, [sys.argv[1]] * len(sources)))
    card = run("nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader").stdout
    release = run("nvcc", "--version").stdout.splitlines()[-2]
    (CONFORMANCE / "recorded/machine.txt").write_text(f"{card}{release}\n")


if __name__ == "__main__":
    main()
