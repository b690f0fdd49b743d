#pragma once

#include "src/cas/ring_mip.hpp"
#include "src/search/context.hpp"

namespace e2lab {

class CasStart {
 public:
  static const OperatorInfo& info();
  explicit CasStart(const Choice& choice);
  [[nodiscard]] Opening open(Context& context) const;

 private:
  enum class Shell : std::uint8_t { beam, mip, guided };

  std::size_t width_;
  Shell shell_;
  int rings_;
  MipLimit limit_;
};

}  // namespace e2lab
