#pragma once

#include <nlohmann/json_fwd.hpp>

#include "src/formats/document.hpp"

namespace e2lab {

inline constexpr std::string_view no_board_in_json =
    R"(its JSON has no "pieces" that are one list, with four colours for each, and no board as )"
    R"(a link, as letters or as a "board" of codes)";

/// Whether it begins as an object, or as a list of objects or texts.
bool is_json(std::string_view text);
/// Refuses a key that is given twice, and more than the limits allow.
nlohmann::json parse_json(std::string_view text);

/// Whether an object gives a board under one of the usual keys.
bool is_board_record(const nlohmann::json& object);
/// One object: a puzzle, a board, or both. `split_boards` finds such objects in any JSON.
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
