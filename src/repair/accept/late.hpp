#pragma once

#include <algorithm>

#include "src/repair/accept/scores.hpp"
#include "src/search/context.hpp"

namespace e2lab {

/// Late acceptance, after Burke and Bykov (2017).
class LateAccept {
 public:
  static const OperatorInfo& info() {
    static OperatorInfo info{
        .name = "late",
        .about = "also keep what is as good as the score n iterations ago",
        .parameters = {{"n", "the iterations to look back", Parameter::whole, 40, 1, 1e7}},
        .memory = [](const Choice& choice, const RunSpec&, std::size_t /*limit*/) {
          return choice.whole("n") * sizeof(int);
        }};
    return info;
  }
  LateAccept(const Choice& choice, int start_score) : history_(choice.whole("n"), start_score) {}

  bool accepts(Scores scores, int gain, Random& /*random*/) {
    const int score = scores.now;
    const bool kept = score + gain >= std::min(score, history_[oldest_]);
    history_[oldest_] = kept ? score + gain : score;
    if (++oldest_ == history_.size()) oldest_ = 0;
    return kept;
  }

 private:
  std::vector<int> history_;
  std::size_t oldest_ = 0;
};

}  // namespace e2lab
