#pragma once

#include "src/repair/destroy/random.hpp"
#include "src/util/error.hpp"

namespace e2lab {

class RandomRangeDestroy {
 public:
  static constexpr bool sizes_vary = true;

  static const OperatorInfo& info() {
    static OperatorInfo info{.name = "random-range",
                             .about = "from min to max free cells, uniformly",
                             .parameters = {cell_count("min", "the fewest cells to lift", 6),
                                            cell_count("max", "the most cells to lift", 12)},
                             .revision = draw_revision,
                             .check = [](const Choice& choice, Grid /*grid*/) {
                               if (choice.whole("min") > choice.whole("max"))
                                 refuse("{}: min must not be above max", choice.text());
                             }};
    return info;
  }
  explicit RandomRangeDestroy(const Choice& choice)
      : least_(choice.whole("min")), sizes_(choice.whole("max") - least_ + 1) {}

  Urn urn(WorkBoard& board, Random& random) const {
    return urn_of_free_cells(board, least_ + random.below(sizes_));
  }

 private:
  int least_;
  int sizes_;
};

}  // namespace e2lab
