// bfloat16: the range of a float, with 7 bits of fraction.
#pragma once

#include "small_floats.h"

SIMULATOR_SMALL_FLOAT_TYPES(__nv_bfloat16, __nv_bfloat162, simulator::bfloat16_format)
SIMULATOR_SMALL_CONVERSIONS(bfloat16, __nv_bfloat16, __nv_bfloat162)
using nv_bfloat16 = __nv_bfloat16;
using nv_bfloat162 = __nv_bfloat162;

#define SIMULATOR_ONE __nv_bfloat16
#define SIMULATOR_TWO __nv_bfloat162
#include "small_float_functions.h"
