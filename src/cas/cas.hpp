#pragma once

#include "src/cas/ring_mip.hpp"
#include "src/run/context.hpp"
#include "src/run/result.hpp"
#include "src/variant/operator.hpp"

// The two start operators that begin from a perfect frame: the given one, or one found from the
// seed.

namespace e2lab {

/// The frame, frozen, around a row-by-row best fit: the start of the baseline arm.
struct FrameStart {
  static const OperatorInfo& info();
  static Opening open(const Context& context);
};

class CasStart {
 public:
  static const OperatorInfo& info();
  explicit CasStart(const Choice& choice);
  [[nodiscard]] Opening open(const Context& context) const;

 private:
  enum class Shell : std::uint8_t { beam, mip, guided };

  std::size_t width_;
  Shell shell_;
  int rings_;
  MipLimit limit_;
};

}  // namespace e2lab
