// Stands for each header of the CUDA Toolkit that the simulator lacks, or has as a part of another.
// header.gcc lists them, for g++'s option -remap. So an installed toolkit's header is never read,
// and a program is stopped only where it uses a missing name: see ../simcc/missing.py.
#include <cuda_runtime.h>
