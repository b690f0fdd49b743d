#pragma once

#include <cmath>

#include "src/repair/accept/scores.hpp"
#include "src/repair/progress.hpp"
#include "src/search/context.hpp"

namespace e2lab {

// The rules that keep a loss down to some level, with no chance in it. Each also keeps whatever
// loses nothing, or a board that a kick has thrown below the level could never climb back.

/// Threshold accepting, after Dueck and Scheuer (1990).
class ThresholdAccept {
 public:
  static const OperatorInfo& info() {
    static OperatorInfo info{"threshold",
                             "keep a loss of up to a threshold, which falls over the run",
                             {{"t0", "the first threshold", Parameter::real, 3, 0, 1000},
                              {"t1", "the last threshold", Parameter::real, 0, 0, 1000}},
                             {Trait::cools}};
    return info;
  }
  explicit ThresholdAccept(const Choice& choice)
      : first_(choice.real("t0")), last_(choice.real("t1")) {}

  void begin_step(int step) {
    most_loss_ = static_cast<int>(first_ + (last_ - first_) * progress_at(step));
  }
  bool accepts(Scores /*scores*/, int gain, Random& /*random*/) const {
    return -gain <= most_loss_;
  }

 private:
  double first_;
  double last_;
  int most_loss_ = 0;
};

/// Record-to-record travel, after Dueck (1993).
class RecordAccept {
 public:
  static const OperatorInfo& info() {
    static OperatorInfo info{
        "record",
        "keep what is within a deviation of the best score",
        {{"deviation", "how far below the best it may go", Parameter::whole, 2, 0, 1000}}};
    return info;
  }
  explicit RecordAccept(const Choice& choice) : deviation_(choice.whole("deviation")) {}

  bool accepts(Scores scores, int gain, Random& /*random*/) const {
    return scores.now + gain >= std::min(scores.now, scores.best - deviation_);
  }

 private:
  int deviation_;
};

/// The great deluge, after Dueck (1993).
class DelugeAccept {
 public:
  static const OperatorInfo& info() {
    static OperatorInfo info{
        "deluge",
        "keep what is above a level, which rises over the run",
        {{"rise", "how far the level rises from the start's score", Parameter::real, 60, 0, 2000}},
        {Trait::cools}};
    return info;
  }
  DelugeAccept(const Choice& choice, int start_score)
      : start_(start_score), rise_(choice.real("rise")) {}

  void begin_step(int step) {
    level_ = start_ + static_cast<int>(std::ceil(rise_ * progress_at(step)));
  }
  bool accepts(Scores scores, int gain, Random& /*random*/) const {
    return scores.now + gain >= std::min(scores.now, level_);
  }

 private:
  int start_;
  double rise_;
  int level_ = 0;
};

}  // namespace e2lab
