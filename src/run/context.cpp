#include "src/run/context.hpp"

#include "src/util/error.hpp"

namespace e2lab {

std::string Budget::text() const {
  std::string words = "no budget";
  if (iterations > 0) words = fmt::format("{} iterations", iterations);
  if (timed()) words = fmt::format("{} s", seconds);
  if (target > 0) words += fmt::format(", target {}", target);
  if (stall > 0) words += fmt::format(", stall {}", stall);
  return words;
}

void Context::require_width(std::size_t width, std::size_t widest) const {
  if (width <= widest) return;
  refuse("a beam of width {} does not fit in {} MB, which holds width {}; raise --memory", width,
         memory >> 20U, widest);
}

}  // namespace e2lab
