#include "src/repair/cell_words.hpp"

#include <bit>

namespace e2lab {
namespace {

/// A cell's number, two bits at the top of each of four bytes; and back, by a product whose top
/// byte gathers them.
std::uint64_t spread_number(unsigned cell) {
  return (cell & 3U) << 6U | (cell & 0x0CU) << 12U | (cell & 0x30U) << 18U | (cell & 0xC0U) << 24U;
}
unsigned number_in(std::uint64_t word) {
  return (static_cast<std::uint32_t>(word) >> 6U & 0x03030303U) * 0x01041040U >> 24U;
}

/// Four bits, one at the top of each of the last four bytes.
std::uint64_t spread_turns(unsigned bits) {
  return std::uint64_t{bits * 0x00204081U & 0x01010101U} << 39U;
}
int upright_rotation(std::uint64_t word) {
  return static_cast<int>((word >> 55U & 1U) | (word >> 62U & 2U));
}

}  // namespace

CellWords::CellWords(WorkBoard& board) : board_(board) {
  const Grid grid = board.context().puzzle.grid;
  codes_.fill(no_piece);
  rim_turns_.fill(-1);
  for (int cell = 0; cell < grid.cells(); ++cell) {
    const int slot = board.slot_of(cell);
    const int outward = grid.outward_sides(cell);
    words_[slot] = spread_number(cell);
    for (int side = 0; side < 4; ++side) {
      if ((outward >> side & 1) == 0) continue;
      words_[slot] |= kernels::word_outward << (32 + 8 * side);
      if (board.planes().shaped && (outward >> ((side + 3) % 4) & 1) == 0)
        rim_turns_[slot] = static_cast<std::int8_t>(side);
    }
  }
}

std::int16_t CellWords::slot_of(std::uint64_t word) const {
  return static_cast<std::int16_t>(board_.slot_of(static_cast<int>(number_in(word))));
}

inline void CellWords::write(int slot) {
  const kernels::BoardPlanes& planes = board_.planes();
  const std::uint32_t tile = planes.tile[slot];
  const int rotation = rotation_of(codes_[slot] = planes.code[slot]);
  const int turns = rim_turns_[slot] < 0 ? rotation : rim_turns_[slot];
  constexpr std::uint64_t unchanged = 0x7F7F7F7F'C0C0C0C0;
  words_[slot] =
      (words_[slot] & unchanged) | tile | spread_turns(turns | ((rotation - turns) & 3) << 2);
  // A slot beyond the rim has a word too, which nothing reads.
  const std::array steps = {-planes.stride, 1, planes.stride, -1};
  for (int side = 0; side < 4; ++side) {
    const int shift = 32 + 8 * opposite(side);
    std::uint64_t& word = words_[slot + steps[side]];
    word = (word & ~(kernels::word_colour << shift)) | std::uint64_t{tile >> (8 * side) & 0xFFU}
                                                           << shift;
  }
}

void CellWords::refresh() {
  const Code* codes = board_.planes().code;
  for (int cell = 0, cells = board_.context().puzzle.grid.cells(); cell < cells; ++cell) {
    const int slot = board_.slot_of(cell);
    if (codes_[slot] != codes[slot]) write(slot);
  }
}

void CellWords::refresh(const Hole& hole) {
  for (int i = 0; i < hole.size; ++i) {
    if (codes_[hole.fill[i].slot] != hole.fill[i].code) write(hole.fill[i].slot);
  }
}

void CellWords::commit(const kernels::HoleBatch& batch, int lane, int gain) {
  std::uint64_t moves = 0;
  for (int step = 0; step < batch.longest; step += 8)
    moves |= std::uint64_t{batch.moves[step / 8][lane]} << step;
  std::array<kernels::Placement, kernels::most_lane_hole> fill;
  int count = 0;
  for (; moves != 0; moves &= moves - 1) {
    const int step = std::countr_zero(moves);
    const int from = board_.slot_of(batch.from[step][lane]);
    fill[count++] = {static_cast<std::int16_t>(board_.slot_of(batch.to[step][lane])),
                     code_of(piece_of(codes_[from]),
                             (upright_rotation(words_[from]) + batch.turns[step][lane]) & 3)};
  }
  for (int i = 0; i < count; ++i) {
    board_.move(fill[i].slot, fill[i].code);
    write(fill[i].slot);
  }
  board_.add_score(gain);
}

}  // namespace e2lab
