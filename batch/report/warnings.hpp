#pragma once

#include "batch/report/standing.hpp"

namespace e2lab {

/// A sentence for each way in which the runs could mislead. A sound study gets none.
std::vector<std::string> warnings_of(const Digest& digest, const std::vector<Standing>& standings);

}  // namespace e2lab
