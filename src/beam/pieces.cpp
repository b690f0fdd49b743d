#include "src/beam/pieces.hpp"

#include <algorithm>
#include <bit>
#include <map>
#include <utility>

#include "src/beam/prices.hpp"
#include "src/formats/official.hpp"
#include "src/util/random.hpp"

namespace e2lab {
namespace {

/// Up to this many colours, a second bank of classes costs more time than shared classes lose.
constexpr int most_colours_for_one_bank = 19;

}  // namespace

BeamPieces::BeamPieces(const Puzzle& original, const Board& start, std::string_view price_text)
    : puzzle(original),
      prices(prices_of(original, price_text)),
      bit(original.pieces.size()),
      next_twin(original.pieces.size(), -1),
      unused(original.unused_pieces(start)) {
  prices.resize(puzzle.pieces.size());
  renumber_colours();
  deal_bits();
  unused_sides.resize(kind_of_colour.size());
  std::map<Sides, int> latest_copy;
  for (const int piece : unused) {
    const Sides& base = puzzle.pieces[piece];
    const auto [copy, first] = latest_copy.try_emplace(smallest_turn(base), piece);
    if (first) {
      offered_first.push_back(piece);
    } else {
      next_twin[std::exchange(copy->second, piece)] = piece;
    }
    for (int turns = 0; turns < 4 && (turns == 0 || turned(base, turns) != base); ++turns)
      placements[grey_sides(turned(base, turns))].push_back(code_of(piece, turns));
    for (const Colour colour : base) unused_sides[colour] += colour == grey ? 0 : 1;
  }
}

int BeamPieces::seam_kind(int outward, int side) const {
  const int beside = side % 2 == 0 ? 0b1010 : 0b0101;
  return two_kinds_ && (outward & beside) != 0 ? 1 : 0;
}

void BeamPieces::renumber_colours() {
  struct Use {
    std::array<int, 2> sides{};  // by kind
    double prices = 0;
  };
  std::array<Use, max_colour + 1> uses{};
  for (std::size_t piece = 0; piece < puzzle.pieces.size(); ++piece) {
    const Sides& sides = puzzle.pieces[piece];
    for (int side = 0; side < 4; ++side) {
      if (sides[side] == grey) continue;
      ++uses[sides[side]].sides[seam_kind(grey_sides(sides), side)];
      uses[sides[side]].prices += prices[piece];
    }
  }
  two_kinds_ =
      std::ranges::none_of(uses, [](const Use& use) { return use.sides[0] * use.sides[1] > 0; });

  ColourMap numbers{};
  kind_of_colour = {-1};
  for (int kind = 0; kind < 2; ++kind) {
    const auto sides = [&](int colour) { return uses[colour].sides[0] + uses[colour].sides[1]; };
    std::vector<int> colours;
    for (int colour = 1; colour <= max_colour; ++colour) {
      if (sides(colour) > 0 && (two_kinds_ ? uses[colour].sides[kind] > 0 : kind == 0))
        colours.push_back(colour);
    }
    if (std::ssize(colours) > most_colours_for_one_bank) classes = kernels::most_classes;
    // With more colours than classes, the last share theirs with the first. Let both be the
    // dearest, which are soonest used up.
    std::ranges::stable_sort(colours, std::greater{},
                             [&](int colour) { return uses[colour].prices / sides(colour); });
    const auto sharing = std::ssize(colours) - classes;
    if (sharing > 0) std::rotate(colours.begin(), colours.begin() + sharing, colours.end());
    for (const int colour : colours) {
      numbers[colour] = static_cast<Colour>(kind_of_colour.size());
      kind_of_colour.push_back(kind);
    }
  }
  puzzle.pieces = recoloured(std::move(puzzle.pieces), numbers);
}

// In a sorted catalogue a colour's pieces stand together, and would crowd one window of the set.
void BeamPieces::deal_bits() {
  Random(1).shuffle(unused);
  std::ranges::stable_sort(unused, {}, [&](int piece) {
    return std::popcount(static_cast<unsigned>(grey_sides(puzzle.pieces[piece])));
  });
  for (int place = 0; place < std::ssize(unused); ++place) bit[unused[place]] = place;
}

}  // namespace e2lab
