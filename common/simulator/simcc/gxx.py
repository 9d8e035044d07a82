"""Calls g++, with the flags that every file gets."""

import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

from .arguments import Command
from .missing import explain

HOME = Path(__file__).resolve().parents[1]

# Integers wrap, as on a GPU, and a char is what it is on x86. A fixed address lets a report find
# its line.
ALWAYS = shlex.split("""
    -fwrapv -fsigned-char -fno-pie -fno-math-errno -U_FORTIFY_SOURCE -Wno-unknown-pragmas""")

Done = subprocess.CompletedProcess[str]


def attempt(words: list[str], text: str | None = None) -> Done:
    return subprocess.run(
        words, input=text, capture_output=True, encoding="utf-8", errors="surrogateescape"
    )


def output_of(done: Done) -> str:
    """Passes on what the command had to say, and ends simcc if it failed."""
    sys.stderr.write(done.stderr + "".join(dict.fromkeys(map(explain, done.stderr.splitlines()))))
    if done.returncode != 0:
        sys.exit(1)
    return done.stdout


def run(words: list[str], text: str | None = None) -> str:
    return output_of(attempt(words, text))


def compiler(command: Command, file: str = "") -> list[str]:
    # Only g++ will do, and a Makefile may have set either of these to nvcc, simcc, gcc or a folder.
    named = (shlex.split(c) for c in (command.given.get("ccbin", ""), os.environ.get("CXX", "")))
    words = next((w for w in named if re.search(r"\b[gc]\+\+[-.\d]*( |$)", " ".join(w))), ["g++"])
    standard = command.given.get("std", "").rpartition("+")[2]
    language = (
        ["-x", "c"]
        if file.endswith(".c") and not command.is_cuda(file)
        else [f"-std=gnu++{standard if standard in ('20', '23') else 17}"]
    )
    return [*words, *language, *ALWAYS, *(f for f in command.compiling if f.lower() != "-fpic")]


def preprocessor_flags(command: Command, file: str) -> list[str]:
    flags = [
        "-DLAB_SIMULATOR",
        "-isystem",
        str(HOME / "include"),
        "-idirafter",
        str(HOME.parent / "fetched"),
    ]
    if command.is_cuda(file):
        flags += [
            "-fno-sized-deallocation",  # as in CHECKED: the library's headers must agree with it
            "-D__CUDACC__",
            f"-D__CUDA_ARCH__={command.cuda_arch}",
            "-include",
            "device_functions.h",
            "-x",
            "c++",
        ]
    return flags + command.preprocessing + command.dependencies
