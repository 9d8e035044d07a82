"""Where the simulator is known to differ from a card, or to name no line, and why.

`make compare-simulator` and `make test-mutants` fail on any miss that is not listed here.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Difference:
    kernels: tuple[str, ...]
    counts: tuple[str, ...]  # the others must still agree
    reason: str


LOADS = ("global_load_requests", "global_load_sectors")
STORES = ("global_store_requests", "global_store_sectors")
CONFLICTS = ("bank_conflicts",)

COUNTS = [
    Difference(
        ("sines", "evaluate_kernel", "halve_kernel", "find_kernel", "narrow_kernel"),
        LOADS,
        "sin in double precision loads a table of its own",
    ),
    Difference(("compare_kernel", "halve_kernel"), LOADS, "nvcc keeps a value in a register"),
    Difference(
        ("uneven_loop", "format_kernel", "staged_format_kernel"),
        LOADS + STORES + CONFLICTS,
        "nvcc unrolls a loop, so lanes with different numbers of rounds no longer run together",
    ),
    Difference(("fit_bank_conflicts",), CONFLICTS, "nvcc merges four loads into a wide one"),
    Difference(("histogram",), CONFLICTS, "the card counts a shared atomic's passes as conflicts"),
]

# Estimates that may be off by more than this factor, by kernel, or by row and size.
WORST_FACTOR = 2
ESTIMATES = {
    "structs": "the cache serves the fields of a struct together, and is not modelled",
    "histogram": "atomics on one word of shared memory cost more than their count shows",
    "network gpu-global, n = 256": "its strided loads wait longer than the fitted kernels' do",
}


@dataclass(frozen=True)
class Unnamed:
    kind: str
    code: str  # how the line that was broken begins
    verdict: str
    reason: str


NEVER_FULL = "the list is never full"
TWICE = "the extra thread stores the bytes that another stores too"
MUTANTS = [
    Unnamed("bounds", "if (offset >= period_bytes) return;", "unnoticed", TWICE),
    Unnamed("bounds", "if (i >= count) return;", "unnoticed", TWICE),
    Unnamed("bounds", "if (slot >= t.capacity) return;", "unnoticed", NEVER_FULL),
    Unnamed("bounds", "if (slot < t.capacity) t.pieces", "unnoticed", NEVER_FULL),
    Unnamed(
        "bounds",
        "if (i < grid.n) segments[i]",
        "unnoticed",
        "the list has room, and nobody reads that entry",
    ),
    Unnamed("bounds", "if (right < leaves) tree", "unnoticed", "right is odd, and leaves is even"),
    Unnamed(
        "initialisation",
        "CUDA_CHECK(cudaMemsetAsync(flag.data(),",
        "wrong",
        "the flag keeps the 1 that a kernel wrote, so the host's loop never ends",
    ),
    Unnamed(
        "initialisation",
        "CUDA_CHECK(cudaMemsetAsync(tree + leaves - 1,",
        "wrong",
        "the root keeps the sum that the sweep up wrote",
    ),
    Unnamed(
        "initialisation",
        "if (t.n == 0) return CUDA_CHECK(cudaMemsetAsync(t.count,",
        "wrong",
        "no kernel reads the count, so the oracle is the first to see its poison",
    ),
]


@dataclass(frozen=True)
class OtherAnswer:
    probes: tuple[str, ...]  # how their lines in conformance/recorded begin
    reason: str


ANSWERS = [
    OtherAnswer(
        ("cublasSgemv(h, N, -3,", "cublasSgemv(h, N, 3, 4, &two, x, 3, y, 0,"),
        "cuBLAS lets these pass against its documentation, and the simulator names them",
    ),
    OtherAnswer(("float (a * a) - 0.09F",), "nvcc fuses a product and a sum, and rounds once"),
    OtherAnswer(
        ("float atomicAdd(p, b * 1e-40F)",), "a card's atomicAdd drops what is below 1e-38"
    ),
    OtherAnswer(("float 2 + jn(2, a)",), "a card's jn is NaN at 0, where the function is 0"),
    OtherAnswer(("a precision from an argument",), "a card garbles it, and the simulator names it"),
]

# Functions of the headers that have no probe.
NO_PROBE = {
    "cudaThreadExit": "CUDA 13 no longer has it",
    "cudaThreadSynchronize": "CUDA 13 no longer has it",
    "lanes": "it is the simulator's own",
}
