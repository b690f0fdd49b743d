#pragma once

#include "src/formats/tables.hpp"

namespace e2lab {

inline const std::vector<std::string> side_orders = {"urdl", "udlr", "uldr"};

/// Works out the size, the grey and the side order where `options` leaves them open, and says what
/// it assumed. Pieces keep their numbers and base rotations, which piece/rotation grids rely on.
Puzzle read_piece_list(std::vector<Row> rows, const ReadOptions& options);

/// `W H`, then a piece a line: up, right, down, left.
std::string piece_list(const Puzzle& puzzle);

/// How many colours occur an odd number of times. In a solvable set none does.
int odd_colours(const std::vector<Sides>& pieces);

}  // namespace e2lab
