#pragma once

#include "kernels/tile.hpp"

namespace e2lab::kernels {
namespace {  // each instruction set needs its own copy

/// The open cells of a hole of up to `16 * Size` cells, in the order in which the greedy refill
/// takes them, with no branch on the data.
///
/// Four bit fields, indexed by place in the list, hold the cells with at least one, two, three and
/// four filled neighbours. The highest bit of all is then the last of the most enclosed cells:
///
///   field    4 or more   3 or more   2 or more   1 or more
///   place    . 2 1 0     . 2 1 0     . 2 1 0     . 2 1 0
///   bits     0 0 0 0     0 0 1 0     0 1 1 0     0 1 1 1     -> take place 1
///
/// When a neighbour is filled, a cell's bits are copied one field up.
template <int Size>
class OpenCells {
 public:
  OpenCells(std::uint64_t* marks, std::int16_t* list) : mark_(marks), list_(list) {}

  void add(int place, std::ptrdiff_t slot, int empty_neighbours) {
    for (int word = 0; word < Size; ++word)
      fields_[word] |= levels(word, empty_neighbours) << place;
    list_[place] = static_cast<std::int16_t>(slot);
    mark_[slot] = every_field << place;
  }

  /// Takes the next cell from a list whose last place is `last`.
  std::ptrdiff_t take(std::ptrdiff_t last, std::ptrdiff_t stride) {
    std::uint64_t top = std::uint64_t{1} << last;
    for (const std::uint64_t word : fields_) top = word != 0 ? word : top;
    const std::size_t place = highest_bit(top) & (field_bits - 1);
    const std::ptrdiff_t slot = list_[place];
    const std::int16_t moved = list_[last];
    list_[place] = moved;
    const std::uint64_t here = every_field << place;
    mark_[moved] = here;
    mark_[slot] = 0;

    const std::uint64_t neighbours =
        mark_[slot - stride] | mark_[slot + 1] | mark_[slot + stride] | mark_[slot - 1];
    std::uint64_t below = ~std::uint64_t{0};
    for (std::uint64_t& word : fields_) {
      const std::uint64_t kept =
          ((word & ~here) | (word >> last & every_field) << place) & ~(every_field << last);
      const std::uint64_t raised = kept << (field_bits - 1) << 1U | below >> (64 - field_bits);
      word = kept | (raised & neighbours);
      below = kept;
    }
    return slot;
  }

 private:
  static constexpr int field_bits = 16 * Size;
  static constexpr std::uint64_t every_field =
      Size == 1 ? 0x0001000100010001 : (Size == 2 ? 0x0000000100000001 : 1);

  /// Bit 0 of each field of `word` to which a cell with that many empty neighbours belongs.
  static std::uint64_t levels(int word, int empty_neighbours) {
    static constexpr std::uint64_t first_fields[9] = {
        every_field, Size == 1 ? 0x100010001 : every_field, Size == 1 ? 0x10001 : every_field, 1};
    return first_fields[static_cast<unsigned>(empty_neighbours + word * (4 / Size))];
  }

  std::uint64_t fields_[Size] = {};
  std::uint64_t* mark_;
  std::int16_t* list_;
};

}  // namespace
}  // namespace e2lab::kernels
