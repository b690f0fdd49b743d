#pragma once

#include <algorithm>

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

  [[nodiscard]] bool is_steady() const { return edge_.frozen == 0; }
  [[gnu::always_inline]] Urn urn(WorkBoard& board, Random& random) {
    if (board.recounted_since(ranked_at_)) rank(board);
    // A frozen cell that is chosen and dropped only makes the hole smaller. So the list has none,
    // and this draws how many of those in the last group would have been among the chosen.
    int places = edge_.places;
    std::uint64_t bits = 0;
    for (int i = 0; i < edge_.frozen; ++i) {
      if (i % 4 == 0) bits = random.bits();
      places -= Random::take_below(bits, edge_.cells - i) < places ? 1 : 0;
    }
    return {ranked_.data(), groups_, whole_ + places};
  }

 private:
  /// The group of which only some cells are taken.
  struct Edge {
    int cells = 0;
    int frozen = 0;  ///< of those
    int places = 0;  ///< that the hole has left for them
  };

  /// A group for each number of conflicts, most first, until there are cells enough.
  [[gnu::noinline]] void rank(const WorkBoard& board) {
    std::uint64_t groups = 0;
    std::uint64_t later_groups = kernels::every_group;
    int listed = 0;
    edge_ = {};
    for (int count = 4, places = wanted_; count > 0 && places > 0; --count) {
      const int frozen = board.frozen_with(count);
      std::int16_t* first = &ranked_[listed];
      const auto movable =
          static_cast<int>(board.list_conflicted(count, board.movable(), first) - first);
      if (movable + frozen > places) edge_ = {movable + frozen, frozen, places};
      whole_ = movable + frozen > places ? listed : listed + movable;
      places -= movable + frozen;
      groups += movable * later_groups;
      later_groups <<= movable > 0 ? 16U : 0U;
      listed += movable;
    }
    groups_ = listed > 0 ? groups - kernels::every_group : 0;
  }

  std::uint64_t groups_ = 0;
  int whole_ = 0;  // the cells of the groups that are taken whole
  Edge edge_;
  std::uint64_t ranked_at_ = 0;
  int wanted_;
  std::vector<std::int16_t> ranked_;
};

}  // namespace e2lab
