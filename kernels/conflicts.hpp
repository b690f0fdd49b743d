#pragma once

#include "kernels/lanes.hpp"
#include "kernels/urn.hpp"

// Listing a board's conflicts. These run after every change of a board, on lists whose
// lengths no processor could guess, so they do a fixed amount of work where they can.

namespace e2lab::kernels {

/// `bits_at` gives a bit for each slot of the board's block with that index.
template <int AtOnce, class BitsAt>
static inline int list_bits(const BitsAt& bits_at, int blocks, std::int16_t* slots) {
  // All sets come first, so that a wrong guess at a branch below holds up none of them.
  std::uint64_t sets[board_blocks];
  for (std::ptrdiff_t index = 0; index < blocks; ++index) {
    std::uint64_t set = bits_at(index);
    asm("" : "+r"(set));  // or GCC would gather the words in a vector, and stall
    sets[index] = set;
  }
  std::int16_t* end = slots;
#pragma GCC unroll 5
  for (std::ptrdiff_t index = 0; index < blocks; ++index) {
    std::uint64_t bits = sets[index];
    volatile std::int16_t* out = end;  // or GCC would first gather them in a vector
    end += count_bits(bits);
    // Several at a time, whether or not there are as many.
    do {
      for (int i = 0; i < AtOnce; ++i, bits &= bits - 1)
        out[i] = static_cast<std::int16_t>((index + 1) * block + lowest_bit_or_any(bits));
      out += AtOnce;
    } while (bits != 0);
  }
  return static_cast<int>(end - slots);
}

static int list_slots(const std::uint8_t* plane, int value, const std::uint64_t* among, int blocks,
                      std::int16_t* slots) {
  const auto equal = [&](std::ptrdiff_t index) {
    return equal_mask(plane + (index + 1) * block, value) & among[index];
  };
  // Few cells have all four conflicts.
  return value == 4 ? list_bits<2>(equal, blocks, slots) : list_bits<4>(equal, blocks, slots);
}

namespace {  // each instruction set needs its own copy

/// Builds a `Ranking` group by group. `Blocks` is their number, or 0 for any.
template <int Blocks>
struct Ranker {
  /// Returns whether the hole needs more cells. A block seldom has more than `AtOnce` of these.
  template <int Count, int AtOnce>
  bool add_group() {
    const int blocks = Blocks > 0 ? Blocks : any_blocks;
    const auto set_of = [this](const std::uint64_t* among) {
      return [this, among](std::ptrdiff_t index) {
        return equal_mask(conflicts + (index + 1) * block, Count) & among[index];
      };
    };
    int fixed = 0;
    for (std::ptrdiff_t index = 0; frozen != nullptr && index < blocks; ++index)
      fixed += count_bits(set_of(frozen)(index));
    const int loose = list_bits<AtOnce>(set_of(movable), blocks, slots + listed);
    made.groups += loose * later_groups;
    later_groups <<= loose > 0 ? 16U : 0U;
    const bool is_edge = loose + fixed > wanted;
    made.whole = is_edge ? listed : listed + loose;
    made.edge_cells = loose + fixed;
    made.edge_frozen = is_edge ? fixed : 0;
    made.edge_places = is_edge ? wanted : 0;
    listed += loose;
    return (wanted -= loose + fixed) > 0;
  }

  const std::uint8_t* conflicts;
  const std::uint64_t* movable;
  const std::uint64_t* frozen;
  int any_blocks;
  int wanted;
  std::int16_t* slots;
  Ranking made{};
  std::uint64_t later_groups = every_group;
  int listed = 0;
};

}  // namespace

template <int Blocks>
[[gnu::flatten]] static void rank_cells_as(const std::uint8_t* conflicts,
                                           const std::uint64_t* movable,
                                           const std::uint64_t* frozen, int blocks, int wanted,
                                           std::int16_t* slots, Ranking& ranking) {
  Ranker<Blocks> ranker{conflicts, movable, frozen, blocks, wanted, slots};
  if (ranker.template add_group<4, 2>() && ranker.template add_group<3, 3>() &&
      ranker.template add_group<2, 6>())
    ranker.template add_group<1, 8>();
  ranker.made.groups -= ranker.listed > 0 ? every_group : 0;
  ranking = ranker.made;
}

static void rank_cells(const std::uint8_t* conflicts, const std::uint64_t* movable,
                       const std::uint64_t* frozen, int blocks, int wanted, std::int16_t* slots,
                       Ranking& ranking) {
  constexpr int usual = 5;  // of a board of 16 by 16
  (blocks == usual ? rank_cells_as<usual> : rank_cells_as<0>)(conflicts, movable, frozen, blocks,
                                                              wanted, slots, ranking);
}

static int list_differences(const std::uint8_t* one, const std::uint8_t* other,
                            const std::uint64_t* among, int blocks, std::int16_t* slots) {
  const auto unequal = [&](std::ptrdiff_t index) {
    const std::ptrdiff_t first = (index + 1) * block;
    alignas(block) std::uint8_t difference[block];
    for (int i = 0; i < block; ++i) difference[i] = one[first + i] ^ other[first + i];
    return ~equal_mask(difference, 0) & among[index];
  };
  return list_bits<3>(unequal, blocks, slots);
}

}  // namespace e2lab::kernels
