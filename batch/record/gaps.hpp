#pragma once

#include <functional>

#include "batch/record/catalog.hpp"

namespace e2lab {

/// Gives `missing` each run that a launch of `catalog` planned, and whose `Record::place` is not
/// among `stored`. Plans for a variant's earlier revisions no longer count.
void for_each_gap(const Catalog& catalog, std::vector<std::uint64_t> stored,
                  const std::function<void(const Record&)>& missing);

}  // namespace e2lab
