#pragma once

#include "src/repair/accept/scores.hpp"
#include "src/repair/progress.hpp"
#include "src/search/formula.hpp"
#include "src/util/random.hpp"

namespace e2lab {

/// Keeps a fill with the chance that `keep` gives. A table of all its inputs would have billions
/// of entries, of which a run meets a few hundred. So each is worked out when it is first needed.
class FormulaAccept {
 public:
  static const OperatorInfo& info();
  FormulaAccept(const Choice& choice, int start_score);

  void set_moment(Moment moment) {
    moment_ = moment;
    time_ = moment.step << 8 | moment.stalled;
  }

  bool accepts(Scores scores, int gain, Random& random) {
    const std::uint64_t inputs = packed(time_, scores.best, scores.now, gain) & used_;
    // Like scores and gains, which come together, get entries of their own.
    Entry& entry = table_[(inputs + (inputs >> 16U << 6U)) % table_size];
    if (entry.inputs != inputs) [[unlikely]]
      entry = {inputs, chance_of(scores, gain)};
    return random.bits() >> 32U < entry.chance;
  }

 private:
  static constexpr std::size_t table_size = 1024;
  struct Entry {
    std::uint64_t inputs = UINT64_MAX;
    std::uint64_t chance = 0;  // of 2^32
  };

  static std::uint64_t packed(std::uint64_t time, std::uint64_t best, std::uint64_t score,
                              int gain) {
    return time << 48U | best << 32U | score << 16U | static_cast<std::uint16_t>(gain);
  }
  std::uint64_t chance_of(Scores scores, int gain);

  Formula keep_;
  std::uint64_t used_;  // the bits of `packed` that the formula depends on
  int start_;
  int time_ = 0;  // the moment, in two bytes
  Moment moment_;
  std::vector<Entry> table_{table_size};
};

}  // namespace e2lab
