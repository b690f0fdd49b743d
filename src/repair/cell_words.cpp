#include "src/repair/cell_words.hpp"

#include <bit>

#include "kernels/tile.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

/// A cell's number, two bits at the top of each of four bytes.
std::uint32_t spread_number(unsigned cell) {
  return (cell & 3U) << 6U | (cell & 0x0CU) << 12U | (cell & 0x30U) << 18U | (cell & 0xC0U) << 24U;
}

constexpr std::uint32_t turn_bits = 0x80808080;
constexpr std::uint32_t upright_bits = 0x80800000;
/// Four bits, one at the top of each byte.
std::uint32_t spread_turns(unsigned bits) { return bits * 0x10204080U & turn_bits; }
/// The first two of them again: the product gathers them at the top.
unsigned turns_from_upright(std::uint32_t facing) {
  return (facing & 0x8080U) * 0x00810000U >> 30U;
}

static_assert(max_colour <= kernels::word_colour);
constexpr std::uint32_t colour_bits = 0x3F3F3F3F;

/// Gives a cell's word a tile with its turns, and tells the words around it.
void put_word(kernels::CellWord* word, std::ptrdiff_t stride, std::uint32_t turned_tile) {
  const std::uint32_t change = (word->own ^ turned_tile) & colour_bits;
  word->own ^= change;
  word->facing ^= (word->facing ^ turned_tile) & turn_bits;
  // Each side faces the opposite one of a neighbour. A slot beyond the rim has a word too, which
  // nothing reads.
  const std::uint32_t opposite = std::rotl(change, 16);
  word[stride].facing ^= opposite & 0xFFU;
  word[-1].facing ^= opposite & 0xFF00U;
  word[-stride].facing ^= opposite & 0xFF0000U;
  word[1].facing ^= opposite & 0xFF000000U;
}

}  // namespace

CellWords::CellWords(WorkBoard& board)
    : board_(board),
      codes_(board.planes().code),
      conflicts_(board.conflicts()),
      stride_(board.stride()) {
  const Grid grid = board.context().puzzle.grid;
  rim_turns_.fill(-1);
  for (int cell = 0; cell < grid.cells(); ++cell) {
    const int slot = board.slot_of(cell);
    const int outward = grid.outward_sides(cell);
    words_[slot].own = spread_number(cell);
    invariant(slot + stride_ < most_slots, "every neighbour has a word");
    for (int side = 0; side < 4; ++side) {
      if ((outward >> side & 1) == 0) continue;
      words_[slot].facing |= kernels::word_outward << (8 * side);
      if (board.planes().shaped && (outward >> ((side + 3) % 4) & 1) == 0)
        rim_turns_[slot] = static_cast<std::int8_t>(side);
    }
  }
}

inline void CellWords::write(int slot) {
  const Code code = codes_[slot];
  const int rotation = rotation_of(code);
  const int turns = rim_turns_[slot] < 0 ? rotation : rim_turns_[slot];
  put_word(&words_[slot], stride_,
           board_.tile(code) | spread_turns(turns | ((rotation - turns) & 3) << 2));
}

void CellWords::refresh() {
  for (int cell = 0, cells = board_.context().puzzle.grid.cells(); cell < cells; ++cell)
    write(board_.slot_of(cell));
}

void CellWords::refresh(const Hole& hole) {
  for (int i = 0; i < hole.size; ++i) write(hole.fill[i].slot);
}

void CellWords::commit(const kernels::LaneFills& fills, int lane, int gain,
                       const std::int16_t* slot_of) {
  std::uint64_t moves = fills.moves[0][lane];
  for (unsigned byte = 1; 8 * byte < static_cast<unsigned>(fills.steps); ++byte)
    moves |= std::uint64_t{fills.moves[byte][lane]} << (8 * byte);
  struct Move {
    std::uint32_t turned_tile;
    std::uint32_t slot_and_code;
  };
  // Every piece is read before any is put.
  std::array<Move, kernels::most_lane_hole> pending;
  Move* move = pending.data();
  // By value, as any store of a byte would make the compiler load them again.
  Code* codes = codes_;
  do {
    const auto& step = fills.step[static_cast<unsigned>(kernels::lowest_bit(moves))];
    const std::ptrdiff_t from = slot_of[step.from[lane]];
    const kernels::CellWord& word = words_[from];
    const unsigned turns = step.turns[lane];
    const unsigned further = turns - turns_from_upright(word.facing);
    const unsigned code = static_cast<std::uint16_t>(codes[from]);
    *move++ = {std::rotl(word.own & colour_bits, static_cast<int>(8 * further)) |
                   (word.facing & upright_bits) | spread_turns(turns),
               slot_of[step.to[lane]] << 16U | (code & ~3U) | ((code + further) & 3U)};
  } while ((moves &= moves - 1) != 0);
  std::uint8_t* conflicts = conflicts_;
  const std::ptrdiff_t stride = stride_;
  do {
    const auto [turned_tile, slot_and_code] = *--move;
    const std::ptrdiff_t slot = slot_and_code >> 16U;
    kernels::CellWord* word = &words_[slot];
    const kernels::CellWord old = *word;
    codes[slot] = static_cast<Code>(slot_and_code);
    put_word(word, stride, turned_tile);
    kernels::recount(conflicts + slot, stride, old.own & colour_bits, turned_tile & colour_bits,
                     old.facing & colour_bits);
  } while (move != pending.data());
  board_.note_change_of_codes(gain);
}

}  // namespace e2lab
