#pragma once

#include "src/repair/destroy/operators.hpp"
#include "tests/support.hpp"

namespace e2lab {

/// The holes of one run, by iteration, as the repair loop draws them.
class RunOfHoles {
 public:
  RunOfHoles(const Puzzle& puzzle, const std::string& destroy, std::uint64_t seed,
             Rules rules = Rules::legal, const std::string& start = "random")
      : context_({.puzzle = &puzzle, .rules = rules, .seed = seed}, {&kernels::best_kernels()}),
        board_(context_, Trial(puzzle, rules).run("destroy=none; start=" + start).loop.board,
               puzzle.pinned_board()),
        destroy_(make_operator<Destroy>(Recipe("destroy=" + destroy)[Axis::destroy], board_)) {}

  void begin_step(int step) { tell_moment(destroy_, {step}); }
  int conflicts_at(int cell) { return board_.conflicts()[board_.slot_of(cell)]; }
  WorkBoard& board() { return board_; }
  /// Its cells in lifting order.
  std::vector<int> hole(std::uint64_t iteration) {
    Random random = context_.stream(Axis::destroy).for_iteration(iteration);
    const Urn urn = std::visit([&](auto& op) { return op.urn(board_, random); }, destroy_);
    board_.draw(urn, random.bits(), *hole_);
    std::vector<int> cells(hole_->size);
    for (int i = 0; i < hole_->size; ++i) cells[i] = board_.cell_of(hole_->slot[i]);
    return cells;
  }

 private:
  Context context_;
  WorkBoard board_;
  Destroy destroy_;
  std::unique_ptr<Hole> hole_ = std::make_unique<Hole>();
};

}  // namespace e2lab
