#pragma once

#include "src/repair/destroy/random.hpp"
#include "src/util/error.hpp"

namespace e2lab {

class RandomRangeDestroy {
 public:
  static constexpr Foresight foresight = Foresight::always;

  static const OperatorInfo& info() {
    static OperatorInfo info{.name = "random-range",
                             .about = "from min to max free cells, uniformly",
                             .parameters = {cell_count("min", "the fewest cells to lift", 6),
                                            cell_count("max", "the most cells to lift", 12)},
                             .check = [](const Choice& choice) {
                               if (choice.whole("min") > choice.whole("max"))
                                 refuse("{}: min must not be above max", choice.text());
                             }};
    return info;
  }
  RandomRangeDestroy(const Choice& choice, const WorkBoard& board)
      : least_(choice.whole("min")), sizes_(choice.whole("max") - least_ + 1), cells_(0, board) {}

  template <class Lifting>
  Lifting choose(WorkBoard& /*board*/, Random& random, Lifting lifting) {
    return cells_.draw(least_ + random.below(sizes_), random, lifting);
  }

 private:
  int least_;
  int sizes_;
  RandomDestroy cells_;
};

}  // namespace e2lab
