"""What the passes over g++'s assembly share: the processors that they know, and a file's symbols.

Each pass is a file: kernels.py, names.py, alignments.py, basic_blocks.py and plain_copy.py.
"""

import re
from dataclasses import dataclass
from enum import Enum

NAME = r"[\w.$]+"
CALLS = "call|jmp|bl|b"

TYPE = re.compile(rf"^\t\.type\t({NAME}), [@%](\w+)$", re.MULTILINE)
COMMON = re.compile(rf"^\t\.comm\t({NAME}),", re.MULTILINE)
PUBLIC = re.compile(rf"^\t\.(?:globl|global|weak)\t({NAME})$", re.MULTILINE)
ALIAS = re.compile(rf"^\t\.set\t({NAME}),({NAME})$", re.MULTILINE)
GROUP = re.compile(rf'\.text\.{NAME},"axG",[@%]progbits,({NAME}),comdat')
INLINE = re.compile(rf'\.text\.(?:unlikely\.|startup\.)?({NAME}),"axG"')

# Lines that hold no symbol are matched whole, so that nothing in them is taken for one. Nor is an
# instruction's name, which follows the first tab.
SYMBOL = re.compile(
    r'^\t\.(?:string|ascii|base64|file|loc)\b.*|(?<![\w.%@"])(?<!^\t)[^\W\d][\w.$]*', re.MULTILINE
)


class AssemblyError(Exception):
    """A pass has met something that it does not know, and will not guess."""


class Machine(Enum):
    X86_64 = "x86_64"
    AARCH64 = "aarch64"


def machine_of(target: str) -> Machine:
    """`target` is what g++ -dumpmachine prints."""
    for machine in Machine:
        if target.startswith(machine.value) and "linux" in target:
            return machine
    raise AssemblyError(f"the simulator needs Linux on x86-64 or aarch64, and g++ is for {target}")


def expect_ordinary(assembly: str) -> None:
    if "\t.intel_syntax" in assembly[:1000]:
        raise AssemblyError("the simulator cannot read the assembly of -masm=intel")
    if "\t.section\t.gnu.lto_" in assembly:
        raise AssemblyError("the simulator cannot check a .cu file that is compiled with -flto")


@dataclass(frozen=True)
class Symbols:
    """Those that a file defines."""

    functions: frozenset[str]  # with their aliases
    variables: frozenset[str]
    public: frozenset[str]
    inline: frozenset[str]  # functions of which the linker keeps one copy, and their groups
    explicit: frozenset[str] = frozenset()  # of those, the ones that instances.py finds


def symbols_of(assembly: str) -> Symbols:
    types = dict(TYPE.findall(assembly))
    functions = {name for name, kind in types.items() if kind.endswith("function")}
    variables = (types.keys() - functions) | set(COMMON.findall(assembly))
    # The group of a constructor or a destructor has a name of its own.
    inline = set(GROUP.findall(assembly)) | set(INLINE.findall(assembly))
    for alias, target in ALIAS.findall(assembly):
        if target in functions:
            functions.add(alias)
        if target in inline:
            inline.add(alias)
    return Symbols(*map(frozenset, (functions, variables, PUBLIC.findall(assembly), inline)))


def renamed(assembly: str, names: dict[str, str]) -> str:
    return SYMBOL.sub(lambda found: names.get(found[0], found[0]), assembly)
