#pragma once

#include <algorithm>
#include <cmath>

#include "src/util/random.hpp"
#include "src/variant/operator.hpp"

// The accept axis: whether a fill that changes `score` by `gain` is kept.

namespace e2lab {

struct NotWorseAccept {
  static const OperatorInfo& info() {
    static const OperatorInfo info{"not-worse", "keep a fill that loses nothing", {}};
    return info;
  }
  static bool accepts(int /*score*/, int gain, Random& /*random*/) { return gain >= 0; }
};

struct StrictAccept {
  static const OperatorInfo& info() {
    static const OperatorInfo info{"strict", "keep only a gain", {}};
    return info;
  }
  static bool accepts(int /*score*/, int gain, Random& /*random*/) { return gain > 0; }
};

class AnnealAccept {
 public:
  static const OperatorInfo& info() {
    static const OperatorInfo info{
        "anneal",
        "keep a loss with probability exp(-loss / T), as T falls from t0 to t1",
        {{"t0", Parameter::real, 3.0, 0.001, 1000}, {"t1", Parameter::real, 0.2, 0.001, 1000}}};
    return info;
  }
  explicit AnnealAccept(const Choice& choice)
      : first_(choice.real("t0")), last_(choice.real("t1")) {}

  /// `progress` runs from 0 to 1.
  void cool(double progress) {
    const double odds = std::exp(-1 / (first_ * std::pow(last_ / first_, progress)));
    double chance = 0x1p32;
    for (std::uint64_t& threshold : thresholds_) {
      threshold = static_cast<std::uint64_t>(chance);
      chance *= odds;
    }
  }

  bool accepts(int /*score*/, int gain, Random& random) const {
    // A loss beyond the table must pass it in several parts, which multiplies the chances.
    int loss = std::max(-gain, 0);
    for (; loss > most_tabled; loss -= most_tabled) {
      if (!passes(most_tabled, random)) return false;
    }
    return passes(loss, random);
  }

 private:
  static constexpr int most_tabled = 63;
  bool passes(int loss, Random& random) const { return random.bits() >> 32U < thresholds_[loss]; }

  double first_;
  double last_;
  std::array<std::uint64_t, most_tabled + 1> thresholds_{};
};

/// Late acceptance, after Burke and Bykov (2017).
class LateAccept {
 public:
  static const OperatorInfo& info() {
    static const OperatorInfo info{"late",
                                   "also keep what is as good as the score n iterations ago",
                                   {{"n", Parameter::whole, 40, 1, 1e7}}};
    return info;
  }
  LateAccept(const Choice& choice, int start_score) : history_(choice.whole("n"), start_score) {}

  bool accepts(int score, int gain, Random& /*random*/) {
    const bool kept = score + gain >= std::min(score, history_[oldest_]);
    history_[oldest_] = kept ? score + gain : score;
    if (++oldest_ == history_.size()) oldest_ = 0;
    return kept;
  }

 private:
  std::vector<int> history_;
  std::size_t oldest_ = 0;
};

using Accept = std::variant<NotWorseAccept, StrictAccept, AnnealAccept, LateAccept>;

}  // namespace e2lab
