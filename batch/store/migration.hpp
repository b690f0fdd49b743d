#pragma once

#include <map>

#include "batch/record/catalog.hpp"

namespace e2lab {

/// Brings what format versions 1 and 2 stored up to the current one. No other code knows of them,
/// but for the `since` of each column.
class Migration {
 public:
  void upgrade(Catalog& catalog);
  /// A row of a catalog that it has upgraded.
  void upgrade(Record& record) const;

 private:
  std::map<std::pair<std::string, int>, VariantEntry> by_old_name_;
};

/// The line that names the search in a saved round, as this release would write it.
std::string upgraded_round_heading(std::string heading);

}  // namespace e2lab
