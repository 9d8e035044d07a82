"""Does what the command line asks: compiles, links and runs."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from .arguments import USAGE, Command, UsageError, read_command
from .assembly import AssemblyError
from .compiling import compile_file
from .gxx import HOME, compiler, preprocessor_flags, run
from .refusals import LEFT_OUT
from .tokens import SourceError


def link(command: Command, objects: list[str], program: str) -> None:
    if not (HOME.parent / "runtime.o").exists():
        raise UsageError("linking needs the runtime: run `make simcc`, and use build/bin/simcc")
    for flag in command.linking:
        if flag.startswith("-l") and LEFT_OUT.search(flag[2:]):
            command.linking = [other for other in command.linking if other != flag]  # and so unused
    inputs = [*objects, str(HOME.parent / "runtime.o"), *command.linking]
    run([*compiler(command), "-no-pie", "-pthread", *inputs, "-o", program])


def obey(command: Command) -> int:
    given = command.given
    if "help" in given or "version" in given:
        print(USAGE if "help" in given else "simcc: the CUDA simulator's compiler, release 12.0")
        return 0
    if not command.files:
        raise UsageError("no input files; see simcc --help")
    for file in command.files:
        if not Path(file).is_file():
            raise UsageError(f"there is no file {file}")
        if "o" in given and Path(given["o"]).resolve() == Path(file).resolve():
            raise UsageError(f"the output would replace {file}")
    if given.get("default-stream") == "per-thread":
        raise UsageError("the simulator does not have --default-stream per-thread")
    if {"E", "M", "MM"} & given.keys():
        output = ["-o", given["o"]] if "o" in given else []
        for file in command.files:
            flags = preprocessor_flags(command, file)
            print(run([*compiler(command, file), *flags, "-E", file, *output]), end="")
    elif "dlink" in given:  # there is no device code to link
        run([*compiler(command), "-x", "c++", "-c", os.devnull, "-o", given.get("o", "a_dlink.o")])
    elif "c" in given:
        if "o" in given and len(command.files) > 1:
            raise UsageError("-o with -c takes one file")
        for file in command.files:
            compile_file(command, file, given.get("o", Path(file).stem + ".o"))
    else:
        return build_program(command)
    return 0


def build_program(command: Command) -> int:
    program = command.given.get("o", "a.out")
    with tempfile.TemporaryDirectory() as folder:
        objects = []
        for number, file in enumerate(command.files):
            objects.append(file if command.is_object(file) else f"{folder}/{number}.o")
            if not command.is_object(file):
                compile_file(command, file, objects[-1])
        link(command, objects, program)
    if "run" not in command.given:
        return 0
    arguments = command.given.get("run-args", "").replace(",", " ").split()
    code = subprocess.call([str(Path(program).absolute()), *arguments])
    return code if code >= 0 else 128 - code


def main(words: list[str]) -> None:
    try:
        sys.exit(obey(read_command(words)))
    except SourceError as error:
        sys.exit(str(error))
    except (UsageError, AssemblyError, OSError) as error:
        sys.exit(f"simcc: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
