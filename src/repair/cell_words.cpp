#include "src/repair/cell_words.hpp"

#include <bit>

#include "src/util/error.hpp"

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

static_assert(max_colour <= kernels::word_colour);
constexpr std::uint32_t own_colours = 0x3F3F3F3F;
/// The parts of a word that go with the piece and not with the cell.
constexpr std::uint64_t piece_part = 0x80808080'00000000 | own_colours;
constexpr std::uint64_t upright_part = 0x80800000'00000000;

}  // namespace

CellWords::CellWords(WorkBoard& board)
    : board_(board), stride_(board.stride()), row_factor_(0xFFFF / (stride_ - 1) + 1) {
  const Grid grid = board.context().puzzle.grid;
  rim_turns_.fill(-1);
  for (int cell = 0; cell < grid.cells(); ++cell) {
    const int slot = board.slot_of(cell);
    const int outward = grid.outward_sides(cell);
    words_[slot] = spread_number(cell);
    invariant(number_in(words_[slot]) == static_cast<unsigned>(cell),
              "a word holds its cell's number");
    invariant(slot_of(cell) == slot, "a cell's number gives its slot");
    for (int side = 0; side < 4; ++side) {
      if ((outward >> side & 1) == 0) continue;
      words_[slot] |= kernels::word_outward << (32 + 8 * side);
      if (board.planes().shaped && (outward >> ((side + 3) % 4) & 1) == 0)
        rim_turns_[slot] = static_cast<std::int8_t>(side);
    }
  }
}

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
  const int rotation = rotation_of(planes.code[slot]);
  const int turns = rim_turns_[slot] < 0 ? rotation : rim_turns_[slot];
  put(slot, planes.stride, planes.tile[slot] | spread_turns(turns | ((rotation - turns) & 3) << 2));
}

void CellWords::refresh() {
  for (int cell = 0, cells = board_.context().puzzle.grid.cells(); cell < cells; ++cell)
    write(slot_of(cell));
}

void CellWords::refresh(const Hole& hole) {
  for (int i = 0; i < hole.size; ++i) write(hole.fill[i].slot);
}

void CellWords::commit(const kernels::LaneFills& fills, int lane, int gain) {
  std::uint64_t moves = 0;
  for (int step = 0; step < fills.steps; step += 8)
    moves |= std::uint64_t{fills.moves[step / 8][lane]} << step;
  struct Move {
    std::uint64_t piece;
    std::int16_t slot;
    Code code;
  };
  std::array<Move, kernels::most_lane_hole> fill;
  Move* end = fill.data();
  const Code* codes = board_.planes().code;
  for (; moves != 0; moves &= moves - 1) {
    const int step = std::countr_zero(moves);
    const int from = slot_of(fills.from[step][lane]);
    const std::uint64_t word = words_[from];
    const int turns = fills.turns[step][lane];
    const int further = turns - turns_from_upright(word);
    const Code code = codes[from];
    *end++ = {std::rotl(static_cast<std::uint32_t>(word) & own_colours, 8 * further) |
                  (word & upright_part) | spread_turns(turns),
              static_cast<std::int16_t>(slot_of(fills.to[step][lane])),
              code_of(piece_of(code), (code + further) & 3)};
  }
  WorkBoard::Moves edits(board_);
  const int stride = stride_;
  for (const Move* move = fill.data(); move < end; ++move) {
    const auto [piece, slot, code] = *move;
    edits.add(slot, code, static_cast<std::uint32_t>(piece));
    put(slot, stride, piece);
  }
  edits.finish(gain);
}

}  // namespace e2lab
