#pragma once

#include <algorithm>
#include <cmath>

#include "src/repair/accept/scores.hpp"
#include "src/repair/progress.hpp"
#include "src/search/context.hpp"

namespace e2lab {

class AnnealAccept {
 public:
  static const OperatorInfo& info() {
    static OperatorInfo info{
        "anneal",
        "keep a loss with probability exp(-loss / T), as the temperature T falls",
        {{"t0", "the first temperature", Parameter::real, 3.0, 0.001, 1000},
         {"t1", "the last temperature", Parameter::real, 0.2, 0.001, 1000}},
        {Trait::cools}};
    return info;
  }
  explicit AnnealAccept(const Choice& choice)
      : first_(choice.real("t0")), last_(choice.real("t1")) {}

  void set_moment(Moment moment) {
    const double odds = std::exp(-1 / (first_ * std::pow(last_ / first_, moment.progress())));
    double chance = 0x1p32;
    for (std::uint64_t& threshold : thresholds_) {
      threshold = static_cast<std::uint64_t>(chance);
      chance *= odds;
    }
  }

  bool accepts(Scores /*scores*/, int gain, Random& random) const {
    if (gain < -most_tabled) [[unlikely]]
      return passes_in_parts(-gain, random);
    return passes(std::max(-gain, 0), random);
  }

 private:
  static constexpr int most_tabled = 63;
  bool passes(int loss, Random& random) const { return random.bits() >> 32U < thresholds_[loss]; }
  /// A loss beyond the table must pass it in several parts, which multiplies the chances.
  [[nodiscard, gnu::cold, gnu::noinline]] bool passes_in_parts(int loss, Random random) const {
    for (; loss > most_tabled; loss -= most_tabled) {
      if (!passes(most_tabled, random)) return false;
    }
    return passes(loss, random);
  }

  double first_;
  double last_;
  std::array<std::uint64_t, most_tabled + 1> thresholds_{};
};

}  // namespace e2lab
