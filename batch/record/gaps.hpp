#pragma once

#include <functional>

#include "batch/record/catalog.hpp"

namespace e2lab {

/// Gives `visit` each run that a launch of `catalog` planned, once, and whether its identity is
/// among `stored`. Plans for a variant's earlier revisions no longer count.
void for_each_planned(const Catalog& catalog, std::vector<std::uint64_t> stored,
                      const std::function<void(const Record&, bool is_stored)>& visit);

}  // namespace e2lab
