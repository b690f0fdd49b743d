#include "src/cas/frame.hpp"

#include <utility>

#include "src/beam/order.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

constexpr std::int64_t frame_node_limit = 60'000'000;
constexpr int frame_repeat_limit = 2000;
constexpr int any_side = 4;

}  // namespace

Board frame_of(const Puzzle& puzzle, const Board& board) {
  const Grid grid = puzzle.grid;
  Board frame = puzzle.pinned_board();
  for (const int cell : grid.ring(0)) {
    if (board[cell] == no_piece)
      refuse("the frame is not perfect: {} is empty", grid.describe(cell));
    frame[cell] = board[cell];
  }
  const Edges edges = puzzle.edges(frame);
  for (const auto& problems : {rim_problems(grid, edges), piece_problems(puzzle, frame)}) {
    if (!problems.empty()) refuse("the frame is not perfect: {}", problems.front());
  }
  for (const auto [cell, side] : breaks(grid, edges)) {
    const int other = grid.neighbour(cell, side);
    if (grid.ring_of(cell) == 0 && grid.ring_of(other) == 0) {
      refuse("the frame is not perfect: {} does not match {}", grid.describe(cell),
             grid.describe(other));
    }
  }
  return frame;
}

FrameSearch::FrameSearch(const Puzzle& puzzle, Random random)
    : puzzle_(puzzle),
      random_(random),
      candidates_(std::size_t{16} * (any_side + 1) * (max_colour + 1)) {
  puzzle.require_legal_rim();
  const Grid grid = puzzle.grid;
  plan_walk(grid.ring(0));
  for (int code = 0; code < 4 * grid.cells(); ++code) sides_.push_back(puzzle.sides(code));
  for (const int piece : puzzle.unused_pieces(puzzle.pinned_board())) {
    for (int turns = 0; turns < 4 && grey_sides(puzzle.pieces[piece]) != 0; ++turns) {
      const Code code = code_of(piece, turns);
      const Sides& sides = sides_[code];
      candidates(grey_sides(sides), any_side, grey).push_back(code);
      for (int side = 0; side < 4; ++side)
        candidates(grey_sides(sides), side, sides[side]).push_back(code);
    }
  }
}

void FrameSearch::plan_walk(const std::vector<int>& order) {
  const Grid grid = puzzle_.grid;
  Board filled = puzzle_.pinned_board();
  cells_.clear();
  for (const int cell : order) {
    if (filled[cell] != no_piece) continue;
    Cell& step =
        cells_.emplace_back(Cell{cell, grid.outward_sides(cell), any_side, {-1, -1, -1, -1}});
    for (int side = 0; side < 4; ++side) {
      const int other = grid.neighbour(cell, side);
      if (other < 0 || grid.ring_of(other) != 0 || filled[other] == no_piece) continue;
      step.facing[side] = other;
      step.entry_side = side;
    }
    filled[cell] = 0;
  }
}

std::vector<Code>& FrameSearch::candidates(int outward, int side, Colour colour) {
  return candidates_[(outward * (any_side + 1) + side) * (max_colour + 1) + colour];
}

FrameSearch::Verdict FrameSearch::descend(std::size_t depth) {
  if (depth == cells_.size()) return Verdict::found;
  const Cell& step = cells_[depth];
  Sides wanted{};
  for (int side = 0; side < 4; ++side) {
    if (step.facing[side] >= 0) wanted[side] = sides_[board_[step.facing[side]]][opposite(side)];
  }
  const auto& list = candidates(step.outward, step.entry_side,
                                step.entry_side == any_side ? grey : wanted[step.entry_side]);
  std::array<Code, 4 * std::size_t{max_side}> fitting;
  int count = 0;
  for (const Code code : list) {
    bool fits = used_[piece_of(code)] == 0;
    for (int side = 0; side < 4; ++side)
      fits &= wanted[side] == grey || wanted[side] == sides_[code][side];
    fitting[count] = code;
    count += fits ? 1 : 0;
  }
  for (; count > 0; --count) {
    if (--nodes_left_ < 0) return Verdict::cut_off;
    const Code code = std::exchange(fitting[random_.below(count)], fitting[count - 1]);
    board_[step.cell] = code;
    used_[piece_of(code)] = 1;
    if (const Verdict verdict = descend(depth + 1); verdict != Verdict::exhausted) return verdict;
    used_[piece_of(code)] = 0;
  }
  return Verdict::exhausted;
}

bool FrameSearch::search_with_restarts() {
  // Short tries find most frames; growing ones can prove that there is none.
  std::int64_t allowance = 3 * std::ssize(cells_) + 16;
  for (std::int64_t spent = 0; spent < frame_node_limit; allowance += allowance / 16) {
    board_ = puzzle_.pinned_board();
    used_.assign(board_.size(), 0);
    nodes_left_ = allowance;
    spent += allowance;
    const Verdict verdict = descend(0);
    if (verdict == Verdict::found) return true;
    if (verdict == Verdict::exhausted) refuse("puzzle '{}' has no perfect frame", puzzle_.name);
  }
  return false;
}

void FrameSearch::find_any() {
  if (search_with_restarts()) return;
  // On a strip two cells wide, the clockwise walk meets the seams between the two long sides only
  // on its way back. A crosswise walk meets them at once. It comes second, so that a seed keeps
  // the frames that the clockwise walk does find.
  const Grid grid = puzzle_.grid;
  if (grid.rings() == 1 && !std::exchange(crosswise_, true)) {
    plan_walk(fill_order(grid, puzzle_.pinned_board(), {0, 0, 0}));
    if (search_with_restarts()) return;
  }
  refuse("no perfect frame of puzzle '{}' was found in {} placements; it may have none",
         puzzle_.name, frame_node_limit);
}

Board FrameSearch::next() {
  for (int repeats = 0; repeats < frame_repeat_limit; ++repeats) {
    find_any();
    // The search cannot see a break between two pins.
    if (seen_.empty())
      at_place(fmt::format("puzzle '{}' has no perfect frame", puzzle_.name),
               [&] { return frame_of(puzzle_, board_); });
    std::uint64_t hash = 0;
    for (const Code code : board_)
      hash = code == no_piece ? hash : combine(hash, packed(sides_[code]));
    if (seen_.insert(hash).second) return board_;
  }
  refuse("only {} distinct perfect frames of puzzle '{}' were found; ask for no more", seen_.size(),
         puzzle_.name);
}

}  // namespace e2lab
