"""The pass that lists the kernels, each with the static shared memory of all that it calls.
runtime/kernels.cpp reads the list.

Only the assembly knows a template's sizes, and which of several overloads is called. So rewrite.py
leaves two kinds of constant for this pass: a kernel's description, and a shared variable's size.
"""

import re

from .assembly import ALIAS, NAME, SYMBOL, Symbols

DESCRIPTION = "simulator_kernel_"
SIZE_OF = "simulator_size_of_"

SIZE = re.compile(rf"^({NAME}{SIZE_OF}(\d+){NAME}):\n\t\.(?:quad|xword)\t(\d+)$", re.MULTILINE)
FUNCTION = re.compile(
    rf"^\t\.type\t({NAME}), [@%]function\n\1:\n(?s:(.*?))^\t\.size\t\1,", re.MULTILINE
)
SETS_UP_THREAD = "__tls_init"  # it names every shared variable that stands outside a function


def name_of_size(variable: str) -> str:
    """It ends as the variable's symbol does, which has the length before the name."""
    return f"{SIZE_OF}{len(variable.encode())}{variable}"


def shared_variables(assembly: str) -> dict[str, int]:
    """The bytes of each, by its symbol."""
    sizes = {}
    for symbol, length, size in SIZE.findall(assembly):
        whole_length = len(SIZE_OF + length) + int(length)
        sizes[symbol.replace(f"{whole_length}{SIZE_OF}", "")] = int(size)
    return sizes


def list_kernels(assembly: str, symbols: Symbols) -> str:
    if DESCRIPTION not in assembly:
        return assembly
    bodies = dict(FUNCTION.findall(assembly)) | dict(ALIAS.findall(assembly))
    kernels = {
        name: next(s for s in SYMBOL.findall(body) if DESCRIPTION in s)
        for name, body in bodies.items()
        if DESCRIPTION in body
    }
    sizes = shared_variables(assembly)
    alignment = 16 if "dynamic_shared" in assembly else 1  # of what comes after, as nvcc has it

    def reached_from(kernel: str) -> set[str]:
        reached, unread = {kernel, SETS_UP_THREAD, *kernels}, [kernel]
        while unread and sizes:
            new = set(SYMBOL.findall(bodies.get(unread.pop(), ""))) - reached
            reached |= new
            unread += new
        return reached

    for kernel, description in kernels.items():
        shared_bytes = sum(sizes.get(symbol, 0) for symbol in reached_from(kernel))
        shared_bytes += -shared_bytes % alignment
        # The linker keeps one copy of a template's kernel, and so must keep one entry.
        flags = f'"awG",@progbits,{kernel},comdat' if kernel in symbols.inline else '"aw"'
        assembly += (
            f"\t.section\tsimulator_kernels,{flags}\n\t.balign\t8\n"
            f"\t.quad\t{kernel}, {description}, {shared_bytes}, -1\n"
        )
    return assembly
