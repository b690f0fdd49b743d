#pragma once

#include "src/formats/resolve.hpp"

namespace e2lab {

inline const std::vector<std::string> puzzle_formats = {"instance", "csv", "pieces"};
inline const std::vector<std::string> board_formats = {"board-json", "link",   "bucas", "edges",
                                                       "grid",       "course", "editor"};

struct Converted {
  std::string text;
  std::string loss;  ///< what the text does not give back when it is read, or empty
};

/// Writes a document in one of these formats. `puzzle` is the catalogue of a board, if known.
Converted convert(const Document& document, const Puzzle* puzzle, std::string_view format,
                  const ReadOptions& options);

}  // namespace e2lab
