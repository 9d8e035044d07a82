"""Does what the command line asks: compiles, links and runs."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from .arguments import USAGE, Command, UsageError, read_command
from .assembly import AssemblyError
from .compiling import compile_file
from .gxx import compiler, host_compiler, preprocessor_flags, run
from .runtime import SHARED_NAME, runtime_object, shared_runtime
from .tokens import SourceError
from .toolkit import settings_text, toolkit, toolkit_folder, version_text


def link(command: Command, objects: list[str], target: str) -> None:
    if "lib" in command.given:
        Path(target).unlink(missing_ok=True)
        run(["ar", "rcs", target, *objects])
        return
    gxx = host_compiler(command)
    words = [*compiler(command), "-pthread", *objects, *command.linking, "-o", target]
    if "shared" in command.given or "-shared" in command.compiling:
        run([*words, "-shared", str(shared_runtime(gxx))])
        return
    # A program has the runtime within it, and then runs anywhere. But if the linker has come upon a
    # library that uses the shared runtime, they must have that one between them.
    if SHARED_NAME in run([*words, "-no-pie", str(runtime_object(gxx)), "-Wl,--verbose"]):
        run([*words, "-no-pie", str(shared_runtime(gxx))])


def obey(command: Command) -> int:
    given, gxx = command.given, host_compiler(command)
    if "help" in given or "version" in given:
        print(USAGE if "help" in given else version_text())
        return 0
    if "toolkit" in given:
        print(toolkit(gxx))
        return 0
    if "v" in given:
        print(settings_text(gxx, command.cuda_arch), file=sys.stderr)
    elif os.path.exists(toolkit_folder(gxx)):
        toolkit(gxx)  # what g++ links from there must match what this simcc compiles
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


def main() -> None:
    try:
        sys.exit(obey(read_command(sys.argv[1:])))
    except SourceError as error:
        sys.exit(str(error))
    except (UsageError, AssemblyError, OSError) as error:
        sys.exit(f"simcc: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
