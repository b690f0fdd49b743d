#pragma once

#include "batch/record/record.hpp"

namespace e2lab {

/// Rescores a stored run. Returns what is wrong with it, such as "has a board of another puzzle",
/// or nothing.
std::string fault_of(const Record& record, const Puzzle& puzzle);

}  // namespace e2lab
