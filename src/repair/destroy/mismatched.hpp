#pragma once

#include "src/repair/work_board.hpp"

namespace e2lab {

class MismatchedDestroy {
 public:
  static const OperatorInfo& info() {
    static OperatorInfo info{.name = "mismatched",
                             .about = "the k cells with most conflicts",
                             .parameters = {cell_count("k", "the cells to lift", 12)},
                             .revision = draw_revision};
    return info;
  }
  explicit MismatchedDestroy(const Choice& choice)
      : wanted_(choice.whole("k")), ranked_(cell_list_room) {}

  [[nodiscard]] bool is_steady() const { return ranking_.edge_frozen == 0; }
  [[gnu::always_inline]] Urn urn(WorkBoard& board, Random& random) {
    if (board.changed_since(ranked_at_)) board.rank(wanted_, ranked_.data(), ranking_);
    // A frozen cell that is chosen and dropped only makes the hole smaller. So the list has none,
    // and this draws how many of those in the last group would have been among the chosen.
    int places = ranking_.edge_places;
    std::uint64_t bits = 0;
    for (int i = 0; i < ranking_.edge_frozen; ++i) {
      if (i % 4 == 0) bits = random.bits();
      places -= Random::take_below(bits, ranking_.edge_cells - i) < places ? 1 : 0;
    }
    return {ranked_.data(), ranking_.groups, ranking_.whole + places};
  }

 private:
  kernels::Ranking ranking_{};
  std::uint64_t ranked_at_ = 0;
  int wanted_;
  std::vector<std::int16_t> ranked_;
};

}  // namespace e2lab
