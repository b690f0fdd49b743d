#pragma once

#include "batch/cli/shared_flags.hpp"
#include "src/formats/resolve.hpp"

namespace e2lab {

/// The BOARD argument of `verify`, `show` and `convert`, with its `--puzzle`.
struct BoardInput {
  explicit BoardInput(const Arguments& arguments);
  [[nodiscard]] PlacedBoard placed() const {
    return place_board(document, puzzle ? &*puzzle : nullptr, options);
  }

  static Flags flags();

  ReadOptions options;
  std::optional<Puzzle> puzzle;
  Document document;
};

}  // namespace e2lab
