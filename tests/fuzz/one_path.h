/* Comes before each plain source of an instrumented build, and sends every SIMD path to the one that is compiled. */
#pragma once

#include "base/simd.h"

#undef SIMD_ADDRESS
#define SIMD_ADDRESS(path, name) &name##_sse2,
