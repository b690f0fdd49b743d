#include "src/search/run_spec.hpp"

#include <fmt/format.h>

namespace e2lab {

std::string Budget::text() const {
  std::string words = "no budget";
  if (iterations > 0) words = fmt::format("{} iterations", iterations);
  if (timed()) words = fmt::format("{} s", seconds);
  if (target > 0) words += fmt::format(", target {}", target);
  if (stall > 0) words += fmt::format(", stall {}", stall);
  return words;
}

}  // namespace e2lab
