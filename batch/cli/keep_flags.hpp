#pragma once

#include "batch/cli/flags.hpp"
#include "batch/plan/variant.hpp"

namespace e2lab {

/// The flags that say which part of `--start` stays.
class KeepFlags {
 public:
  void declare(Flags& flags);

  /// Refuses any of them, for a command that has no `--start`.
  void require_none() const;
  /// Refuses a board of which nothing would stay, or all. `source` names it.
  [[nodiscard]] Board kept(Grid grid, const Board& whole, const std::string& source) const;
  /// Those that were given, for a name.
  [[nodiscard]] std::vector<Setting> settings() const;

 private:
  int rows_ = -1;
  int last_rows_ = -1;
  int rings_ = -1;
};

}  // namespace e2lab
