"""Reads g++'s errors for what the simulator lacks."""

import re

from .refusals import LEFT_OUT, left_out

# What is left out whole, and the names that belong to it.
PARTS = {
    "OpenGL": r"(gl|glu|glut|glew|glX|egl|cudaGL|cudaGraphics|cudaEgl|cudaEGL)[A-Z]\w*"
    r"|E?GL(EW|UT)?_\w+|GL[a-z]+",
    "several GPUs": r"cuda\w*(Peer|P2P|MultiDevice)\w*|nccl[A-Z]\w*|multi_grid_group",
    "memory that processes share": r"cudaIpc\w+",
    "graphs": r"cudaGraph\w*|cudaStream\w*Captur\w+",
    "memory pools beside the device's own": r"cuda\w*(Mem|From)Pool\w*",
    "hints for the L2 cache": r"cudaAccess(Policy|Property)\w+|\w*[pP]ersistingL2\w+",
    "mipmaps": r"cuda\w*Mipmap\w*|tex\w+(Lod|Grad)",
    "cuComplex.h": r"(make_)?cu(Float|Double)?Complex\w*|cuC(add|sub|mul|div|real|imag|abs)f?",
    "the driver API": r"cu[A-Z]\w+|CU[a-z]\w+|CU_\w+|CUDA_(SUCCESS|ERROR_\w+)",
    "libcu++'s barriers, pipelines and atomics": r"cuda|cuda::\w+|__(pipeline|mbarrier)_\w+"
    r"|memcpy_async",
    "CUB": r"cub|cub::\w+",
    "cuBLASLt": r"cublas[LX]t\w+",
    "cuFFT": r"cufft[A-Z]\w+|CUFFT_\w+",
    "cuSPARSE": r"cusparse[A-Z]\w+|CUSPARSE_\w+",
    "cuSOLVER": r"cusolver[A-Z]\w+|CUSOLVER_\w+",
    "cuDNN": r"cudnn[A-Z]\w+|CUDNN_\w+",
    "NVRTC": r"nvrtc[A-Z]\w+|NVRTC_\w+",
    "NPP": r"npp[is]?[A-Z]\w+|Npp\w+",
    "NVTX": r"nvtx[A-Z3]\w*",
    "NVML": r"nvml[A-Z]\w+",
    "8-bit floats": r"__nv_fp8\w+",
}
# Of these, the simulator has some.
OTHER_NAMES = re.compile(
    r"cuda[A-Z]\w+|curand\w+|cublas\w+|CU(BLAS|RAND)_\w+|thrust::cuda|texture|(tex|surf)[\dC]\w+"
    r"|__[a-z]\w+|make_cuda\w+|cyl_bessel_i[01]f?"
)
UNDECLARED = re.compile(
    r"^(\S+:\d+):\d+: error: .*?[‘']([\w:]+)[’']"
    r" (?:was not declared|does not name|has not been declared|that depend on a template"
    r"|is not a namespace-name)"
)
NOT_IN_LIBCUXX = re.compile(
    r"^(\S+:\d+):\d+: error: .(\w+). (?:is not a member of|in namespace) .cuda(?:::std)?[’']"
)
NO_MEMBER = re.compile(
    r"^(\S+:\d+):\d+: error: (?:.(?:struct )?(?:cuda[A-Z]|cooperative_groups::).*"
    r" has no member named .(\w+)"
    r"|.(\w+). (?:is not a member of|in namespace) .(?:cg|cooperative_groups|(?:nvcuda::)?wmma)\b)"
)
MISSING = re.compile(r"^(\S+:\d+):\d+: fatal error: (\S+): No such file")
OLD_WARP_FUNCTION = re.compile(r"__(shfl\w*|ballot|any|all)(?<!_sync)")
GROUP_HEADERS = {
    "scan.h": ("inclusive_scan", "exclusive_scan"),
    "reduce.h": ("reduce", "plus", "less", "greater", "bit_and", "bit_or", "bit_xor"),
}


def lacking(name: str) -> str:
    """Or nothing, if the name is not CUDA's."""
    for part, names in PARTS.items():
        if re.fullmatch(names, name):
            return left_out(f"{part}, and so not {name}")
    if OLD_WARP_FUNCTION.fullmatch(name):
        return f"CUDA no longer has {name}: use {name}_sync"
    return f"{left_out(name)} (or is it misspelt?)" if OTHER_NAMES.fullmatch(name) else ""


def lacking_member(name: str) -> str:
    for header, names in GROUP_HEADERS.items():
        if name in names:
            return f"{name} needs <cooperative_groups/{header}>"
    return lacking(name) or f"{left_out(name)} (or is it misspelt?)"


def lacking_header(name: str) -> str:
    if name.startswith("thrust/"):
        return left_out("Thrust yet: `make simcc` fetches it, and pip installs it with simcc")
    if name.startswith(("GL/", "EGL/", "GLES", "GLFW/")):
        return left_out(f"OpenGL, and {name} is not installed")
    return left_out(name) if LEFT_OUT.search(name) else ""


def explain(line: str) -> str:
    """Says by name what is missing because this is the simulator."""
    words = ""
    if found := NOT_IN_LIBCUXX.match(line):
        words = lacking(f"cuda::{found[2]}")
    elif found := UNDECLARED.match(line):
        words = lacking(found[2])
    elif found := NO_MEMBER.match(line):
        words = lacking_member(found[2] or found[3])
    elif found := MISSING.match(line):
        words = lacking_header(found[2])
    return f"{found[1]}: error: {words}\n" if found and words else ""
