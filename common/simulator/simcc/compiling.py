"""Compiles one file: a .cu file is preprocessed, rewritten, and compiled with a call before every
access. It is also compiled with none, for what need not be checked."""

import hashlib
import re
import shlex
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from .alignments import pass_alignments
from .arguments import Command
from .assembly import expect_ordinary, machine_of, renamed, symbols_of
from .basic_blocks import list_basic_blocks
from .gxx import Done, attempt, compiler, output_of, preprocessor_flags, run
from .host_loops import wrap_host_loops
from .kernels import list_kernels
from .names import ON_BUFFERS, ON_THE_DEVICE, checked_names, redirect
from .outline import outline_of
from .plain_copy import join_copies
from .refusals import refusals
from .rewrite import rewrite
from .sides import files_that_ask, with_host_side
from .tokens import SourceError, tokenise

# The code must keep the order of the source, and each access must stay whole and in one place.
# In both copies, each variable must be reached by its own name, and not from an anchor near it.
CHECKED = shlex.split("""
    -fsanitize=thread,bounds,alignment,integer-divide-by-zero -fsanitize-coverage=trace-pc
    --param=tsan-distinguish-volatile=1 --param=tsan-instrument-func-entry-exit=0 -Wno-tsan
    -fno-tree-sra -fno-reorder-blocks -fno-thread-jumps -fno-tree-sink -fno-defer-pop
    -fno-sized-deallocation -fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset
    -fno-builtin-printf -fno-builtin-malloc -fcheck-new -fno-section-anchors
    -Wformat -Wno-error=format -Wno-format-overflow -Wno-format-truncation""")

# The plain copy must compute what the checked one does, and take calls from it.
PLAIN = shlex.split("""
    -O3 -g1 -w -fno-strict-aliasing -ffp-contract=off -fno-finite-loops -fstack-clash-protection
    -fno-ipa-vrp -fno-ipa-bit-cp -fno-ipa-icf -fno-ipa-stack-alignment -fno-section-anchors
    -fno-sized-deallocation -fno-builtin-printf -fno-builtin-malloc -fcheck-new""")
WITH_HOOKS = "inline constexpr bool with_hooks = true;"  # in include/launch.h
WRAPPED = re.compile(r"lambda|host_loops\.h")


def translate(command: Command, text: str) -> list[str]:
    """C++ for g++ and, if that has loops of the host wrapped, the same without."""
    source = tokenise(text)
    outline = outline_of(source.tokens)
    if errors := refusals(source, outline, "expt-relaxed-constexpr" in command.given):
        raise SourceError("\n".join(errors))
    rewrite(source.tokens, outline)
    as_written = source.text()
    if "G" in command.given:
        return [as_written + '\nextern "C" { [[gnu::weak]] char simulator_debugging; }\n']
    if command.has_plain_copy and wrap_host_loops(source.tokens, outline):
        return [source.text(), as_written]
    return [as_written]


def compile_copies(gxx: list[str], command: Command, code: str) -> list[Done]:
    """To assembly: with hooks and, beside that, once more without."""
    given = command.given
    checked = [*optimisation(command), "-g" if {"g", "G"} & given.keys() else "-g1", *CHECKED]
    copies = [(checked, code)]
    if command.has_plain_copy:
        copies.append((PLAIN, code.replace(WITH_HOOKS, WITH_HOOKS.replace("true", "false"))))
    to_assembly = ["-x", "c++-cpp-output", "-S", "-", "-o", "-"]
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda copy: attempt([*gxx, *copy[0], *to_assembly], copy[1]), copies))


def assemble(gxx: list[str], copies: list[str], tag: str, target: str) -> None:
    """Makes the passes over the assembly, and one object of it."""
    machine = machine_of(run([*gxx, "-dumpmachine"]).strip())
    checked = copies[0]
    expect_ordinary(checked)
    symbols = symbols_of(checked)
    checked = list_kernels(checked, symbols)
    checked = redirect(renamed(checked, checked_names(symbols)), ON_THE_DEVICE | ON_BUFFERS)
    checked = list_basic_blocks(pass_alignments(checked, machine), machine)
    to_object = [*gxx, "-x", "assembler", "-c", "-", "-o"]
    if len(copies) == 1:
        run([*to_object, target], checked)
        return
    joined = join_copies(checked, symbols, redirect(copies[1], ON_THE_DEVICE), machine, tag)
    with ThreadPoolExecutor() as pool, tempfile.TemporaryDirectory() as folder:
        objects = [f"{folder}/checked.o", f"{folder}/plain.o"]
        list(pool.map(run, ([*to_object, name] for name in objects), joined))
        # With -fopenmp this link would copy in a second OpenMP runtime, in spite of -nostdlib.
        run([*gxx, "-fno-openmp", "-r", "-nostdlib", *objects, "-o", target])


def optimisation(command: Command) -> list[str]:
    return ["-O0"] if "G" in command.given else ["-O1", "-finline-small-functions"]


def compile_file(command: Command, file: str, target: str) -> None:
    gxx, given = compiler(command, file), command.given
    named = [] if "MT" in given or not command.dependencies else ["-MT", target]
    named += ["-MF", str(Path(target).with_suffix(".d"))] if named and "MF" not in given else []
    flags = preprocessor_flags(command, file) + named
    if not command.is_cuda(file):
        debug = ["-g"] if "g" in given or "G" in given else []
        run([*gxx, *flags, *debug, f"-O{given.get('O', '0')}", "-c", file, "-o", target])
        return
    code = run([*gxx, *flags, *optimisation(command), "-E", file])
    if files_that_ask(code):
        flags = [*preprocessor_flags(replace(command, dependencies=[]), file), "-U__CUDA_ARCH__"]
        code = with_host_side(code, run([*gxx, *flags, *optimisation(command), "-w", "-E", file]))
    # simcc knows no types, so a loop that it has wrapped may not compile. And an error or a warning
    # should speak of the loop as it was written.
    for translation in translate(command, code):
        copies = compile_copies(gxx, command, translation)
        if all(copy.returncode == 0 and not WRAPPED.search(copy.stderr) for copy in copies):
            break
    tag = hashlib.sha256(code.encode(errors="surrogateescape")).hexdigest()[:12]
    assemble(gxx, [output_of(copy) for copy in copies], tag, target)
