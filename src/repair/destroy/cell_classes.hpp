#pragma once

#include <optional>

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
    if (board.changed_since(followed_at_)) move_changed_cells(board);
  }
  [[nodiscard]] Urn urn(int wanted) const {
    return {.slots = slots_.data(), .count = std::min(wanted, weighty_), .classes = &urn_};
  }
  /// One slot, or nothing if no cell has a weight.
  [[nodiscard]] std::optional<int> draw_one(std::uint64_t bits) const {
    if (weighty_ == 0) return std::nullopt;
    const int ticket = Random::take_below(bits, shares_.back());
    int chosen = 0;
    for (const int share : shares_) chosen += ticket >= share ? 1 : 0;
    const int first = chosen > 0 ? urn_.ends[chosen - 1] : 0;
    return slots_[first + Random::take_below(bits, urn_.ends[chosen] - first)];
  }

 private:
  void move_changed_cells(WorkBoard& board);
  void add_up();

  kernels::ClassUrn urn_{};
  int weighty_ = 0;                                  // the cells that have a weight
  std::array<int, kernels::cell_classes> shares_{};  // the weight up to the end of each class
  std::uint64_t followed_at_ = 0;
  std::vector<std::int16_t> slots_;
  std::vector<std::int16_t> places_;   // in that list, by slot
  std::vector<std::uint8_t> classes_;  // by slot
  std::shared_ptr<const WeightTable> table_;
  int heaviest_;  // the whole number for the highest weight
};

}  // namespace e2lab
