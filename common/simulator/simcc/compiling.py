"""Compiles one file: a .cu file is preprocessed, rewritten, and compiled with a call before every
access. It is also compiled with none, for what need not be checked."""

import hashlib
import re
import shlex
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from .alignments import pass_alignments
from .arguments import Command
from .arithmetic import rewrite_arithmetic
from .assembly import expect_ordinary, machine_of, renamed, symbols_of
from .basic_blocks import list_basic_blocks
from .declarations import Local, locals_of, specifiers_of
from .gxx import Done, attempt, compiler, output_of, preprocessor_flags, run
from .host_handles import fill_host_handles
from .host_loops import wrap_host_loops
from .indirect_calls import check_indirect_calls
from .instances import explicit_instances
from .kernels import list_kernels
from .local_arrays import give_margins, make_host_arrays_known
from .names import ON_BUFFERS, ON_THE_DEVICE, SIGNALS, TO_WHOLE, checked_names, redirect
from .outline import Outline, device_code, is_plain_host_code, outline_of
from .plain_copy import join_copies
from .powers import cut_powers
from .refusals import refusals
from .rewrite import rewrite
from .sides import files_that_ask, with_host_side
from .stepping import pad_calls
from .tokens import SourceError, Token, outermost, tokenise
from .unset_locals import ask_for_warnings, check_counters, check_unset
from .unset_members import check_members, fill_beside_default_values

# The code must keep the order of the source, and each access must stay whole and in one place.
# In both copies, each variable must be reached by its own name, and not from an anchor near it.
CHECKED = shlex.split("""
    -fsanitize=thread,bounds,alignment,integer-divide-by-zero -fsanitize-coverage=trace-pc
    --param=tsan-distinguish-volatile=1 --param=tsan-instrument-func-entry-exit=0 -Wno-tsan
    -fno-tree-sra -fno-reorder-blocks -fno-thread-jumps -fno-tree-sink -fno-defer-pop
    -fno-sized-deallocation -fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset
    -fno-builtin-printf -fno-builtin-malloc -fcheck-new -fno-section-anchors
    -fstack-clash-protection
    -Wformat -Wno-error=format -Wno-format-overflow -Wno-format-truncation""")

# The plain copy must compute what the checked one does, and take calls from it.
PLAIN = shlex.split("""
    -O3 -g1 -w -fno-strict-aliasing -ffp-contract=off -fno-finite-loops -fstack-clash-protection
    -fno-ipa-vrp -fno-ipa-bit-cp -fno-ipa-icf -fno-ipa-stack-alignment -fno-section-anchors
    -fno-sized-deallocation -fno-builtin-printf -fno-builtin-malloc -fcheck-new
    -fno-optimize-sibling-calls""")

# In both copies, for what arithmetic.py cannot see.
OPEN_RESULTS = [
    "-fsanitize=shift-exponent,float-cast-overflow,return",
    *(f"-fno-builtin-{name}" for name in TO_WHOLE),
]

WITH_HOOKS = "inline constexpr bool with_hooks = true;"  # in include/launch.h
WRAPPED = re.compile(r"lambda|host_loops\.h")
ERROR_PLACE = re.compile(r"^(.+?:\d+):\d+: +(?:error|required from here)", re.MULTILINE)
LOST_CHECKS = (
    "simcc cannot follow this code, so in this file it misses local variables that were never set, "
    "and overruns of local arrays through a pointer"
)


def check_local(tokens: list[Token], local: Local, outline: Outline) -> None:
    """What is added comes after the semicolon, so `int a[4], *p = a;` is first cut in two."""
    mentions = local.mentions(tokens)
    if not mentions:
        return
    specifiers = ""
    if mentions[0].first < local.semicolon:
        specifiers = specifiers_of(tokens, range(local.start, local.semicolon))
        before_use = outermost(tokens, local.name, mentions[0].first)
        comma = next((i for i in before_use if tokens[i].text == ","), 0)
        if not (local.dimensions and specifiers and comma):
            return
        local = replace(local, semicolon=comma)
        tokens[comma].output = ";"
    give_margins(tokens, local, mentions, outline)
    if not local.has_value:
        check_unset(tokens, local, mentions, outline)
        fill_beside_default_values(tokens, local, outline)
    tokens[local.semicolon].wrap(after=specifiers and f" {specifiers} ")


def check_locals(tokens: list[Token], outline: Outline) -> None:
    all_locals: list[Local] = []
    for code in device_code(tokens, outline):
        if not code.is_constexpr:
            for local in locals_of(tokens, code.body):
                check_local(tokens, local, outline)
                all_locals.append(local)
            check_counters(tokens, code.body, outline)
        ask_for_warnings(tokens, code)
    for kind in outline.classes:
        check_members(tokens, kind, all_locals, outline)
    has_copies = any(token.text.startswith("cudaMemcpy") for token in tokens)
    for function in outline.functions:
        if is_plain_host_code(tokens, function):
            fill_host_handles(tokens, function)
            if has_copies:
                make_host_arrays_known(tokens, function)


def translate(command: Command, text: str) -> list[str]:
    """C++ for g++, the best first. simcc knows no types, so what it adds may not compile, and each
    further translation has less of that. An error then speaks of the code as it was written."""
    source = tokenise(text)
    outline = outline_of(source.tokens)
    if errors := refusals(source, outline, "expt-relaxed-constexpr" in command.given):
        raise SourceError("\n".join(errors))
    rewrite(source.tokens, outline)
    if "G" in command.given:
        source.tokens[-1].wrap('\nextern "C" { [[gnu::weak]] char simulator_debugging; }\n')
    translations = [source.text()]
    for code in device_code(source.tokens, outline):
        for warning in dict.fromkeys(cut_powers(source.tokens, code)):
            print(warning, file=sys.stderr)
        rewrite_arithmetic(source.tokens, code, outline)
    translations.append(source.text())
    check_locals(source.tokens, outline)
    translations.append(source.text())
    if command.has_plain_copy and wrap_host_loops(source.tokens, outline):
        translations.append(source.text())
    return list(dict.fromkeys(reversed(translations)))


def is_usable(translation: str, copies: list[Done]) -> bool:
    """A warning should not speak of a loop as simcc has wrapped it."""
    wraps_loops = "::simulator::run_loop(" in translation
    return all(c.returncode == 0 and not (wraps_loops and WRAPPED.search(c.stderr)) for c in copies)


def compile_copies(gxx: list[str], command: Command, code: str) -> list[Done]:
    """To assembly: with hooks and, beside that, once more without."""
    given = command.given
    checked = [*optimisation(command), "-g" if {"g", "G"} & given.keys() else "-g1", *CHECKED]
    copies = [(checked, code)]
    if command.has_plain_copy:
        copies.append((PLAIN, code.replace(WITH_HOOKS, WITH_HOOKS.replace("true", "false"))))
    to_assembly = [*OPEN_RESULTS, "-x", "c++-cpp-output", "-S", "-", "-o", "-"]
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda copy: attempt([*gxx, *copy[0], *to_assembly], copy[1]), copies))


def compile_best(gxx: list[str], command: Command, file: str, code: str) -> list[str]:
    """The copies of the first translation that g++ takes. A loss of checks is not kept quiet."""
    refusal = ""
    for translation in translate(command, code):
        copies = compile_copies(gxx, command, translation)
        if is_usable(translation, copies):
            break
        if "::simulator::run_loop(" not in translation:  # which only saves time
            refusal = refusal or "".join(copy.stderr for copy in copies)
    assembly = [output_of(copy) for copy in copies]
    if refusal:
        place = ERROR_PLACE.search(refusal)
        print(f"{place[1] if place else file}: note: {LOST_CHECKS}", file=sys.stderr)
    return assembly


def assemble(gxx: list[str], copies: list[str], code: str, target: str) -> None:
    """Makes the passes over the assembly, and one object of it."""
    machine = machine_of(run([*gxx, "-dumpmachine"]).strip())
    checked = copies[0]
    expect_ordinary(checked)
    symbols = symbols_of(checked)
    symbols = replace(symbols, explicit=explicit_instances(tokenise(code).tokens, symbols.inline))
    checked = list_kernels(checked, symbols)
    checked = redirect(
        renamed(checked, checked_names(symbols)), ON_THE_DEVICE | ON_BUFFERS | SIGNALS
    )
    checked = list_basic_blocks(pad_calls(pass_alignments(checked, machine)), machine)
    checked = check_indirect_calls(checked, machine)
    to_object = [*gxx, "-x", "assembler", "-c", "-", "-o"]
    if len(copies) == 1:
        run([*to_object, target], checked)
        return
    tag = hashlib.sha256(code.encode(errors="surrogateescape")).hexdigest()[:12]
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
    assemble(gxx, compile_best(gxx, command, file, code), code, target)
