#include "src/beam/fit_table.hpp"

#include <algorithm>
#include <cmath>

namespace e2lab {
namespace {

/// What the placements that break a seam are worth together, beside those that fit.
constexpr double worth_of_breaking = 0.3;
/// The share of pieces that is presumed unused, so that one table serves all depths.
constexpr double typical_unused = 0.35;

bool matches_fixed_sides(const Sides& shown, const CellKind& kind) {
  for (int slot = 0; slot < 4; ++slot) {
    if (kind.role[slot] == CellKind::Side::fixed &&
        shown[kind.side_of_slot[slot]] != kind.fixed_colour[slot])
      return false;
  }
  return true;
}

}  // namespace

FitTable::FitTable(const Puzzle& puzzle, std::span<const Code> codes, const CellKind& kind,
                   std::array<int, 2> sides) {
  const std::size_t colours = puzzle.colours() + 1;
  levels_.resize(colours * colours);
  const bool lists_pieces = puzzle.pieces.size() <= 8 * kernels::piece_set_bytes;
  if (lists_pieces) {
    pieces_ = Buffer<std::uint8_t>(levels_.size() * kernels::piece_set_bytes);
    std::fill_n(pieces_.data(), levels_.size() * kernels::piece_set_bytes, 0);
  }

  std::vector<int> fits(levels_.size());
  std::array<double, max_colour + 1> with_first{};
  std::array<double, max_colour + 1> with_second{};
  double matching = 0;
  for (const Code code : codes) {
    const Sides& shown = puzzle.sides(code);
    const Colour second = sides[1] < 0 ? grey : shown[sides[1]];
    ++with_first[shown[sides[0]]];
    ++with_second[second];
    if (!matches_fixed_sides(shown, kind)) continue;
    const std::size_t pair = shown[sides[0]] * colours + second;
    ++matching;
    ++fits[pair];
    const int piece = piece_of(code);
    if (lists_pieces) pieces_[pair * kernels::piece_set_bytes + piece / 8] |= 1U << (piece % 8);
  }

  const auto all = static_cast<double>(codes.size());
  for (std::size_t pair = 0; pair < fits.size(); ++pair) {
    if (fits[pair] == 0) continue;
    const double promised =
        matching * with_first[pair / colours] / all * with_second[pair % colours] / all;
    const double chance = lists_pieces ? 1 - std::pow(1 - typical_unused, fits[pair]) : 1;
    const double nats = std::log1p(fits[pair] / chance / promised / worth_of_breaking);
    levels_[pair] = std::min<long>(std::lround(nats / nats_a_level), kernels::child_level_mask);
  }
}

}  // namespace e2lab
