#pragma once

#include "src/repair/destroy/weight_table.hpp"
#include "src/repair/work_board.hpp"

namespace e2lab {

/// The free cells, listed by their **class**, which is their count of conflicts. It serves weights
/// that are equal within a class. The list follows each change of the board, so its order depends
/// on all earlier ones.
class CellClasses {
 public:
  CellClasses(std::shared_ptr<const WeightTable> table, const WorkBoard& board);

  void set_moment(Moment moment);
  void follow(WorkBoard& board) {
    if (board.recounted_since(followed_at_)) move_changed_cells(board);
  }
  [[nodiscard]] Urn urn(int wanted) const {
    return {.slots = slots_.data(), .count = std::min(wanted, weighty_), .classes = &urn_};
  }

 private:
  void move_changed_cells(WorkBoard& board);
  void count_weighty();

  kernels::ClassUrn urn_{};
  int weighty_ = 0;  // the cells that have a weight
  std::uint64_t followed_at_ = 0;
  std::vector<std::int16_t> slots_;
  std::vector<std::int16_t> places_;   // in that list, by slot
  std::vector<std::uint8_t> classes_;  // by slot
  std::shared_ptr<const WeightTable> table_;
  int heaviest_;  // the whole number for the highest weight
};

}  // namespace e2lab
