"""The pass that renames: calls to the C library go to the runtime, and inline functions get names
of their own."""

import re

from .assembly import CALLS, Symbols

# What allocates, or does something else in a kernel. runtime/library.cpp has simulator_NAME.
# fmt: off
ON_THE_DEVICE = {
    "printf": "printf", "__assert_fail": "assert_fail", "clock": "clock", "malloc": "malloc",
    "free": "free", "_Znwm": "new", "_Znam": "new", "_ZdlPv": "delete", "_ZdaPv": "delete",
    "calloc": "calloc", "realloc": "realloc", "aligned_alloc": "aligned_alloc",
    "posix_memalign": "posix_memalign",
}
# What reads or fills a whole buffer, and so has to be checked.
ON_BUFFERS = {
    "memcpy": "memmove", "memmove": "memmove", "memset": "memset", "memcmp": "memcmp",
    "fwrite": "fwrite", "fread": "fread", "puts": "puts", "fputs": "fputs", "strlen": "strlen",
    "strcpy": "strcpy", "strcmp": "strcmp", "qsort": "qsort",
}
# What wakes another thread of the host: see runtime/host_signals.cpp.
SIGNALS = {
    "_ZNSt18condition_variable10notify_oneEv": "notify_one", "sem_post": "sem_post",
    "_ZNSt18condition_variable10notify_allEv": "notify_all", "pthread_cond_signal": "cond_signal",
    "pthread_cond_broadcast": "cond_broadcast",
}
# What has other results in a kernel: see runtime/card_maths.cpp.
TO_WHOLE = [size + way + f for size in ("l", "ll") for way in ("rint", "round") for f in ("", "f")]
ON_THE_DEVICE |= {name: name for name in [*TO_WHOLE, "fmin", "fmax", "fminf", "fmaxf"]}
# fmt: on


def redirect(assembly: str, functions: dict[str, str]) -> str:
    call = re.compile(rf"^(\t(?:{CALLS})\t)({'|'.join(functions)})(?:@PLT)?$", re.MULTILINE)
    return call.sub(lambda found: f"{found[1]}simulator_{functions[found[2]]}", assembly)


def checked_names(symbols: Symbols) -> dict[str, str]:
    """Without these, the linker could pick a .cpp file's copy, which has no hooks."""
    own = symbols.inline - symbols.explicit
    return {name: f"{name}.checked" for name in own if name.startswith("_Z")}
