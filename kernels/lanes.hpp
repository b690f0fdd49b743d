#pragma once

// The operations on which the shared kernels are built, for the table being compiled.

#ifdef E2LAB_VECTOR_TABLE
#include "kernels/beam_lanes.hpp"
#include "kernels/ring_lanes.hpp"
#else
#include "kernels/scalar_lanes.hpp"
#endif
