#pragma once

#include "src/repair/destroy/weight_table.hpp"
#include "src/repair/work_board.hpp"

namespace e2lab {

/// Draws free cells in proportion to their `weight`.
///
/// A cell's weight is a base, the least that it can have, and an excess for its present conflicts.
/// The bases make one group of an urn, which outlasts any change of the board, and the excesses
/// make a group for each count of conflicts. A group's share is its size times its highest weight,
/// and a try keeps its cell with the ratio of its weight to that. Where too many tries fail, a walk
/// along the weights draws the rest.
class WeightedCells {
 public:
  WeightedCells(const Choice& choice, const WorkBoard& board);

  void begin_step(int step);
  /// Writes up to `wanted` distinct cells into a list with `cell_list_room`, and returns how many.
  int draw(WorkBoard& board, Random& random, int wanted, std::int16_t* drawn);

 private:
  struct Group {
    SlotSet weighty;  ///< the cells that would have a weight in it
    double highest = 0;
    std::vector<std::uint32_t> chances;  ///< by slot, if places matter
  };

  void weigh_groups(const WorkBoard& board);
  /// Lists a group's cells from `first` on.
  void note_listed(int group, std::size_t first, const std::int16_t* end);
  void list_excesses(const WorkBoard& board);
  int draw_by_walk(WorkBoard& board, Random& random, int size, int wanted,
                   std::int16_t* drawn) const;

  kernels::WeightedUrn urn_{};
  int listed_ = 0;
  int step_ = 0;
  bool weighed_ = false;
  std::uint64_t listed_at_ = 0;
  std::shared_ptr<const WeightTable> table_;
  std::vector<std::int16_t> slots_;
  std::vector<std::uint32_t> chances_;
  std::array<Group, kernels::weight_groups> groups_;  // the base, and then by conflicts
};

}  // namespace e2lab
