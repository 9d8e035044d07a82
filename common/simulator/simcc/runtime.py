"""Builds the runtime, which every program links, and keeps it for the next time.

The Makefile runs this as: python3 -m simcc.runtime OBJECT FOLDER_FOR_PARTS COMPILER [FLAG...]
"""

import fcntl
import hashlib
import os
import shlex
import sys
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from .gxx import HOME, run

PREBUILT = HOME.parent / "runtime.o"  # by `make simcc`
SHARED_NAME = "libsimcc.so"

# The same code serves in a program and as a shared library.
FLAGS = shlex.split("""
    -std=c++20 -fPIC -fno-semantic-interposition -ftls-model=initial-exec -U_FORTIFY_SOURCE
    -fno-stack-clash-protection -fno-stack-protector
    -Wall -Wextra -Wno-missing-field-initializers -Wno-subobject-linkage""")

# Its calls stay within it, but for these two: where the C library's come first, all must use those.
SHARED_FLAGS = shlex.split("""
    -pthread -Wl,-Bsymbolic-functions
    -Wl,--export-dynamic-symbol=free,--export-dynamic-symbol=realloc""")


@dataclass(frozen=True)
class Unit:
    """Many files that are compiled as one. That reads the C++ library's headers less often, and
    lets g++ put the observers' quick tests into the hooks."""

    name: str
    flags: str
    patterns: str  # a file belongs to the first unit that matches it


UNITS = [
    # This comes first, so that the linker keeps its copy of each inline function. Vectorising would
    # only pack fields that are then unpacked.
    Unit(
        "hot",
        "-O2 -fno-tree-vectorize",
        """runtime/hooks runtime/accesses runtime/block runtime/fiber runtime/grid runtime/waiting
        runtime/warp runtime/arithmetic runtime/locals runtime/host_memory runtime/code_addresses
        runtime/endless_loops runtime/quarantine observers/observers observers/barriers
        observers/counters observers/history observers/ordering observers/races
        observers/race_shortcuts observers/requests observers/stream_races observers/unwritten""",
    ),
    Unit("gdb", "-g", "runtime/built_ins"),
    Unit("libraries", "-O2", "libraries/* runtime/card_maths runtime/small_floats runtime/c_calls"),
    Unit("rest", "-Og", "runtime/* observers/*"),
    Unit("profile", "", "profile/*"),
]


def sources_by_unit() -> dict[Unit, list[Path]]:
    found: dict[Unit, list[Path]] = {}
    taken = set()
    for unit in UNITS:
        for pattern in unit.patterns.split():
            for source in sorted(HOME.glob(f"{pattern}.cpp")):
                if source not in taken:
                    found.setdefault(unit, []).append(source)
                    taken.add(source)
    return found


def fingerprint(words: Iterable[str], files: Iterable[Path] = ()) -> str:
    digest = hashlib.sha256(repr(list(words)).encode())
    for file in files:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def identity(gxx: list[str]) -> str:
    """This path has its machine and version, and is the same whether it is called g++ or c++."""
    return run([*gxx, "-print-libgcc-file-name"])


def headers() -> list[Path]:
    return sorted(HOME.rglob("*.h"))


def cache() -> Path:
    top = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return Path(top, "simcc").absolute()


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield


def make_whole(words: list[str], target: Path) -> None:
    """The target is never seen half written. The caller holds its lock."""
    draft = target.with_suffix(".draft")
    run([*words, "-o", str(draft)])
    draft.replace(target)


def build(gxx: list[str], target: Path, parts: Path) -> None:
    """Compiles the units that have changed, and joins all in one object. The caller holds the lock
    of `parts`."""
    # fiber.cpp jumps from stack to stack, so the processor must not guard them.
    is_x86 = run([*gxx, "-dumpmachine"]).startswith("x86_64")
    flags = [*FLAGS, "-fcf-protection=none"] if is_x86 else FLAGS
    common = fingerprint([identity(gxx), *gxx, *flags], headers())

    def object_of(unit: Unit, sources: list[Path]) -> Path:
        made = parts / f"{unit.name}-{fingerprint([common, unit.flags], sources)}.o"
        if not made.exists():
            whole = parts / f"{unit.name}.cpp"
            whole.write_text("".join(f'#include "{source}"\n' for source in sources))
            own = [*unit.flags.split(), f"-I{HOME / 'include'}", "-c", str(whole)]
            make_whole([*gxx, *flags, *own], made)
        return made

    units = sources_by_unit()
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        objects = list(pool.map(object_of, units, units.values()))
    for stale in set(parts.glob("*-*.o")) - {*objects}:
        stale.unlink()
    target.parent.mkdir(parents=True, exist_ok=True)
    make_whole([*gxx, "-r", "-nostdlib", *map(str, objects)], target)


def folder_for(gxx: list[str]) -> Path:
    """Each version of the simulator has its own, so a program keeps the library that it linked."""
    sources = [source for some in sources_by_unit().values() for source in some]
    files = [Path(__file__), *([PREBUILT] if PREBUILT.exists() else [*headers(), *sources])]
    return cache() / f"runtime-{fingerprint([identity(gxx)], files)}"


def runtime_object(gxx: list[str]) -> Path:
    if PREBUILT.exists():
        return PREBUILT
    folder = folder_for(gxx)
    target = folder / "runtime.o"
    if not target.exists():
        with locked(folder):
            if not target.exists():  # another simcc may have built it while this one waited
                print(f"simcc: building the runtime, once, in {folder}", file=sys.stderr)
                build(gxx, target, folder)
    return target


def shared_runtime(gxx: list[str]) -> Path:
    """A program knows it by its whole path, and so needs no LD_LIBRARY_PATH."""
    target = folder_for(gxx) / SHARED_NAME
    if not target.exists():
        inputs = [str(runtime_object(gxx)), *SHARED_FLAGS]
        with locked(target.parent):
            if not target.exists():
                make_whole([*gxx, "-shared", *inputs, "-Xlinker", f"-soname={target}"], target)
    return target


if __name__ == "__main__":
    with locked(Path(sys.argv[2])):
        build(sys.argv[3:], Path(sys.argv[1]), Path(sys.argv[2]))
