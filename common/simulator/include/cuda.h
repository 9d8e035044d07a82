// Many programs include this out of habit. The driver API that it stands for is not simulated.
#pragma once

#include "cuda_runtime.h"

#define CUDA_VERSION CUDART_VERSION
