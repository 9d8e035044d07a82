"""Builds programs with simcc, and reads the specimens' lists."""

import os
import re
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
SIMCC = ROOT / "build/bin/simcc"
SPECIMENS = ROOT / "common/simulator/specimens"
CONFORMANCE = ROOT / "common/simulator/conformance"

Done = subprocess.CompletedProcess[str]


def run(*words: object, folder: Path = ROOT, seconds: float = 120, **settings: str) -> Done:
    """With nothing inherited from the make that runs the tests."""
    outer = ("MAKEFLAGS", "MAKELEVEL", "MFLAGS", "LAB", "SIM", "ARCH", "REQUIRE_GPU", "PYTHONPATH")
    environment = {name: value for name, value in os.environ.items() if name not in outer}
    return subprocess.run(
        list(map(str, words)),
        cwd=folder,
        env=environment | settings,
        timeout=seconds,
        capture_output=True,
        text=True,
        errors="replace",
    )


def built(*words: object, folder: Path = ROOT) -> None:
    done = run(*words, folder=folder, seconds=600)
    if done.returncode != 0:
        raise AssertionError(f"{' '.join(map(str, words))} failed:\n{done.stdout}{done.stderr}")


@dataclass(frozen=True)
class Specimen:
    source: Path
    name: str
    words: str  # of its report, or nothing if it is right

    def marked_lines(self) -> list[int]:
        lines = enumerate(self.source.read_text().splitlines(), 1)
        return [number for number, line in lines if re.search(rf"; +//.* {self.name}\b", line)]


def specimens_of(source: Path, *program: object) -> list[Specimen]:
    return [Specimen(source, *line.split("\t")) for line in run(*program).stdout.splitlines()]


def has_thrust() -> bool:
    return any(
        Path(top, "thrust").exists() for top in ("/usr/include", ROOT / "build/lib/simcc/fetched")
    )


class Test(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def build(self, code: str, *flags: str) -> Path:
        (self.folder / "a.cu").write_text(code)
        built(SIMCC, "a.cu", *flags, folder=self.folder)
        return self.folder / "a.out"
