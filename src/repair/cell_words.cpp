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
int turns_from_upright(std::uint64_t word) {
  return static_cast<int>((word >> 39U & 1U) | (word >> 46U & 2U));
}

constexpr std::uint32_t own_colours = 0x3F3F3F3F;
/// The parts of a word that go with the piece and not with the cell.
constexpr std::uint64_t piece_part = 0x80808080'00000000 | own_colours;
constexpr std::uint64_t upright_part = 0x80800000'00000000;

}  // namespace

CellWords::CellWords(WorkBoard& board) : board_(board) {
  const Grid grid = board.context().puzzle.grid;
  codes_.fill(no_piece);
  rim_turns_.fill(-1);
  for (int cell = 0; cell < grid.cells(); ++cell) {
    const int slot = board.slot_of(cell);
    const int outward = grid.outward_sides(cell);
    words_[slot] = spread_number(cell);
    slots_[cell] = static_cast<std::int16_t>(slot);
    for (int side = 0; side < 4; ++side) {
      if ((outward >> side & 1) == 0) continue;
      words_[slot] |= kernels::word_outward << (32 + 8 * side);
      if (board.planes().shaped && (outward >> ((side + 3) % 4) & 1) == 0)
        rim_turns_[slot] = static_cast<std::int8_t>(side);
    }
  }
}

std::int16_t CellWords::slot_of(std::uint64_t word) const { return slots_[number_in(word)]; }

inline void CellWords::put(std::ptrdiff_t slot, std::ptrdiff_t stride, std::uint64_t piece) {
  const std::uint64_t change = (words_[slot] & piece_part) ^ piece;
  words_[slot] ^= change;
  // Each side faces the opposite one of a neighbour. A slot beyond the rim has a word too, which
  // nothing reads.
  const std::uint64_t facing = std::uint64_t{std::rotl(static_cast<std::uint32_t>(change), 16)}
                               << 32U;
  words_[slot + stride] ^= facing & 0xFFULL << 32U;
  words_[slot - 1] ^= facing & 0xFFULL << 40U;
  words_[slot - stride] ^= facing & 0xFFULL << 48U;
  words_[slot + 1] ^= facing & 0xFFULL << 56U;
}

inline void CellWords::write(int slot) {
  const kernels::BoardPlanes& planes = board_.planes();
  const int rotation = rotation_of(codes_[slot] = planes.code[slot]);
  const int turns = rim_turns_[slot] < 0 ? rotation : rim_turns_[slot];
  put(slot, planes.stride, planes.tile[slot] | spread_turns(turns | ((rotation - turns) & 3) << 2));
}

void CellWords::refresh() {
  const Code* codes = board_.planes().code;
  for (int cell = 0, cells = board_.context().puzzle.grid.cells(); cell < cells; ++cell) {
    const int slot = slots_[cell];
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
  struct Move {
    std::uint64_t piece;
    std::int16_t slot;
    Code code;
  };
  std::array<Move, kernels::most_lane_hole> fill;
  Move* end = fill.data();
  for (; moves != 0; moves &= moves - 1) {
    const int step = std::countr_zero(moves);
    const int from = slots_[batch.from[step][lane]];
    const std::uint64_t word = words_[from];
    const int turns = batch.turns[step][lane];
    const int further = turns - turns_from_upright(word);
    const Code code = codes_[from];
    *end++ = {std::rotl(static_cast<std::uint32_t>(word) & own_colours, 8 * further) |
                  (word & upright_part) | spread_turns(turns),
              slots_[batch.to[step][lane]], code_of(piece_of(code), (code + further) & 3)};
  }
  WorkBoard::Moves edits(board_);
  for (const Move* move = fill.data(); move < end; ++move) {
    const auto [piece, slot, code] = *move;
    edits.add(slot, codes_[slot] = code, static_cast<std::uint32_t>(piece));
    put(slot, batch.width + 1, piece);
  }
  edits.finish(gain);
}

}  // namespace e2lab
