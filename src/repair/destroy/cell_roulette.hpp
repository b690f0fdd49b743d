#pragma once

#include <optional>

#include "src/repair/destroy/weight_table.hpp"
#include "src/repair/work_board.hpp"

namespace e2lab {

/// Draws by a weight for each cell, whatever that depends on. It weighs all cells again after a
/// change of the board. A spin that hits a cell a second time is passed over.
class CellRoulette {
 public:
  CellRoulette(std::shared_ptr<const WeightTable> table, const Choice& choice,
               const WorkBoard& board);

  void set_moment(Moment moment) {
    weighed_ = weighed_ && table_->row_number(moment) == table_->row_number(moment_);
    moment_ = moment;
  }
  void follow(WorkBoard& board);
  /// Writes up to `wanted` distinct cells, into a list with `cell_list_room`, and returns how many.
  int draw(const WorkBoard& board, Random& random, int wanted, std::int16_t* drawn);

 private:
  /// A weight that the table lacks, and a run has needed.
  struct Known {
    std::uint32_t key = 0;
    int row = 0;
    float weight = 0;
  };

  float weight_at(std::size_t slot);
  template <class Weigh>
  void add_up(const Weigh& weigh);
  /// Draws the rest where too many spins have failed.
  int draw_by_walk(const WorkBoard& board, Random& random, int size, int wanted,
                   std::int16_t* drawn);

  kernels::CellInputs inputs_{};
  kernels::Roulette roulette_{};
  std::shared_ptr<const WeightTable> table_;
  Moment moment_;
  std::uint64_t followed_at_ = 0;
  bool follows_board_;
  bool weighed_ = false;
  std::vector<std::uint32_t> place_keys_;  // by slot: what its place adds to its key
  std::optional<Formula> formula_;
  std::vector<Known> known_;
};

}  // namespace e2lab
