// Half precision.
#pragma once

#include "small_floats.h"

SIMULATOR_SMALL_FLOAT_TYPES(__half, __half2, simulator::half_format)
SIMULATOR_SMALL_CONVERSIONS(half, __half, __half2)
using half = __half;
using half2 = __half2;
using nv_half = __half;
using nv_half2 = __half2;

#define SIMULATOR_ONE __half
#define SIMULATOR_TWO __half2
#include "small_float_functions.h"
