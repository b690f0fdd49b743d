#pragma once

#include "batch/report/digest.hpp"

namespace e2lab {

/// The published figures of a built-in variant, as they stand in that file of data/. Empty if it
/// has none, or if the arm is another algorithm or ran on other pieces.
std::vector<std::string> published_figures(std::string_view file, const Arm& arm,
                                           const Cohort& cohort);

}  // namespace e2lab
