#pragma once

#include <optional>
#include <set>

#include "batch/record/record.hpp"
#include "batch/record/seeds.hpp"

namespace e2lab {

/// Which stored runs a command looks at. By default, all.
struct RunFilter {
  [[nodiscard]] bool takes_seed(const Record& record) const {
    return !seeds || seeds->index_of(record.seed);
  }
  [[nodiscard]] bool takes_variant(const Record& record) const {
    return variants.empty() || variants.contains(record.variant);
  }
  bool operator()(const Record& record) const {
    return takes_seed(record) && takes_variant(record);
  }

  std::optional<Seeds> seeds;
  std::set<std::string> variants;
};

}  // namespace e2lab
