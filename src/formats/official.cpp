#include "src/formats/official.hpp"

#include <algorithm>
#include <numeric>

#include "src/puzzle/builtin.hpp"
#include "src/util/random.hpp"

namespace e2lab {
namespace {

ColourMap identity_map() {
  ColourMap map{};
  std::iota(map.begin(), map.end(), 0);
  return map;
}

/// The colours, sorted by a label that refinement derives from their neighbours on the pieces and
/// that no renumbering changes.
ColourMap colours_by_role(const std::vector<Sides>& pieces) {
  std::array<std::uint64_t, max_colour + 1> labels{1};
  for (int round = 0; round < 4; ++round) {
    std::array<std::uint64_t, max_colour + 1> next{};
    for (const Sides& piece : pieces) {
      for (int side = 0; side < 4; ++side) {
        std::uint64_t around = 0;
        for (const Colour colour : turned(piece, -side)) around = combine(around, labels[colour]);
        next[piece[side]] += around;
      }
    }
    labels = next;
  }
  ColourMap order = identity_map();
  std::stable_sort(order.begin() + 1, order.end(),
                   [&](Colour a, Colour b) { return labels[a] < labels[b]; });
  return order;
}

std::vector<Sides> as_catalogue(std::vector<Sides> pieces) {
  for (Sides& piece : pieces) piece = smallest_turn(piece);
  std::ranges::sort(pieces);
  return pieces;
}

}  // namespace

ColourMap motif_map(std::string_view order) {
  std::string_view letters;
  if (order == "jef") letters = "atojeqlgbupkfrmhcwvsnid";
  if (order == "jblackwood" || order == "marie") letters = "abglqejotchmrfkpudinsvw";
  ColourMap map = identity_map();
  for (std::size_t i = 0; i < letters.size(); ++i) map[i] = static_cast<Colour>(letters[i] - 'a');
  return map;
}

std::vector<Sides> recoloured(std::vector<Sides> pieces, const ColourMap& map) {
  for (Sides& piece : pieces) {
    for (Colour& colour : piece) colour = map[colour];
  }
  return pieces;
}

std::optional<ColourMap> match_colours(const std::vector<Sides>& pieces,
                                       const std::vector<Sides>& target) {
  if (pieces.size() != target.size()) return std::nullopt;
  const ColourMap from = colours_by_role(pieces);
  const ColourMap to = colours_by_role(target);
  ColourMap map{};
  for (std::size_t i = 0; i < map.size(); ++i) map[from[i]] = to[i];
  if (as_catalogue(recoloured(pieces, map)) != as_catalogue(target)) return std::nullopt;
  return map;
}

bool is_official(const Puzzle& puzzle) {
  return match_colours(puzzle.pieces, official_puzzle().pieces).has_value();
}

Edges official_clues(const Puzzle& puzzle) {
  const Puzzle& official = official_puzzle();
  const auto map = match_colours(official.pieces, puzzle.pieces);
  if (!map || puzzle.grid != official.grid) return Edges(puzzle.grid.cells());
  return recoloured(official.edges(official.pinned_board()), *map);
}

int clues_held(const Puzzle& puzzle, const Edges& edges) {
  const Edges clues = official_clues(puzzle);
  int held = 0;
  for (std::size_t cell = 0; cell < clues.size(); ++cell)
    held += clues[cell] != Sides{} && edges[cell] == clues[cell] ? 1 : 0;
  return held;
}

}  // namespace e2lab
