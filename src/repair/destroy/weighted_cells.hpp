#pragma once

#include "src/repair/destroy/cell_classes.hpp"
#include "src/repair/destroy/cell_roulette.hpp"

namespace e2lab {

/// The revision of the operators that draw by weight.
inline constexpr int weight_revision = draw_revision + 1;

/// Draws distinct free cells in proportion to their `weight`: by class where the formula allows,
/// which the lanes can do, and otherwise by a roulette of all cells.
class WeightedCells {
 public:
  WeightedCells(const Choice& choice, const WorkBoard& board) {
    std::shared_ptr table = WeightTable::shared(choice, board.context().puzzle.grid);
    if (table->goes_by_class()) {
      classes_.emplace(std::move(table), board);
    } else {
      roulette_ = std::make_unique<CellRoulette>(std::move(table), choice, board);
    }
  }

  void set_moment(Moment moment) {
    classes_ ? classes_->set_moment(moment) : roulette_->set_moment(moment);
  }
  void follow(WorkBoard& board) { classes_ ? classes_->follow(board) : roulette_->follow(board); }
  [[nodiscard]] bool is_steady() const { return classes_.has_value(); }

  /// Gives up to `wanted` cells.
  Urn urn(WorkBoard& board, Random& random, int wanted) {
    follow(board);
    if (classes_) return classes_->urn(wanted);
    const int size = roulette_->draw(board, random, wanted, board.hole_lists().next());
    return listed_urn(board.hole_lists().keep(size), size);
  }
  /// One slot, or nothing if no cell has a weight.
  std::optional<int> draw_one(WorkBoard& board, Random& random) {
    follow(board);
    if (classes_) return classes_->draw_one(random.bits());
    std::int16_t* slot = board.hole_lists().next();
    return roulette_->draw(board, random, 1, slot) > 0 ? std::optional<int>(*slot) : std::nullopt;
  }

 private:
  std::optional<CellClasses> classes_;
  std::unique_ptr<CellRoulette> roulette_;
};

}  // namespace e2lab
