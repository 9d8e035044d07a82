"""Lays out a folder as the CUDA Toolkit is, for CMake, for notebooks, and for g++ by itself."""

import re
import shlex
import shutil
import sys
from pathlib import Path

from .arguments import CUDA_LIBRARIES
from .gxx import ABSENT, HOME, cuda_version, thrust_folder
from .missing import lacking
from .runtime import cache, fingerprint, headers, identity, locked, shared_runtime

# simcc cannot read the errors of a g++ that it has not started. So each header has the names with
# which a use of it begins, as macros that say what is missing.
FIRST_NAMES = {
    "cuda.h": "cuInit CUresult CUdevice CUcontext CUmodule CUdeviceptr",
    "cuda_runtime.h": "cudaGraphicsMapResources cudaDeviceEnablePeerAccess cudaMemcpyPeer"
    " cudaMemcpyPeerAsync cudaGraph_t cudaIpcMemHandle_t",
    "cuda_gl_interop.h": "cudaGraphicsGLRegisterBuffer cudaGraphicsGLRegisterImage",
    "cudnn.h": "cudnnHandle_t",
    "cufft.h": "cufftHandle",
    "cusolverDn.h": "cusolverDnHandle_t",
    "cusparse.h": "cusparseHandle_t",
    "nccl.h": "ncclComm_t",
    "nvrtc.h": "nvrtcProgram",
}


def version_text() -> str:
    """CMake knows nvcc by the second line, and reads its version from the third."""
    major, minor = cuda_version()
    return (
        "simcc: the CUDA simulator's compiler. Build tools are to take it for:\n"
        "nvcc: NVIDIA (R) Cuda compiler driver\n"
        f"Cuda compilation tools, release {major}.{minor}, V{major}.{minor}.0"
    )


def settings_text(gxx: list[str], arch: int) -> str:
    """What `nvcc -v` tells CMake: where the toolkit is, and how a program is linked."""
    top = toolkit(gxx)
    libraries = f'"-L{top}/lib64"'
    lines = [
        f"TOP={top}",
        f'INCLUDES="-I{top}/include"',
        f"LIBRARIES={libraries}",
        f"simcc -arch compute_{arch // 10}",
        f'"{shutil.which(gxx[-1])}" {libraries} -lcudadevrt -lcudart_static',
    ]
    return "\n".join(f"#$ {line}" for line in lines)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def lay_out_headers(include: Path) -> None:
    """simcc searches three folders, and g++ is given only this one."""
    thrust = thrust_folder()
    for name in ("thrust", "cuda", "nv"):
        if thrust and (thrust / name).exists():
            shutil.copytree(thrust / name, include / name)
    for header in (HOME / "include").rglob("*.h"):
        text = re.sub(r"#include_next <(.+)>", rf'#include "{thrust}/\1"', header.read_text())
        # A project may name the folder with -I, and its warnings are not for our headers.
        text = text.replace("#pragma once\n", "#pragma once\n#pragma GCC system_header\n")
        write(include / header.relative_to(HOME / "include"), text)
    for line in (ABSENT / "header.gcc").read_text().splitlines():
        name, stand_in = line.split()
        if not (HOME / "include" / name).exists():
            write(include / name, (ABSENT / stand_in).read_text())
    for including, names in FIRST_NAMES.items():
        with open(include / including, "a") as file:
            for name in names.split():
                sentence = lacking(name).partition(". ")[0]
                file.write(f'#define {name} _Pragma("GCC error \\"{sentence}\\"") {name}\n')


def lay_out(top: Path, runtime: Path) -> None:
    command = shlex.join([str(Path(sys.executable).resolve()), str(HOME / "simcc/main.py")])
    write(top / "bin/nvcc", f'#!/bin/sh\nexec {command} "$@"\n')
    (top / "bin/nvcc").chmod(0o755)
    (top / "nvvm/libdevice").mkdir(parents=True)  # CMake looks for it
    lay_out_headers(top / "include")
    # Each library is a linker script that names the runtime. That is shared even where a static one
    # is asked for, since a program and its libraries must have one device between them.
    for name in CUDA_LIBRARIES:
        for file in (f"lib{name}.so", f"lib{name}.a", f"lib{name}_static.a"):
            write(top / "lib" / file, f'INPUT("{runtime}")\n')
    (top / "lib64").symlink_to("lib")


def toolkit_folder(gxx: list[str]) -> Path:
    """It stays in its place when simcc is upgraded, since CMake remembers it. By its last name, a
    report tells its headers from the user's."""
    return cache() / f"toolkit-{fingerprint([str(HOME), identity(gxx)])}" / "simulator"


def toolkit(gxx: list[str]) -> Path:
    top, runtime = toolkit_folder(gxx), shared_runtime(gxx)
    made_from = [*headers(), ABSENT / "header.gcc", Path(__file__)]
    stamp = top / fingerprint([str(runtime), str(thrust_folder())], made_from)
    if not stamp.exists():
        with locked(top.parent):
            if not stamp.exists():  # another simcc may have laid it out while this one waited
                shutil.rmtree(top, ignore_errors=True)
                lay_out(top, runtime)
                stamp.touch()
    return top
