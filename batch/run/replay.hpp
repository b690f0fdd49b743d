#pragma once

#include <functional>

#include "batch/run/job.hpp"
#include "batch/store/reader.hpp"

namespace e2lab {

/// Runs the chosen rows again. `compared` gets each stored record and its repeat.
void replay_rows(StoreReader& reader,
                 const std::function<bool(std::uint64_t row, const Record&)>& chosen,
                 const Machine& machine,
                 const std::function<void(const Record& stored, const Record& again)>& compared);

}  // namespace e2lab
