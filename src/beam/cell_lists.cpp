#include "src/beam/cell_lists.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "src/util/error.hpp"

namespace e2lab {

using kernels::first_colour;
using kernels::second_colour;

CellLists::CellLists(const BeamPieces& pieces, int outward, const CellKind& kind, int row)
    : colours_(static_cast<int>(pieces.unused_sides.size())),
      pieces_(pieces.unused.size()),
      few_pieces_(pieces.puzzle.pieces.size() <= 256),
      listed_seams_(static_cast<int>(std::ranges::count(kind.role, CellKind::Side::listed))),
      placements_(static_cast<int>(pieces.placements[outward].size())),
      candidates_(4 * pieces.puzzle.pieces.size()) {
  std::array<std::vector<Code>, 5> by_fixed_breaks;
  for (const Code code : pieces.placements[outward]) {
    describe(code, pieces.puzzle.sides(code), kind, row);
    candidates_[code].piece_bit = pieces.bit[piece_of(code)];
    int breaks = 0;
    for (int slot = 0; slot < 4; ++slot) {
      if (kind.role[slot] == CellKind::Side::fixed)
        breaks += candidates_[code].colour[slot] == kind.fixed_colour[slot] ? 0 : 1;
    }
    by_fixed_breaks[breaks].push_back(code);
  }
  for (int matched = (1 << listed_seams_) - 1; matched >= 0; --matched) {
    for (int breaks = 0; breaks <= 4; ++breaks) {
      if (!by_fixed_breaks[breaks].empty()) add_pass(by_fixed_breaks[breaks], matched, breaks);
    }
  }
}

void CellLists::describe(Code code, const Sides& sides, const CellKind& kind, int row) {
  kernels::BeamCandidate& candidate = candidates_[code];
  for (int slot = 0; slot < 4; ++slot) candidate.colour[slot] = sides[kind.side_of_slot[slot]];
  const auto moved_by = [&](int earlier, int slot) {
    if (candidate.colour[slot] != candidate.colour[earlier] || candidate.colour[slot] == grey)
      return 0;
    return (kind.role[earlier] == CellKind::Side::open ? 1 : 0) - row;
  };
  for (int slot = 0; slot < 3; ++slot) {
    int moved = 0;
    for (int earlier = slot + 1; earlier < 4; ++earlier) moved += moved_by(earlier, slot);
    candidate.moved[slot] = static_cast<std::int16_t>(moved);
  }
  candidate.moved_by_second = static_cast<std::int16_t>(moved_by(2, 3));
}

const std::uint16_t* CellLists::index_by_piece(std::span<const Code> codes) {
  std::vector<std::uint16_t>& firsts = firsts_of_pieces_.emplace_back(pieces_ + 1);
  for (const Code code : codes) ++firsts[candidates_[code].piece_bit + 1];
  std::partial_sum(firsts.begin(), firsts.end(), firsts.begin());
  return firsts.data();
}

void CellLists::add_pass(std::span<const Code> codes, int matched, int fixed_breaks) {
  const auto colours_of = [](int seams) {
    return ((seams & 1) != 0 ? first_colour : 0) | ((seams & 2) != 0 ? second_colour : 0);
  };
  const int broken = ((1 << listed_seams_) - 1) ^ matched;
  kernels::BeamPass pass{matched, fixed_breaks + std::popcount(static_cast<unsigned>(broken)),
                         colours_of(matched), colours_of(broken)};
  const auto shown = [&](Code code) -> std::uint32_t {
    return candidates_[code].colour[3] | candidates_[code].colour[2] << kernels::colour_bits;
  };

  auto& lists = lists_.emplace_back(((matched & 2) != 0 ? colours_ : 1) << kernels::colour_bits);
  for (const Code code : codes) ++lists[shown(code) & pass.chosen_by].count;
  // All empty lists share the padding at the start.
  constexpr std::uint32_t unit = kernels::list_slack;
  std::uint32_t end = unit;
  for (kernels::ListSpan& list : lists) {
    if (list.count == 0) continue;
    list.first = end;
    end += (std::exchange(list.count, 0) + unit - 1) / unit * unit;
  }

  std::uint32_t* entries = entries_.emplace_back(end).data();
  std::fill_n(entries, end, kernels::padding_entry);
  for (const Code code : codes) {
    const std::uint32_t bit = candidates_[code].piece_bit;
    std::uint32_t entry = code << kernels::child_code_shift;
    if (few_pieces_) {
      entry |= (31 - bit % 32) << kernels::entry_bit_shift |
               shown(code) << kernels::entry_colours_shift | bit / 32;
    }
    kernels::ListSpan& list = lists[shown(code) & pass.chosen_by];
    entries[list.first + list.count++] = entry;
  }
  invariant(std::ssize(passes_) < most_passes && colours_ <= 1 << kernels::colour_bits,
            "a cut has a reach for each pass, and an entry has the bits for its colours");
  pass.lists = lists.data();
  pass.entries = entries;
  if (matched == 0) pass.first_of_piece = index_by_piece(codes);
  passes_.push_back(pass);
}

}  // namespace e2lab
