"""Which of the course's files students may see. All others stay with the instructor."""

from pathlib import Path

from .rubric import read_rubric

ROOT = Path(__file__).resolve().parents[2]

CODE = {".cu", ".cuh", ".cpp", ".h", ".hpp", ".inc", ".inl"}
TEXT = CODE | {".md", ".mk", ".sh", ".py", ".yml", ".toml", ".txt", ".svg"}

TESTS = ("_test.cpp", "_test.cu", "_test.py", "_fuzz.cpp")

# Folders of these names stay behind, with all that is in them. Tests and specimens hold solutions.
PRIVATE = {"conformance", "instructor", "specimens", "tests"}
TEST_RUNNER = ROOT / "common/tests"  # `make test` needs it


def is_public(path: Path) -> bool:
    if PRIVATE & set(path.relative_to(ROOT).parent.parts) and path.parent != TEST_RUNNER:
        return False
    is_source = path.suffix in TEXT or path.name in ("Makefile", "rubric", "header.gcc")
    return is_source and not path.name.endswith(TESTS)


def public_files(folder: str) -> list[Path]:
    return sorted(path for path in (ROOT / folder).rglob("*") if path.is_file() and is_public(path))


def common_files() -> list[Path]:
    return [ROOT / "Makefile", *public_files("common")]


def instructor_files(lab: str) -> list[Path]:
    """The part of a lab that a submission cannot replace."""
    given = [ROOT / lab / name for name in read_rubric(ROOT / lab).given]
    return public_files(f"{lab}/check") + public_files(f"{lab}/support") + given


def contents(paths: list[Path]) -> dict[str, bytes]:
    return {str(path.relative_to(ROOT)): path.read_bytes() for path in paths}


def write_tree(folder: Path, files: dict[str, bytes]) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
