#pragma once

#include "kernels/lanes.hpp"

namespace e2lab::kernels {
namespace {  // each instruction set needs its own copy

/// Branch and bound over a small hole. Sets of candidates are 64-bit masks, a lane a bit.
class ExactRefill {
 public:
  ExactRefill(BoardPlanes& board, Hole& hole)
      : board_(board),
        hole_(hole),
        size_(hole.size),
        old_score_(lift(board, hole, pieces_)),
        best_(old_score_ - 1) {
    for (int lane = 0; lane < 4 * size_; ++lane) {
      const std::uint32_t tile = turn_tile(pieces_[lane / 4].tile, lane);
      for (int side = 0; side < 4; ++side) side_[side][lane] = side_of(tile, side);
      if (board.shaped) shape_[lane] = static_cast<std::uint8_t>(shape_of(tile));
    }
    for (int i = size_ - 1; i >= 0; --i) describe(i);
  }

  int solve() {
    if (size_ == 0) return 0;
    descend(0, 0, (std::uint64_t{1} << (4 * size_)) - 1);
    for (int i = 0; i < size_; ++i) {
      const std::int16_t slot = hole_.slot[i];
      const Lifted& piece = pieces_[best_lane_[i] / 4];
      board_.tile[slot] = turn_tile(piece.tile, best_lane_[i]);
      hole_.fill[i] = {slot, static_cast<std::int16_t>(piece.code + best_lane_[i] % 4)};
    }
    return best_ - old_score_;
  }

 private:
  /// `at_least[n]`: the candidates that make n matches or more.
  struct Tally {
    std::uint64_t at_least[6];

    void add(std::uint64_t matching) {
      for (int n = 4; n > 0; --n) at_least[n] |= at_least[n - 1] & matching;
    }
    [[nodiscard]] int most(std::uint64_t among) const {
      int count = 0;
      for (int n = 1; n <= 4; ++n) count += (at_least[n] & among) != 0 ? 1 : 0;
      return count;
    }
  };
  struct Cell {
    Tally fixed;
    int links;  // seams with cells that are filled earlier
    int link_side[4];
    std::uint8_t link_cell[4];
  };

  [[nodiscard]] std::uint64_t showing(int side, int colour) const {
    return colour == 0 ? 0 : equal_mask(side_[side], colour, 4 * size_);
  }

  void describe(int index) {
    const int slot = hole_.slot[index];
    const int steps[4] = {-board_.stride, 1, board_.stride, -1};
    const std::uint32_t facing = facing_tile(board_.tile + slot, board_.stride);
    Cell& cell = cells_[index];
    cell.fixed = {{equal_mask(shape_, board_.shape[slot], 4 * size_)}};
    cell.links = 0;
    for (int side = 0; side < 4; ++side) {
      cell.fixed.add(showing(side, side_of(facing, side)));
      for (int earlier = 0; earlier < index; ++earlier) {
        if (hole_.slot[earlier] != slot + steps[side]) continue;
        cell.link_side[cell.links] = side;
        cell.link_cell[cell.links++] = static_cast<std::uint8_t>(earlier);
      }
    }
  }

  /// The matches of a cell once the first `filled` cells are placed. Its other links add to `hope`.
  [[nodiscard]] Tally tally_of(const Cell& cell, int filled, int& hope) const {
    Tally tally = cell.fixed;
    for (int link = 0; link < cell.links; ++link) {
      const int side = cell.link_side[link];
      const int other = cell.link_cell[link];
      if (other < filled) {
        tally.add(showing(side, side_[side ^ 2][lane_[other]]));
      } else {
        ++hope;
      }
    }
    return tally;
  }

  void descend(int index, int score, std::uint64_t unused) {
    int hope = 0;
    for (int later = index + 1; later < size_; ++later) {
      const int most = tally_of(cells_[later], index, hope).most(unused);
      hope += most;
    }
    const Tally tally = tally_of(cells_[index], index, hope);
    for (int gain = tally.most(unused); gain >= 0 && score + gain + hope > best_; --gain) {
      std::uint64_t lanes = tally.at_least[gain] & ~tally.at_least[gain + 1] & unused;
      // Last pieces first, so that ties move pieces and the search can cross a plateau.
      while (lanes != 0 && score + gain + hope > best_) {
        lane_[index] = highest_bit(lanes);
        lanes ^= std::uint64_t{1} << lane_[index];
        if (index + 1 < size_) {
          descend(index + 1, score + gain, unused & ~(std::uint64_t{15} << (lane_[index] & ~3)));
        } else {
          best_ = score + gain;
          for (int i = 0; i < size_; ++i) best_lane_[i] = lane_[i];
        }
      }
    }
  }

  alignas(block) std::uint8_t side_[4][block] = {};
  alignas(block) std::uint8_t shape_[block] = {};
  BoardPlanes& board_;
  Hole& hole_;
  Lifted pieces_[max_exact_cells];
  Cell cells_[max_exact_cells];
  int lane_[max_exact_cells] = {};
  int best_lane_[max_exact_cells] = {};
  int size_;
  int old_score_;
  int best_;
};

}  // namespace

static int refill_exact(BoardPlanes& board, Hole& hole) { return ExactRefill(board, hole).solve(); }

}  // namespace e2lab::kernels
