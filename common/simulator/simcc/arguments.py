"""Reads nvcc's command line."""

import os
import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

USAGE = """\
Usage: simcc [options] FILE...
Builds CUDA programs to run on the CPU, where every access is checked. It takes nvcc's arguments:
  -o FILE, -c, -run [-run-args A,B], -I, -D, -U, -l, -L, -std, -Xcompiler, -x cu, -M and its kin,
  -shared, -lib
  -O   for files that are not .cu       -g   debugging information       -G   the same, unoptimised
  -arch sets __CUDA_ARCH__. Other options about the GPU's code are accepted, and change nothing.
  -no-plain-copy   builds sooner, and what goes unchecked in a long run is slower
  --toolkit        prints a folder that is laid out as the CUDA Toolkit is, with bin/nvcc
A fault goes to standard error as FILE:LINE, and the program's exit code is then 1. It reads:
  SIM_CHECK=all                           check every block, however long the run
  SIM_PROFILE=FILE.json, FILE.html or -   count sectors, bank conflicts and more, for each line
  SIM_CARD=H100 or T4                     the card that times are estimated for
  SIM_ORDER=scattered                     run blocks and warps in a shuffled order
"""


class UsageError(Exception):
    """Ends the command with one line."""


# fmt: off
LONG_NAMES = {
    "output-file": "o", "compile": "c", "device-c": "c", "dc": "c", "include-path": "I",
    "define-macro": "D", "undefine-macro": "U", "library": "l", "library-path": "L", "debug": "g",
    "device-debug": "G", "optimize": "O", "gpu-architecture": "arch", "generate-code": "gencode",
    "compiler-options": "Xcompiler", "linker-options": "Xlinker", "compiler-bindir": "ccbin",
    "system-include": "isystem", "pre-include": "include", "preprocess": "E",
    "disable-warnings": "w", "generate-dependencies": "M", "device-link": "dlink", "h": "help",
    "V": "version", "verbose": "v", "options-file": "optf", "archive": "lib",
    "dependency-output": "MF", "dependency-target-name": "MT",
    "generate-dependencies-with-compile": "MD", "generate-nonsystem-dependencies": "MM",
    "generate-nonsystem-dependencies-with-compile": "MMD", "generate-dependency-targets": "MP",
    "forward-unknown-to-host-compiler": "forward", "forward-unknown-opts": "forward",
}
WITH_VALUE = {
    "o", "I", "D", "U", "l", "L", "O", "x", "std", "arch", "gencode", "Xcompiler", "Xlinker",
    "ccbin", "isystem", "include", "MF", "MT", "run-args", "optf",
}
IGNORED_WITH_VALUE = {
    "code", "gpu-code", "Xptxas", "ptxas-options", "Xcudafe", "Xnvlink", "Xfatbin", "rdc", "m", "t",
    "relocatable-device-code", "maxrregcount", "cudart", "Werror", "threads", "fmad", "ftz",
    "machine", "prec-div", "prec-sqrt", "diag-suppress", "default-stream", "keep-dir", "cudadevrt",
    "split-compile", "diag-warn", "diag-error", "Xcicc", "compress-mode", "dopt",
    "static-global-template-stub", "device-entity-has-hidden-visibility",
}
IGNORED = {
    "m64", "lineinfo", "generate-line-info", "use_fast_math", "extended-lambda", "link",
    "expt-extended-lambda", "Wno-deprecated-gpu-targets", "res-usage", "resource-usage", "keep",
    "pg", "forward-unknown-to-host-linker", "allow-unsupported-compiler", "restrict", "src-in-ptx",
    "source-in-ptx", "dlto", "extra-device-vectorization", "display-error-number", "no-compress",
}
SWITCHES = {
    "c", "E", "g", "G", "run", "dlink", "help", "version", "expt-relaxed-constexpr", "v", "forward",
    "no-plain-copy", "shared", "lib", "toolkit",
}
# The runtime stands for them all. A program that calls one that it lacks has not compiled.
CUDA_LIBRARIES = {
    "cuda", "cudart", "cudadevrt", "culibos", "cublas", "cublasLt", "curand", "cufft", "cusparse",
    "cusolver", "cudnn", "nccl", "nvrtc", "nvJitLink", "nvToolsExt", "nvidia-ml",
}
# fmt: on


@dataclass
class Command:
    files: list[str] = field(default_factory=list)
    given: dict[str, str] = field(default_factory=dict)  # the last value of each option
    compiling: list[str] = field(default_factory=list)  # for g++
    includes: list[tuple[str, str]] = field(default_factory=list)  # -I or -isystem, and a folder
    architectures: list[int] = field(default_factory=list)
    preprocessing: list[str] = field(default_factory=list)
    dependencies: list[str] = field(default_factory=list)
    linking: list[str] = field(default_factory=list)

    def is_cuda(self, file: str) -> bool:
        return file.endswith(".cu") or (self.given.get("x") == "cu" and not self.is_object(file))

    def is_object(self, file: str) -> bool:
        return bool(re.search(r"\.(o|obj|a|so[.\d]*)$", file))

    @property
    def has_plain_copy(self) -> bool:
        return not {"G", "no-plain-copy"} & self.given.keys()

    @property
    def cuda_arch(self) -> int:
        """Of several, the one that an H100 would run."""
        runnable = [number for number in self.architectures if number <= 90]
        return 10 * (max(runnable) if runnable else min(self.architectures, default=90))


def split(text: str) -> list[str]:
    try:
        return shlex.split(text)
    except ValueError:
        raise UsageError(f"a quote is not closed in {text.strip()[:200]}") from None


def options(words: list[str]) -> Iterator[tuple[str, str]]:
    """Each option's short name and its value. A file has no name."""
    rest = iter(words)
    for word in rest:
        name, equals, value = word.lstrip("-").partition("=")
        name = LONG_NAMES.get(name, name)
        if not word.startswith("-"):
            yield "", word
        elif name in WITH_VALUE | IGNORED_WITH_VALUE:
            value = value if equals else next(rest, "")
            if not value:
                raise UsageError(f"{word} needs a value")
            if name == "optf":
                for file in value.split(","):
                    yield from options(split(os.fsdecode(Path(file).read_bytes())))
            else:
                yield name, value
        elif re.match(r"-isystem.", word):
            yield "isystem", word.removeprefix("-isystem")
        elif name not in IGNORED and re.match(r"-([IDULO]|l(?!ib$))", word):
            yield word[1], word[2:]
        else:
            yield name, word


def host_options(text: str) -> list[str]:
    """Commas part them as spaces do, but for that of -Wl,-z. FindCUDA writes ,"-O3","-g"."""
    return split(re.sub(r'(?<!-Wl)(?<!\\),(?="?-|$)', " ", text))


def read_command(words: list[str]) -> Command:
    command = Command()
    for name, value in options(words):
        command.given[name] = value
        if not name:
            command.files.append(value)
        elif name in ("I", "isystem"):
            command.includes += [(f"-{name}", folder) for folder in value.split(",")]
        elif name in ("arch", "gencode"):
            command.architectures += map(int, re.findall(r"(?:sm|compute)_(\d+)", value))
        elif name in ("D", "U", "include"):
            command.preprocessing += [f"-{name}", value]
        elif name in ("MF", "MT"):
            command.dependencies += [f"-{name}", value]
        elif name in ("M", "MM", "MD", "MMD", "MP"):
            command.dependencies.append(f"-{name}")
        elif name in ("l", "L"):
            for one in value.split(","):
                if name == "L" or one.removesuffix("_static") not in CUDA_LIBRARIES:
                    command.linking.append(f"-{name}{one}")
        elif name == "Xlinker":
            command.linking.append(f"-Wl,{value}")
        elif name == "Xcompiler":
            for word in host_options(value):
                # CMake reads the output of -v, and would take simcc's own links for the program's.
                (command.preprocessing if word == "-v" else command.compiling).append(word)
        elif name.startswith("Wl,"):
            command.linking.append(value)
        elif name in ("ptx", "cubin", "fatbin", "optix-ir"):
            raise UsageError(f"the simulator does not have {value}: it makes no PTX or GPU code")
        elif name not in WITH_VALUE | IGNORED_WITH_VALUE | IGNORED | SWITCHES:
            is_for_gxx = re.fullmatch(r"w|pthread|(W|f[a-zA-Z-]{3}|march).*", name)
            if not is_for_gxx and "forward" not in command.given:
                raise UsageError(f"unknown option {value}; see simcc --help")
            command.compiling.append(value)
    return command
