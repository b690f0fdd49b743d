#pragma once

#include "kernels/lanes.hpp"

namespace e2lab::kernels {
namespace {  // each instruction set needs its own copy

/// Branch and bound over a small hole. A set of candidates has a bit for each rotation of each
/// piece.
class ExactRefill {
 public:
  ExactRefill(BoardPlanes& board, Hole& hole)
      : board_(board),
        hole_(hole),
        size_(hole.size),
        old_score_(lift(board, hole, pieces_)),
        best_(old_score_ - 1) {
    for (int piece = 0; piece < cells; ++piece)
      add_candidates(piece, piece < size_ ? pieces_[piece].tile : 0);
    for (int cell = 0; cell < size_; ++cell) board.open_mark[hole.slot[cell]] = cell + 1;
    for (int cell = 0; cell < size_; ++cell) describe(cell);
    for (int cell = 0; cell < size_; ++cell) board.open_mark[hole.slot[cell]] = 0;
  }

  int solve() {
    if (size_ == 0) return 0;
    descend(0, inner_seams_, ~Set{0} >> (candidates - 4 * size_), 0);
    for (int i = 0; i < size_; ++i) {
      const std::int16_t slot = hole_.slot[i];
      const int candidate = static_cast<std::uint8_t>(best_choices_ >> (8 * (size_ - 1 - i)));
      const Lifted& piece = pieces_[candidate / 4];
      board_.tile[slot] = turn_tile(piece.tile, candidate);
      hole_.fill[i] = {slot, static_cast<std::int16_t>(piece.code + candidate % 4)};
    }
    return best_ - old_score_;
  }

 private:
  static constexpr int cells = max_exact_cells;
  static constexpr int candidates = 4 * cells;
  using Set = std::uint32_t;
  /// Element n: the candidates that would make more than n matches at a cell. It is the compiler's
  /// own vector, since its size must be the same on every instruction set.
  using Tally [[gnu::vector_size(4 * sizeof(Set))]] = Set;

  struct Cell {
    Set allowed;
    int links;  // seams with cells that are filled later
    int link_side[4];
    int link_cell[4];
  };

  static Tally with(Tally tally, Set allowed, Set matching) {
    return tally | (Tally{allowed, tally[0], tally[1], tally[2]} & matching);
  }

  void add_candidates(int piece, std::uint32_t tile) {
    // Each turn brings the side before to a side, so a side's four colours run backwards.
    for (int side = 0; side < 4; ++side) {
      const std::uint32_t colours = turn_tile(__builtin_bswap32(tile), side + 1);
      __builtin_memcpy(&planes_[side * candidates + 4 * piece], &colours, 4);
    }
  }

  [[nodiscard]] Set showing(int side, int colour) const {
    return static_cast<Set>(equal_mask(planes_ + side * candidates, colour, candidates));
  }
  [[nodiscard]] Set matching(int side, int colour) const {
    return colour != 0 ? showing(side, colour) : 0;
  }

  void describe(int index) {
    const int slot = hole_.slot[index];
    const int steps[4] = {-board_.stride, 1, board_.stride, -1};
    const std::uint32_t facing = facing_tile(board_.tile + slot, board_.stride);
    Set allowed = ~Set{0};
    for (int side = 0; side < 4 && board_.shaped; ++side)
      allowed &= showing(side, 0) ^ ((board_.shape[slot] >> side & 1U) - 1);
    Cell& cell = cells_[index];
    Tally tally = {};
    int links = 0;
    for (int side = 0; side < 4; ++side) {
      tally = with(tally, allowed, matching(side, side_of(facing, side)));
      const auto other = static_cast<int>(board_.open_mark[slot + steps[side]]) - 1;
      cell.link_side[links] = side;
      cell.link_cell[links] = other;
      links += other > index ? 1 : 0;
    }
    cell.allowed = allowed;
    inner_seams_ += cell.links = links;
    tallies_[index] = tally;
  }

  /// Fills the cells from `index` on. `assured` is the matches so far, and the seams between two of
  /// those cells as if all matched. `choices` has a byte for each earlier cell.
  [[gnu::noinline]] void descend(int index, int assured, Set unused, std::uint64_t choices) {
    // A true comparison is -1.
    decltype(Tally{} == 0) hopeless = {};
    for (int later = index + 1; later < size_; ++later) hopeless += (tallies_[later] & unused) == 0;
    hopeless += decltype(hopeless){hopeless[2], hopeless[3], hopeless[0], hopeless[1]};
    const int bound = assured + 4 * (size_ - index - 1) + hopeless[0] + hopeless[1];

    const Cell& cell = cells_[index];
    const Tally own = tallies_[index] & unused;
    const Set at_least[5] = {cell.allowed & unused, own[0], own[1], own[2], own[3]};
    int gain = 0;
    for (int n = 1; n <= 4; ++n) gain += at_least[n] != 0 ? 1 : 0;
    // No later cell touches one without links, so a piece's other turns there can do no better.
    const Set other_turns = cell.links == 0 ? 15 : 0;
    for (Set tried = 0; gain >= 0 && bound + gain > best_; --gain) {
      // Last pieces first, so that ties move pieces and the search can cross a plateau.
      for (Set left = 0; (left = at_least[gain] & ~tried) != 0 && bound + gain > best_;) {
        const int candidate = highest_bit(left);
        tried |= Set{1} << candidate | other_turns << (candidate & ~3);
        if (index + 1 == size_) {
          best_ = assured + gain;
          best_choices_ = choices << 8U | candidate;
          return;
        }
        Tally before[4];
        for (int link = 0; link < cell.links; ++link) {
          const int side = cell.link_side[link];
          const int other = cell.link_cell[link];
          tallies_[other] = with(before[link] = tallies_[other], cells_[other].allowed,
                                 matching(side ^ 2, planes_[side * candidates + candidate]));
        }
        descend(index + 1, assured + gain - cell.links, unused & ~(Set{15} << (candidate & ~3)),
                choices << 8U | candidate);
        for (int link = 0; link < cell.links; ++link) tallies_[cell.link_cell[link]] = before[link];
      }
    }
  }

  /// The candidates' colours, side after side; the widest vector reads on past the last.
  alignas(block) std::uint8_t planes_[4 * candidates + block];
  Tally tallies_[cells];
  Cell cells_[cells];
  BoardPlanes& board_;
  Hole& hole_;
  Lifted pieces_[cells];
  int inner_seams_ = 0;
  std::uint64_t best_choices_ = 0;
  int size_;
  int old_score_;
  int best_;
};

}  // namespace

static int refill_exact(BoardPlanes& board, Hole& hole) { return ExactRefill(board, hole).solve(); }

}  // namespace e2lab::kernels
