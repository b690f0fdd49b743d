#pragma once

#include <optional>

#include "src/puzzle/puzzle.hpp"

// Telling that two sets of pieces are one, and which is the official one, whatever their colour
// numbers, rotations and order.

namespace e2lab {

/// The new number of each colour. Grey stays grey.
using ColourMap = std::array<Colour, max_colour + 1>;

inline const std::vector<std::string> motif_orders = {"default", "jef", "jblackwood", "marie"};
/// From a link's letters in that order to the official colours.
ColourMap motif_map(std::string_view order);

std::vector<Sides> recoloured(std::vector<Sides> pieces, const ColourMap& map);

/// The renumbering that makes `pieces` the same set as `target`, in any order and rotation. It is
/// found whenever each colour has surroundings of its own, as in the official set.
std::optional<ColourMap> match_colours(const std::vector<Sides>& pieces,
                                       const std::vector<Sides>& target);

bool is_official(const Puzzle& puzzle);
/// The five clues in the puzzle's own colours; an empty board for any other set of pieces.
Edges official_clues(const Puzzle& puzzle);
/// How many of them hold.
int clues_held(const Puzzle& puzzle, const Edges& edges);

}  // namespace e2lab
