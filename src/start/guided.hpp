#pragma once

#include "src/search/context.hpp"

namespace e2lab {

/// The guided beam over every cell that the given board, or the pins, leave empty; then the exact
/// finish. Width 0 fits the width to the run's seconds.
class GuidedStart {
 public:
  static const OperatorInfo& info();
  explicit GuidedStart(Choice choice) : choice_(std::move(choice)) {}
  [[nodiscard]] Opening open(Context& context) const;

 private:
  Choice choice_;
};

}  // namespace e2lab
