"""Runs g++: a .cu file is preprocessed, rewritten, and compiled with a call before every access."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from .arguments import USAGE, Command, UsageError, read_command
from .outline import outline_of
from .refusals import LEFT_OUT, left_out, refusals
from .rewrite import rewrite
from .sides import files_that_ask, with_host_side
from .stretches import list_stretches
from .structs import pass_alignments
from .tokens import SourceError, tokenise

HOME = Path(__file__).resolve().parents[1]

# Integers wrap, as on a GPU. A fixed address lets a report find its line.
ALWAYS = ["-fwrapv", "-fno-pie", "-fno-math-errno", "-U_FORTIFY_SOURCE", "-Wno-unknown-pragmas"]

# The code must keep the order of the source, and each access must stay whole and in one place.
CHECKED = shlex.split("""
    -fsanitize=thread,bounds,alignment,integer-divide-by-zero -fsanitize-coverage=trace-pc
    --param=tsan-distinguish-volatile=1 --param=tsan-instrument-func-entry-exit=0 -Wno-tsan
    -fno-tree-sra -fno-reorder-blocks -fno-thread-jumps -fno-tree-sink -fno-defer-pop
    -fno-sized-deallocation -fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset
    -fno-builtin-printf -fno-builtin-malloc""")

# What device code may call of the C and C++ libraries goes through runtime/hooks.cpp, and so do
# the calls with which a host reads or fills a whole buffer.
# fmt: off
REDIRECTED = {
    "memcpy": "memmove", "memmove": "memmove", "memset": "memset", "printf": "printf",
    "__assert_fail": "assert_fail", "malloc": "malloc", "free": "free", "_Znwm": "new",
    "_Znam": "new", "_ZdlPv": "delete", "_ZdaPv": "delete", "clock": "clock",
    "fwrite": "fwrite", "fread": "fread", "memcmp": "memcmp",
}
# fmt: on
CALL = re.compile(rf"^(\t(?:call|jmp|bl|b)\t)({'|'.join(REDIRECTED)})(?:@PLT)?$", re.MULTILINE)
INLINE = re.compile(r'\.text\.([\w.$]+),"axG",[@%]progbits,([\w.$]+),comdat')
ALIAS = re.compile(r"^\t\.set\t([\w.$]+),([\w.$]+)$", re.MULTILINE)

UNDECLARED = re.compile(
    r"^(\S+:\d+):\d+: error: .*?[‘'](cuda[A-Z]\w+|cu[A-Z]\w+|curand\w+|cublas\w+"
    r"|thrust::cuda|texture|tex\dD\w*|surf\dD\w+|__[a-z]\w+"
    r"|CU[a-z]\w+|make_cuda\w+|erfc?invf?|normcdfinvf?|sincospif?|rcbrtf?|rhypotf?|h2[a-z]+)[’']"
    r" (?:was not declared|does not name|has not been declared|that depend on a template)"
)
NO_MEMBER = re.compile(
    r"^(\S+:\d+):\d+: error: (?:.(?:struct )?(?:cuda[A-Z]|cooperative_groups::).*"
    r" has no member named .(\w+)"
    r"|.(\w+). (?:is not a member of|in namespace) .(?:cg|cooperative_groups|(?:nvcuda::)?wmma)\b)"
)
MISSING = re.compile(r"^(\S+:\d+):\d+: fatal error: (\S+): No such file")
OLD_WARP_FUNCTION = re.compile(r"__(shfl\w*|ballot|any|all)(?<!_sync)")


def explain(line: str) -> str:
    """Says by name what is missing because this is the simulator."""
    if found := UNDECLARED.match(line):
        if OLD_WARP_FUNCTION.fullmatch(found[2]):
            return f"{found[1]}: error: CUDA no longer has {found[2]}: use {found[2]}_sync\n"
        return f"{found[1]}: error: {left_out(found[2])} (or is it misspelt?)\n"
    if found := NO_MEMBER.match(line):
        return f"{found[1]}: error: {left_out(found[2] or found[3])} (or is it misspelt?)\n"
    if (found := MISSING.match(line)) and found[2].startswith("thrust/"):
        return f"{found[1]}: error: {left_out('Thrust yet: `make simcc` fetches it')}\n"
    if found and LEFT_OUT.search(found[2]):
        return f"{found[1]}: error: {left_out(found[2])}\n"
    return ""


def run(words: list[str], text: str | None = None) -> str:
    done = subprocess.run(
        words, input=text, capture_output=True, encoding="utf-8", errors="surrogateescape"
    )
    sys.stderr.write(done.stderr + "".join(dict.fromkeys(map(explain, done.stderr.splitlines()))))
    if done.returncode != 0:
        sys.exit(1)
    return done.stdout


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


def translate(command: Command, text: str) -> str:
    source = tokenise(text)
    for header in source.headers:
        if (found := LEFT_OUT.search(header)) and not any("/thrust/" in h for h in source.headers):
            raise SourceError(f"{command.files[0]}:1: error: {left_out(found[1])}")
    outline = outline_of(source.tokens)
    if errors := refusals(source, outline, "expt-relaxed-constexpr" in command.given):
        raise SourceError("\n".join(errors))
    rewrite(source.tokens, outline)
    return source.text()


def keep_apart(assembly: str) -> str:
    """Renames inline functions, or the linker could pick a .cpp file's unchecked copy."""
    # Each is in a group, which for a constructor or a destructor has a name of its own.
    inline = {name for found in INLINE.findall(assembly) for name in found}
    inline |= {alias for alias, target in ALIAS.findall(assembly) if target in inline}
    inline = {name for name in inline if name.startswith("_Z")}
    return re.sub(
        r"^\t\.(?:string|ascii).*|(?<![\w.])_Z[\w.]+",
        lambda found: found[0] + ".checked" * (found[0] in inline),
        assembly,
        flags=re.MULTILINE,
    )


def compile_file(command: Command, file: str, target: str) -> None:
    gxx, given = compiler(command, file), command.given
    debug = ["-g"] if "g" in given or "G" in given else []
    named = [] if "MT" in given or not command.dependencies else ["-MT", target]
    named += ["-MF", str(Path(target).with_suffix(".d"))] if named and "MF" not in given else []
    flags = preprocessor_flags(command, file) + named
    if not command.is_cuda(file):
        run([*gxx, *flags, *debug, f"-O{given.get('O', '0')}", "-c", file, "-o", target])
        return
    level = ["-O0"] if "G" in given else ["-O1", "-finline-small-functions"]
    options = ["-O3"] if "unchecked" in given else [*level, *(debug or ["-g1"]), *CHECKED]
    code = run([*gxx, *flags, *options[:1], "-E", file])
    if files_that_ask(code):
        flags = [*preprocessor_flags(replace(command, dependencies=[]), file), "-U__CUDA_ARCH__"]
        code = with_host_side(code, run([*gxx, *flags, *options[:1], "-w", "-E", file]))
    code = translate(command, code)
    code += '\nextern "C" { [[gnu::weak]] char simulator_debugging; }\n' * ("G" in given)
    assembly = run([*gxx, *options, "-x", "c++-cpp-output", "-S", "-", "-o", "-"], code)
    if "unchecked" in given:
        # A second copy, for one program with the first: only main stays public.
        assembly = re.sub(r"^\t\.globl\t(?!main$).*", "", assembly, flags=re.MULTILINE)
    else:
        assembly = CALL.sub(lambda found: f"{found[1]}simulator_{REDIRECTED[found[2]]}", assembly)
        assembly = list_stretches(pass_alignments(keep_apart(assembly)))
    run([*gxx, "-x", "assembler", "-c", "-", "-o", target], assembly)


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
    except (UsageError, OSError) as error:
        sys.exit(f"simcc: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
