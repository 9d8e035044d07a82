"""The pass that stops a kernel which calls through an address that the host made.
runtime/code_addresses.h says how that is known. The test uses only registers that any call may
change and that hold no argument."""

import re

from .assembly import Machine

RUNNING = "simulator_running"  # in runtime/block.cpp
CALL = {
    Machine.X86_64: re.compile(r"^\t(?:notrack )?call\t\*(?!.*%r11)(.*)$", re.MULTILINE),
    Machine.AARCH64: re.compile(r"^\tblr\t(?!x1[67])(\w+)$", re.MULTILINE),
}
# 1 is Origin::host.
TEST = {
    Machine.X86_64: f"""\
\tmovq\t\\1, %r11
\tandl\t$0xffffff, %r11d
\taddq\tsimulator_origins@GOTPCREL(%rip), %r11
\tcmpb\t$1, (%r11)
\tjne\t1f
\tmovq\t{RUNNING}@gottpoff(%rip), %r11
\tcmpq\t$0, %fs:(%r11)
\tje\t1f
\tcall\tsimulator_calls_host_address@PLT
1:
""",
    Machine.AARCH64: f"""\
\tand\tx16, \\1, 0xffffff
\tadrp\tx17, :got:simulator_origins
\tldr\tx17, [x17, #:got_lo12:simulator_origins]
\tldrb\tw16, [x17, x16]
\tcmp\tw16, 1
\tbne\t1f
\tadrp\tx17, :gottprel:{RUNNING}
\tldr\tx17, [x17, #:gottprel_lo12:{RUNNING}]
\tmrs\tx16, tpidr_el0
\tldr\tx16, [x16, x17]
\tcbz\tx16, 1f
\tbl\tsimulator_calls_host_address
1:
""",
}


def check_indirect_calls(assembly: str, machine: Machine) -> str:
    return CALL[machine].sub(TEST[machine] + r"\g<0>", assembly)
