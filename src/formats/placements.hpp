#pragma once

#include "src/formats/placement_table.hpp"

namespace e2lab {

/// The board that a table means. It keeps the readings that the evidence favours: the rim, the
/// table's own sides, the pins or the official clues, and the seams. If more than one board is
/// left, and no convention chooses, it refuses.
Board read_placements(const PlacementTable& table, const Puzzle& puzzle,
                      const ReadOptions& options);

}  // namespace e2lab
