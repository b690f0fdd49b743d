#pragma once

#include <vector>

#include "kernels/kernels.hpp"

namespace e2lab::kernels {

/// The tables that this processor and its operating system can run: scalar first, widest last.
const std::vector<const Kernels*>& available_kernels();

inline const Kernels& best_kernels() { return *available_kernels().back(); }

}  // namespace e2lab::kernels
