#include "src/search/run_spec.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {

void Budget::set_target(std::string_view text) {
  constexpr Grid largest{max_side, max_side};
  std::string plain = lower_case(text);
  std::erase_if(plain, [](char letter) { return letter == ' ' || letter == '_'; });
  target = target_less = 0;
  target_percent = 0;
  if (plain.starts_with("max")) {
    target_percent = 100;
    if (plain != "max") target_less = -to_number<std::int16_t>(plain.substr(3)).value_or(1);
  } else if (plain.ends_with('%')) {
    target_percent = to_number<double>(plain.substr(0, plain.size() - 1)).value_or(0);
  } else if (const double number = to_number<double>(plain).value_or(0);
             number >= 1 && number <= largest.max_score() && number == std::floor(number)) {
    target = static_cast<int>(number);
  }
  if (target == 0 && !(target_percent > 0 && target_percent <= 100 && target_less >= 0))
    refuse("a target must be a whole number from 1 to {}, or such as max, max-3 or 95%, not '{}'",
           largest.max_score(), excerpt(text));
}

int Budget::target_on(Grid grid) const {
  if (target_percent == 0) return target;
  return std::max(
      1, static_cast<int>(std::ceil(grid.max_score() * target_percent / 100 - 1e-9)) - target_less);
}

std::string Budget::text() const {
  std::string words = "no budget";
  if (iterations > 0) words = fmt::format("{} iterations", iterations);
  if (timed()) words = fmt::format("{} s", seconds);
  if (target > 0) words += fmt::format(", target {}", target);
  if (target_percent > 0)
    words += target_percent == 100 ? ", target max" : fmt::format(", target {}%", target_percent);
  if (target_less > 0) words += fmt::format("-{}", target_less);
  if (stall > 0) words += fmt::format(", stall {}", stall);
  return words;
}

}  // namespace e2lab
