#pragma once

// equal_mask, append_unused and append_selected, for the table being compiled.

#ifdef E2LAB_VECTOR_TABLE
#include "kernels/simd.hpp"
#else
#include "kernels/scalar_lanes.hpp"
#endif
