#pragma once

#include "src/repair/destroy/weighted_cells.hpp"

namespace e2lab {

class WindowDestroy {
 public:
  static constexpr bool lists_holes = true;

  static const OperatorInfo& info() {
    static OperatorInfo info{
        .name = "window",
        .about = "a rectangle around a cell that is drawn by weight",
        .parameters = with_weight({{"rows", "its height", Parameter::rows, 3, 1, max_side},
                                   {"columns", "its width", Parameter::columns, 3, 1, max_side}},
                                  "1 + conflicts"),
        .revision = weight_revision,
        .check = WeightTable::check};
    return info;
  }
  WindowDestroy(const Choice& choice, const WorkBoard& board)
      : grid_(board.context().puzzle.grid),
        rows_(std::min(choice.whole("rows"), grid_.height)),
        columns_(std::min(choice.whole("columns"), grid_.width)),
        cells_(choice, board) {}

  void set_moment(Moment moment) { cells_.set_moment(moment); }
  void follow(WorkBoard& board) { cells_.follow(board); }

  Urn urn(WorkBoard& board, Random& random) {
    const std::optional<int> drawn = cells_.draw_one(board, random);
    if (!drawn) return listed_urn(nullptr, 0);
    // An even length has two middles, and a random bit chooses. The rim pushes a window inward.
    const std::uint64_t bits = random.bits();
    const auto start = [](int middle, int length, int side, std::uint64_t bit) {
      return std::clamp(middle - (length - static_cast<int>(bit)) / 2, 0, side - length);
    };
    const int centre = board.cell_of(*drawn);
    const int top = start(centre / grid_.width, rows_, grid_.height, bits & 1U);
    const int left = start(centre % grid_.width, columns_, grid_.width, bits >> 1U & 1U);
    std::int16_t* slots = board.hole_lists().next();
    int size = 0;
    for (int row = top; row < top + rows_; ++row) {
      const int first = board.slot_of(row * grid_.width + left);
      for (int slot = first; slot < first + columns_; ++slot) {
        slots[size] = static_cast<std::int16_t>(slot);
        size += board.movable().has(slot) ? 1 : 0;
      }
    }
    return shuffled_urn(board.hole_lists().keep(size), size, size);
  }

 private:
  Grid grid_;
  int rows_;
  int columns_;
  WeightedCells cells_;
};

}  // namespace e2lab
