#pragma once

#include <map>
#include <unordered_set>

#include "kernels/kernels.hpp"
#include "src/puzzle/puzzle.hpp"
#include "src/search/checkpoint.hpp"
#include "src/util/random.hpp"

namespace e2lab {

/// Improves some full boards by tries. A try lifts the cells of one board that have a break, and
/// fills them again with a narrow beam; the boards that it gives get tries in their turn.
///
/// A beam must choose a piece for a break long before it knows which piece it will lack at the end.
/// A try makes those choices again, all together. Threads change nothing.
class Mender {
 public:
  /// The most boards that wait for a try.
  static constexpr std::size_t most_boards = 4096;

  /// The pieces of `start` stay where they are.
  Mender(const Puzzle& puzzle, Board start, const kernels::Kernels& kernels, Random random);

  void offer(Board board) { add(std::move(board), nullptr); }
  /// Makes a few tries: ever more at a time, so that threads can share them.
  void advance();

  /// Whether a try could still gain. There must be a board.
  [[nodiscard]] bool has_hope() const { return has_hope_; }
  /// So far, as the states of a wide beam that would take as long.
  [[nodiscard]] std::uint64_t work() const { return work_; }
  /// Of equals, the first.
  [[nodiscard]] const Board& best() const { return best_; }

  /// Saves it, or restores it into a new one of the same arguments.
  void transfer(const Transfer& move);

 private:
  struct Candidate {
    Board board;
    int score;
    int drift;  ///< the tries that led to it since the last gain
    int tries = 0;
  };
  struct Try {
    Candidate of;
    std::vector<int> order;
    int width;
    Random random;
    std::vector<Board> boards;
  };

  /// `parent` is the candidate whose try gave the board, if any.
  void add(Board board, const Candidate* parent);
  void enqueue(Candidate candidate);
  [[nodiscard]] std::vector<int> loose_broken_cells(const Board& board) const;
  /// Takes the most promising candidate.
  Try next_try();
  [[nodiscard]] std::vector<int> cells_to_lift(const std::vector<int>& broken, bool is_first_try);
  void carry_out(Try& attempt) const;

  const Puzzle& puzzle_;
  Board start_;
  const kernels::Kernels& kernels_;
  Random random_;
  int bound_;

  std::multimap<int, Candidate, std::greater<>> waiting_;  // by promise
  std::unordered_set<std::uint64_t> tried_;  // hashes of boards without their broken cells
  std::size_t tries_ = 0;
  std::uint64_t work_ = 0;
  Board best_;
  int best_score_ = -1;
  bool has_hope_ = true;
};

}  // namespace e2lab
