"""The pass that lists each basic block, from one coverage hook to the next, with a guess at the
instructions that a GPU would need for it. observers/counters.cpp reads the list."""

import re
from dataclasses import dataclass
from functools import cache

from .assembly import AssemblyError, Machine

INSTRUCTION = re.compile(r"\t([a-z][\w.]*)\s*(.*)")
HOOKS = ("__sanitizer_cov_trace_pc", "_ZN9simulator12enter_kernel")
ENDS = ("\t.cfi_endproc", "\t.section", "\t.text", "\t.size")
BRANCH = {
    Machine.X86_64: re.compile(r"j(?!mp)\w+"),
    Machine.AARCH64: re.compile(r"b\.?(?:eq|ne|[lg][et]|hi|[lh]s|lo|c[cs]|mi|pl|v[cs])|[ct]bn?z"),
}

# Each cost is (instructions, those in double), and any other instruction costs (1, 0). Moves, and
# what the checks add, cost a GPU nothing. A pattern is for the name and its first operand.
COSTS = {
    Machine.X86_64: [
        (r"(v?mov\w*|push\w*|pop\w*|j\w+|ret|leave|test\w*|c[lqw]t\w|endbr64|nop) ", (0, 0)),
        (r"(v?p?xorp?[sd]?|vzeroupper|ld\w+|st\w+) ", (0, 0)),
        (r"i?divq ", (70, 0)),
        (r"i?div[lwb]? ", (20, 0)),
        (r"mulx?q? ", (6, 0)),
        (r"v?(div|sqrt)ss ", (9, 0)),
        (r"v?(div|sqrt)sd ", (18, 9)),
        (r"(\w+sd|v?cvtsi2sd\w) ", (1, 1)),
    ],
    Machine.AARCH64: [
        (r"(f?mov\w*|ld\w+|st\w+|br?|ret|tst|adrp?|mrs|[su]xt\w|hint|nop) ", (0, 0)),
        (r"[su]div x", (70, 0)),
        (r"[su]div w", (20, 0)),
        (r"[su]mulh ", (6, 0)),
        (r"f(div|sqrt) s", (9, 0)),
        (r"f(div|sqrt) d", (18, 9)),
        (r"(f\w+|[su]cvtf) d", (1, 1)),
    ],
}
MATHEMATICS = re.compile(
    r"(?:a?(?:sin|cos|tan)h?|sincos|atan2|exp\w*?|log\w*?|pow|cbrt|erfc?|[lt]gamma|j[01])(f?)"
)


@cache
def cost_of_call(function: str) -> tuple[int, int]:
    found = MATHEMATICS.fullmatch(function.partition("@")[0])
    if not found:
        return 0, 0
    return (20, 0) if found[1] else (50, 22)


@cache
def cost_of_instruction(machine: Machine, start: str) -> tuple[int, int]:
    return next((cost for pattern, cost in COSTS[machine] if re.match(pattern, start)), (1, 0))


@dataclass
class BasicBlock:
    start: int  # the numbers of lines
    branch: int
    instructions: int = 1
    in_double: int = 0

    def add(self, machine: Machine, name: str, operands: str) -> None:
        if name in ("call", "bl"):
            cost = cost_of_call(operands)
        elif name == "leaq" and "(%rip)" in operands:  # a variable's address, which a GPU knows
            cost = 0, 0
        else:
            cost = cost_of_instruction(machine, f"{name} {operands[:1]}")
        self.instructions += cost[0]
        self.in_double += cost[1]

    def entry(self) -> str:
        """The ? puts it in its function's group, which the linker may drop."""
        return (
            '\t.pushsection simulator_basic_blocks,"a?"\n'
            f"\t.long .Lbasic{self.start} - ., .Lbasic{self.branch} - .\n"
            f"\t.short {min(self.instructions, 60000)}, {min(self.in_double, 60000)}\n"
            "\t.popsection\n"
        )


def list_basic_blocks(assembly: str, machine: Machine) -> str:
    lines = assembly.split("\n")
    block = None
    for number, line in enumerate(lines):
        found = INSTRUCTION.match(line)
        is_hook = found is not None and found[2].startswith(HOOKS)
        if block and (is_hook or line.startswith(ENDS)):
            lines[number] = block.entry() + line
            block = None
        if is_hook:
            block = BasicBlock(number, number)
        elif found and block and BRANCH[machine].fullmatch(found[1]):
            block.branch = number
        elif found and block:
            block.add(machine, found[1], found[2])
        if block and block.branch == number:
            lines[number] += f"\n.Lbasic{number}:"
    if block:
        raise AssemblyError("cannot find the end of a function in g++'s assembly")
    return "\n".join(lines)
