#include "src/engine/polish.hpp"

#include <algorithm>

#include "src/beam/mender.hpp"
#include "src/beam/planner.hpp"
#include "src/engine/solve.hpp"
#include "src/exact/bounded_tree.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

// The work of the first round, for each region. The two kinds of search take about equal times.
constexpr std::size_t first_width = 32;
constexpr std::uint64_t first_nodes = 2048;
/// The mender gets the work of this many beams over the whole board.
constexpr std::size_t mender_beams = 8;
constexpr std::size_t effort_growth = 4;
/// The rest is for proofs, which any change of the board may undo.
constexpr double beam_share = 0.85;
constexpr double slow_states_a_second = 2.5e6;

class Polisher {
 public:
  Polisher(const Machine& machine, const Puzzle& puzzle, double seconds, std::uint64_t seed)
      : machine_(machine),
        puzzle_(puzzle),
        seconds_(seconds),
        seed_(seed),
        bound_(score_bound(puzzle)) {}

  Polished run(Board board) {
    board_ = std::ranges::count(board, no_piece) > 0 ? beam(board, first_width) : std::move(board);
    score_ = score_of(board_);
    mender_.offer(board_);
    for (std::size_t effort = 1; !over();
         effort = std::min(effort * effort_growth, std::size_t{1} << 32U)) {
      search_broken_cells(first_nodes * effort * 16);
      try_mender(first_width * effort);
      try_beams(first_width * effort);
      // The last round has too little time for all its squares, so the cheap ones come first.
      for (std::size_t less = 1; less <= effort && clock_.seconds() > seconds_ * beam_share;
           less *= effort_growth)
        settle_squares(first_nodes * less);
      settle_squares(first_nodes * effort);
    }
    if (!is_legal(puzzle_, board_))
      throw std::logic_error("a polished board failed the canonical check");
    Polished polished{board_, score_of(board_), {}, 0, optimal()};
    for (const Window& window : proved_) {
      if (breaks_in(window) > 0) polished.proved.push_back(window);
    }
    std::ranges::stable_sort(polished.proved, std::greater{},
                             [&](const Window& window) { return breaks_in(window); });
    for (int side = 2; side <= longest_side() && unsettled(side).empty(); ++side)
      polished.proved_side = side;
    return polished;
  }

 private:
  [[nodiscard]] int score_of(const Board& board) const {
    return score(puzzle_.grid, puzzle_.edges(board));
  }
  [[nodiscard]] int longest_side() const {
    return std::max(puzzle_.grid.width, puzzle_.grid.height);
  }
  [[nodiscard]] bool optimal() const {
    return score_ >= bound_ || unsettled(longest_side()).empty();
  }
  [[nodiscard]] bool over() const { return time_up_.requested() || optimal(); }
  [[nodiscard]] int breaks_in(const Window& window) const {
    return Region(puzzle_, board_, window.free_cells(puzzle_)).breaks_in(board_);
  }
  [[nodiscard]] bool settled(const Window& window) const {
    return std::ranges::any_of(proved_,
                               [&](const Window& proved) { return proved.covers(window); }) ||
           breaks_in(window) == 0;
  }
  [[nodiscard]] std::vector<Window> unsettled(int side) const {
    std::vector<Window> windows = squares(puzzle_.grid, side);
    std::erase_if(windows, [&](const Window& window) { return settled(window); });
    return windows;
  }

  /// Takes a better board, and forgets the proofs that its changes touch.
  bool offer(const Board& board) {
    if (score_of(board) <= score_) return false;
    const int width = puzzle_.grid.width;
    for (int cell = 0; cell < puzzle_.grid.cells(); ++cell) {
      if (board[cell] == board_[cell]) continue;
      std::erase_if(proved_, [&](const Window& window) {
        return Window{window.left - 1, window.top - 1, window.width + 2, window.height + 2}.covers(
            {cell % width, cell / width, 1, 1});
      });
    }
    board_ = board;
    score_ = score_of(board_);
    return true;
  }

  [[nodiscard]] BestFill better_fill(const std::vector<int>& cells,
                                     std::uint64_t most_nodes) const {
    if (std::ssize(cells) > most_bounded_pieces) return {};
    const Region region(puzzle_, board_, cells);
    return best_fill(region, region.breaks_in(board_) - 1, most_nodes, time_up_);
  }

  /// Pieces that are in each other's cells have many breaks each, however far apart they are.
  void search_broken_cells(std::uint64_t nodes) {
    for (int least = 3; least > 0 && !over();) {
      const BestFill fill = better_fill(broken_cells(puzzle_, board_, least), nodes);
      least = fill.board && offer(*fill.board) ? 3 : least - 1;
    }
  }

  Board beam(const Board& start, std::size_t width) {
    return Engine(machine_)
        .run(
            beam_recipe({.width = static_cast<int>(width)}),
            {.puzzle = &puzzle_, .seed = combine(seed_, ++beams_), .given = start, .anytime = true})
        .loop.board;
  }

  void try_beam(const std::vector<int>& cells, std::size_t width) {
    const Region region(puzzle_, board_, cells);
    if (over() || region.breaks_in(board_) == 0) return;
    const double began = clock_.seconds();
    const double fits = (seconds_ * beam_share - began) * states_a_second_ / region.size();
    if (fits < first_width) return;
    width = std::min({width, static_cast<std::size_t>(fits),
                      BeamPlanner(puzzle_).widest_whole(machine_.memory() / 2)});
    offer(beam(region.board, width));
    if (const double took = clock_.seconds() - began; took > 0.02)
      states_a_second_ = 0.8 * static_cast<double>(width) * region.size() / took;
  }

  void try_mender(std::size_t width) {
    if (score_of(mender_.best()) < score_) mender_.offer(board_);
    const std::uint64_t end = mender_.work() + width * board_.size() * mender_beams;
    while (mender_.has_hope() && mender_.work() < end && !over() &&
           clock_.seconds() < seconds_ * beam_share)
      mender_.advance();
    offer(mender_.best());
  }

  void try_beams(std::size_t width) {
    for (const Window& window : beam_windows(puzzle_.grid)) {
      if (!settled(window)) try_beam(window.free_cells(puzzle_), width);
    }
  }

  /// Small squares first, and larger ones for as long as most get settled.
  void settle_squares(std::uint64_t nodes) {
    for (int side = 2; side <= longest_side() && !over();) {
      const std::vector<Window> windows = unsettled(side);
      std::vector<BestFill> fills(windows.size());
      std::atomic<std::size_t> first_better = SIZE_MAX;
      for_each_chunk(windows.size(), [&](std::size_t i) {
        if (i > first_better) return;
        fills[i] = better_fill(windows[i].free_cells(puzzle_), nodes);
        if (fills[i].board) first_better = i;
      });
      std::size_t open = 0;
      for (std::size_t i = 0; i < windows.size(); ++i) {
        open += fills[i].settled ? 0 : 1;
        if (!fills[i].settled || fills[i].board) continue;
        std::erase_if(proved_, [&](const Window& smaller) { return windows[i].covers(smaller); });
        proved_.push_back(windows[i]);
      }
      if (first_better != SIZE_MAX) {
        offer(*fills[first_better].board);
      } else if (open > 0 && 2 * open >= windows.size()) {
        return;
      } else {
        ++side;
      }
    }
  }

  const Stopwatch clock_;
  const Machine& machine_;
  const Puzzle& puzzle_;
  double seconds_;
  const Stop time_up_{machine_.stop, seconds_};
  std::uint64_t seed_;
  int bound_;
  Mender mender_{puzzle_, puzzle_.pinned_board(), *machine_.kernels, Random(seed_)};
  Board board_;
  int score_ = 0;
  std::vector<Window> proved_;
  std::uint64_t beams_ = 0;
  double states_a_second_ = slow_states_a_second;
};

}  // namespace

Polished polish(const Machine& machine, const Puzzle& puzzle, Board board, double seconds,
                std::uint64_t seed) {
  return Polisher(machine, puzzle, seconds, seed).run(std::move(board));
}

}  // namespace e2lab
