#pragma once

#include <functional>

#include "batch/record/job.hpp"
#include "batch/store/reader.hpp"

namespace e2lab {

/// Runs the chosen rows again. `compared` gets each stored record and its repeat, by one thread at
/// a time. The repeat is null if this program has another revision of the row's operators.
void replay_rows(StoreReader& reader,
                 const std::function<bool(std::uint64_t row, const Record&)>& chosen,
                 const Machine& machine,
                 const std::function<void(const Record& stored, const Record* again)>& compared);

}  // namespace e2lab
