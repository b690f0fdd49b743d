#pragma once

#include <map>

#include "batch/record/catalog.hpp"

namespace e2lab {

/// Brings what earlier format versions stored up to the current one. No other code knows of them,
/// but for the `since` of each column.
class Migration {
 public:
  void upgrade(Catalog& catalog, int version);
  /// A row of a catalog that it has upgraded.
  void upgrade(Record& record) const;

 private:
  void upgrade_to_version_3(Catalog& catalog);

  int version_ = format_version;
  std::map<std::pair<std::string, int>, VariantEntry> by_old_name_;
  std::map<std::string, Puzzle> puzzles_;
};

}  // namespace e2lab
