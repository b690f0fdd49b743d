#pragma once

#include <algorithm>
#include <cstdint>

namespace e2lab {

/// Finds the faster of the loop's two forms by timing them: which one wins depends on the
/// processor, the operators and how often the board still changes. Both give the same results.
///
/// The favourite works for a long stretch, and then the other gets a short trial, after an untimed
/// moment to fill the cache. The stretches grow for as long as the favourite keeps winning.
class FormRace {
 public:
  /// A few runs cannot fill the lanes while nearly every iteration still changes the board.
  explicit FormRace(std::uint64_t runs)
      : trial_(std::max<std::uint64_t>(512, 32 * runs)),
        favourite_is_lanes_(runs >= 8),
        stretch_(8 * trial_),
        left_(stretch_) {}

  [[nodiscard]] bool lanes() const { return favourite_is_lanes_ == (phase_ == Phase::stretch); }
  /// The iterations, of all runs together, until it may choose again.
  [[nodiscard]] std::uint64_t left() const { return left_; }

  void record(std::uint64_t iterations, double seconds) {
    seconds_ += seconds;
    done_ += iterations;
    left_ -= std::min(left_, iterations);
    if (left_ > 0) return;
    const double cost = seconds_ / static_cast<double>(done_);
    seconds_ = 0;
    done_ = 0;
    if (phase_ == Phase::stretch) {
      favourite_cost_ = cost;
      begin(Phase::warm_up, trial_ / 4);
    } else if (phase_ == Phase::warm_up) {
      begin(Phase::trial, trial_);
    } else {
      const bool upset = cost < favourite_cost_;
      favourite_is_lanes_ = favourite_is_lanes_ != upset;
      stretch_ = upset ? 4 * trial_
                       : std::min(stretch_ * (cost > 1.5 * favourite_cost_ ? 4 : 2), 512 * trial_);
      begin(Phase::stretch, stretch_);
    }
  }

 private:
  enum class Phase : std::uint8_t { stretch, warm_up, trial };

  void begin(Phase phase, std::uint64_t iterations) {
    phase_ = phase;
    left_ = iterations;
  }

  std::uint64_t trial_;
  bool favourite_is_lanes_;
  Phase phase_ = Phase::stretch;
  std::uint64_t stretch_;
  std::uint64_t left_;
  std::uint64_t done_ = 0;
  double seconds_ = 0;
  double favourite_cost_ = 0;
};

}  // namespace e2lab
