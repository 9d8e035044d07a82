"""The folders depend on each other in one direction."""

import ast
import re
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
INCLUDE = re.compile(r'(?m)^\s*#\s*include\s*"(.+?)"')
SEARCHED = ["common/include", "common/harness", "common/cli", "common", "common/simulator/include"]
PACKAGES = {
    "grading": "common/grading",
    "instructor": "common/instructor",
    "simulator": "common/simulator",
    "simcc": "common/simulator/simcc",
}

# What the files of each folder may include or import, beside their own folder.
HARNESS = ["common/include", "common/harness", "common/simulator"]
ALLOWED = {
    "common/editor": [],
    "common/simulator/include": [],
    "common/simulator/runtime": ["common/simulator/include", "common/simulator/simulator.h"],
    "common/simulator/libraries": ["common/simulator/include", "common/simulator/runtime"],
    "common/simulator/simcc": [],
    "common/simulator": [],
    "common/include": ["common/tables"],
    "common/tables": ["common/include"],
    "common/harness": HARNESS,
    "common/cli": HARNESS,
    "common/grading": [*HARNESS, "common/cli"],
    "common/instructor": ["common/grading", "common/simulator/simcc"],
}
FOR_LABS = ["common/include", "common/tables"]
IN_A_LAB = {
    "support": [],
    "solve": ["support"],
    "check": ["support"],
    "tuned": ["support", "check"],
    "lesson": [],
}


def included_by(path):
    for name in INCLUDE.findall(path.read_text()):
        places = [path.parent, *(ROOT / folder for folder in SEARCHED)]
        found = [(place / name).resolve() for place in places if (place / name).exists()]
        yield from found[:1]


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.ImportFrom) and node.level > 0:
            yield path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
        elif isinstance(node, ast.ImportFrom | ast.Import):
            names = (
                [node.module] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
            )
            for package, *rest in (name.split(".") for name in names):
                if package in PACKAGES:
                    yield ROOT.joinpath(PACKAGES[package], *rest)


def allowed_for(path):
    """Of the folders that hold the file, the first in the table decides."""
    for folder, allowed in ALLOWED.items():
        if path.is_relative_to(ROOT / folder):
            return [ROOT / name for name in (folder, *allowed)]
    lab = next(parent for parent in path.parents if (parent / "main.cu").exists())
    part = path.relative_to(lab).parts[0]
    own = [part, *IN_A_LAB[part]] if part in IN_A_LAB else ["."]
    return [lab / name for name in own] + [ROOT / name for name in FOR_LABS]


def wrong_arrows(path):
    targets = imported_by(path) if path.suffix == ".py" else included_by(path)
    allowed = allowed_for(path)
    return [target for target in targets if not any(map(target.is_relative_to, allowed))]


def sources():
    for top in (ROOT / "common", *ROOT.glob("lab[1-5]-*")):
        for path in top.rglob("*"):
            is_code = path.suffix in (".h", ".cpp", ".cu", ".cuh", ".py")
            if is_code and "tests" not in path.relative_to(ROOT).parts:
                yield path


class Layout(unittest.TestCase):
    def test_the_arrows_run_one_way(self):
        found = [f"{path} uses {target}" for path in sources() for target in wrong_arrows(path)]
        self.assertEqual(found, [])

    def test_the_arrows_are_seen(self):
        included = included_by(ROOT / "common/harness/trial.cpp")
        self.assertIn(ROOT / "common/simulator/simulator.h", included)
        imported = imported_by(ROOT / "common/instructor/handout.py")
        self.assertIn(ROOT / "common/grading/course", imported)
