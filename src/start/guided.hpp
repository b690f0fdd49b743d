#pragma once

#include "src/beam/options.hpp"
#include "src/search/context.hpp"

namespace e2lab {

/// The guided beam over every cell that the given board, or the pins, leave empty.
struct GuidedStart {
  static const OperatorInfo& info();
  static Choice choice_of(const BeamOptions& options);

  explicit GuidedStart(const Choice& choice);
  [[nodiscard]] Opening open(Context& context) const;

  BeamOptions options;
};

}  // namespace e2lab
