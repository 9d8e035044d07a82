"""The pass for simcc -G, after which no call returns to the start of a line. A breakpoint where a
call returns to is then gdb's own, which is what runtime/debugger.cpp needs to know."""

import re

CALL = re.compile(r"^\t(?:call|blr?)\t.*\n", re.MULTILINE)


def pad_calls(assembly: str) -> str:
    if "simulator_debugging:" not in assembly:
        return assembly
    return CALL.sub(lambda found: found[0] + "\tnop\n", assembly)
