"""Calls g++, with the flags that every file gets."""

import os
import re
import shlex
import subprocess
import sys
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path

from .arguments import Command, UsageError
from .missing import explain

HOME = Path(__file__).resolve().parents[1]
ABSENT = HOME / "absent"

# Integers wrap, as on a GPU, and a char is what it is on x86. The code may be loaded anywhere,
# since g++ may link it with its own defaults. The last two keep -fPIC from slowing it.
ALWAYS = shlex.split("""
    -fwrapv -fsigned-char -fno-math-errno -U_FORTIFY_SOURCE -Wno-unknown-pragmas
    -fPIE -ftls-model=initial-exec -fno-semantic-interposition""")

Done = subprocess.CompletedProcess[str]


def attempt(words: list[str], text: str | None = None) -> Done:
    environment = {name: value for name, value in os.environ.items() if name != "CPATH"}
    try:
        return subprocess.run(
            words,
            input=text,
            env=environment,  # preprocessor_flags passes on CPATH
            capture_output=True,
            encoding="utf-8",
            errors="surrogateescape",
        )
    except FileNotFoundError:
        raise UsageError(f"{words[0]} is not installed. simcc needs g++ 11 or later") from None


def output_of(done: Done) -> str:
    """Passes on what the command had to say, and ends simcc if it failed."""
    sys.stderr.write(done.stderr + "".join(dict.fromkeys(map(explain, done.stderr.splitlines()))))
    if done.returncode != 0:
        sys.exit(1)
    return done.stdout


def run(words: list[str], text: str | None = None) -> str:
    return output_of(attempt(words, text))


def host_compiler(command: Command) -> list[str]:
    # Only g++ will do, and a Makefile may have set either of these to nvcc, simcc, gcc or a folder.
    for named in (command.given.get("ccbin", ""), os.environ.get("CXX", "")):
        if re.search(r"\b[gc]\+\+[-.\d]*( |$)", named):
            return shlex.split(named)
    return ["g++"]


def compiler(command: Command, file: str = "") -> list[str]:
    standard = command.given.get("std", "").rpartition("+")[2]
    language = [f"-std=gnu++{standard if standard in ('20', '23') else 17}"]
    if file.endswith(".c") and command.given.get("x") not in ("cu", "c++"):
        language = ["-x", "c"]
    return [*host_compiler(command), *language, *ALWAYS, *command.compiling]


@cache
def cuda_version() -> tuple[int, int]:
    found = re.search(r"define CUDART_VERSION (\d+)", (HOME / "include/cuda_runtime.h").read_text())
    assert found
    return int(found[1]) // 1000, int(found[1]) % 1000 // 10


def thrust_folder() -> Path | None:
    """That of `make simcc`, or else that of the package which pip installs beside this one."""
    nvidia = PathFinder.find_spec("nvidia", [str(HOME.parents[1]), *sys.path])
    packaged = (nvidia.submodule_search_locations or []) if nvidia else []
    folders = [HOME.parent / "fetched", *(Path(top, "cu13/include/cccl") for top in packaged)]
    return next((folder for folder in folders if (folder / "thrust").exists()), None)


def include_flags(command: Command) -> list[str]:
    """A folder that has a toolkit's headers comes last, so ours are found first."""
    folders = [("-isystem", str(own)) for own in (HOME / "include", ABSENT, thrust_folder()) if own]
    from_environment = [("-I", f) for f in os.environ.get("CPATH", "").split(":") if f]
    for flag, folder in [*command.includes, *from_environment]:
        is_toolkit = any(Path(folder, n).exists() for n in ("driver_types.h", "thrust/version.h"))
        folders.append(("-idirafter" if is_toolkit else flag, folder))
    return ["-remap", *(word for pair in folders for word in pair)]


def preprocessor_flags(command: Command, file: str) -> list[str]:
    flags = ["-DLAB_SIMULATOR", *include_flags(command)]
    if command.is_cuda(file):
        major, minor = cuda_version()
        flags += [
            "-fno-sized-deallocation",  # as in CHECKED: the library's headers must agree with it
            "-D__CUDACC__",
            "-D__NVCC__",
            f"-D__CUDACC_VER_MAJOR__={major}",
            f"-D__CUDACC_VER_MINOR__={minor}",
            "-D__CUDACC_VER_BUILD__=0",
            f"-D__CUDA_ARCH__={command.cuda_arch}",
            "-include",
            "device_functions.h",
            "-x",
            "c++",
        ]
    return flags + command.preprocessing + command.dependencies
