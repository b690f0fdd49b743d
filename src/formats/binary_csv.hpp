#pragma once

#include "src/formats/table.hpp"

namespace e2lab {

bool is_binary_row(const Row& row);
Puzzle read_binary_csv(std::vector<Row> rows);
/// Refuses what the format cannot say: a rectangle, or a pin on A1 at rotation 0.
std::string binary_csv(const Puzzle& puzzle);

}  // namespace e2lab
