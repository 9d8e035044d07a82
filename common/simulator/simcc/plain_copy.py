"""The pass that joins the two copies of a .cu file: the checked one, and a plain one with no hooks.

The program is the checked copy. Each of its functions begins by testing a flag of the host's
thread, and if that is set, jumps to its plain twin. The plain copy calls its own functions, but it
has no variables and no constructors of its own, and a function's address is always the checked
one's. So a pointer to a function, or a call into another file, is right in both.
"""

import re

from .assembly import NAME, AssemblyError, Machine, Symbols, renamed, symbols_of
from .names import checked_names

WIDEST_VECTOR = 64
FLAG = "simulator_runs_plain"  # in runtime/block.cpp
JUMP_IF_PLAIN = {
    Machine.X86_64: f"\tmovq\t{FLAG}@gottpoff(%rip), %r11\n"
    "\tcmpb\t$0, %fs:(%r11)\n\tjne\t{twin}\n",
    Machine.AARCH64: f"\tadrp\tx17, :gottprel:{FLAG}\n\tldr\tx17, [x17, #:gottprel_lo12:{FLAG}]\n"
    "\tmrs\tx16, tpidr_el0\n\tldrb\tw16, [x16, x17]\n\tcbz\tw16, .+8\n\tb\t{twin}\n",
}

# A version of a function for one kind of processor takes its arguments as the function does.
TARGET_CLONE = re.compile(r"\w+\.(?:default|arch_\w+|avx\w*|sse\w*|fma|popcnt|bmi2?)(?:\.\d+)?")
LABEL = re.compile(r"^([^\W\d][\w.$]*):\n", re.MULTILINE)
DATA = r"\t\.(?:zero|byte|value|hword|word|long|quad|xword|string|ascii|base64)\b.*\n"
DEFINITION = re.compile(rf"^({NAME}):\n(?:{DATA})+|^\t\.comm\t({NAME}),.*\n", re.MULTILINE)
COMMON = re.compile(rf"^\t\.comm\t({NAME}),(\d+),(\d+)$", re.MULTILINE)
DESCRIPTION = re.compile(
    rf"^\t\.(?:globl|global|weak|local|hidden|type|size)\t({NAME})(?:,.*)?\n", re.MULTILINE
)
# An entry in the list of what runs before or after main(). The plain copy must not run it again.
CONSTRUCTOR = re.compile(r"^\t\.section\t\.(?:init|fini)_array.*\n(?:\t\.align.*\n)?.*\n", re.M)
# Any instruction but a call or a jump, and a pointer in a table.
USE_OF_ADDRESS = re.compile(r"^(\t(?:(?!call|j|bl?\t)[a-z]\w*|\.quad|\.xword)\t.*)$", re.MULTILINE)


def in_both(ours: frozenset[str], theirs: frozenset[str]) -> set[str]:
    """A name with a dot in it is g++'s own, and need not mean the same in the two copies."""
    return {name for name in ours & theirs if "." not in name}


def without_variables(assembly: str, names: set[str]) -> str:
    dropped = set()

    def drop(found: re.Match[str]) -> str:
        name = found[found.lastindex or 0]
        if name not in names:
            return found[0]
        dropped.add(name)
        return ""

    assembly = DEFINITION.sub(drop, assembly)
    if unknown := names - dropped:
        raise AssemblyError(f"cannot read the definition of {min(unknown)} in g++'s assembly")
    return DESCRIPTION.sub(drop, assembly)


def aligned_for_vectors(assembly: str, variables: set[str]) -> str:
    """g++ may align a variable further when it vectorises a loop, and then counts on that."""

    def align_label(found: re.Match[str]) -> str:
        return f"\t.balign\t{WIDEST_VECTOR}\n{found[0]}" if found[1] in variables else found[0]

    def align_common(found: re.Match[str]) -> str:
        return f"\t.comm\t{found[1]},{found[2]},{max(int(found[3]), WIDEST_VECTOR)}"

    return COMMON.sub(align_common, LABEL.sub(align_label, assembly))


def join_copies(
    checked: str, ours: Symbols, plain: str, machine: Machine, tag: str
) -> tuple[str, str]:
    """Returns both, each for an object of its own. `checked` has its checked_names, and `ours` are
    its symbols from before that. `tag` tells this file from the program's others."""
    theirs = symbols_of(plain)
    functions = in_both(ours.functions, theirs.functions)
    variables = in_both(ours.variables, theirs.variables)
    in_checked = {name: name for name in functions | variables} | checked_names(ours)
    twins = {name: f"{name}.plain.{tag}" for name in theirs.functions | theirs.inline}

    # What is static in the checked copy needs a public name, for the plain one to reach it.
    shared = {name: in_checked[name] for name in functions | variables}
    for name in sorted(shared.keys() - ours.public):
        shared[name] = f"{name}.{tag}"
        checked += f"\t.globl\t{shared[name]}\n\t.set\t{shared[name]},{in_checked[name]}\n"
        checked += f"\t.hidden\t{shared[name]}\n"  # or a shared library could not link

    entries = functions | set(filter(TARGET_CLONE.fullmatch, ours.functions & theirs.functions))
    jumps = {in_checked.get(f, f): JUMP_IF_PLAIN[machine].format(twin=twins[f]) for f in entries}
    checked = LABEL.sub(lambda found: found[0] + jumps.get(found[1], ""), checked)
    checked = aligned_for_vectors(checked, variables)

    plain = without_variables(CONSTRUCTOR.sub("", plain), variables)
    addresses = twins | shared
    parts = USE_OF_ADDRESS.split(plain)  # every second part is such a line
    plain = "".join(renamed(part, addresses if i % 2 else twins) for i, part in enumerate(parts))
    plain += "".join(f"\t.globl\t{twins[name]}\n" for name in sorted(entries - theirs.public))
    return checked, plain
