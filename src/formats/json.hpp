#pragma once

#include <nlohmann/json_fwd.hpp>

#include "src/formats/document.hpp"

namespace e2lab {

/// Instance JSON in either dialect, board JSON, or a run's record.
Document read_json(std::string_view text, const ReadOptions& options);

/// On one line.
std::string instance_json(const Puzzle& puzzle);
/// Refuses a rectangle, which the format cannot describe.
std::string board_json(const Puzzle& puzzle, const Board& board);

/// FNV-1a over three bytes a cell: the piece, little-endian, and the rotation.
std::uint64_t board_hash(const Board& board);

/// Keeps its keys in the order in which they were set.
using JsonObject = nlohmann::ordered_json;
/// On one line. A number that is not finite is null.
std::string json_line(const JsonObject& object);

}  // namespace e2lab
