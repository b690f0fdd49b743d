#pragma once

#include "batch/cli/shared_flags.hpp"
#include "src/formats/resolve.hpp"

namespace e2lab {

/// A board that the user named, with its `--puzzle`.
struct BoardInput {
  [[nodiscard]] PlacedBoard placed() const {
    return place_board(document, puzzle ? &*puzzle : nullptr, options);
  }

  ReadOptions options;
  std::optional<Puzzle> puzzle;
  Document document;
};

/// The BOARD argument of `verify`, `show` and `convert`, and how to read it.
class BoardFlags {
 public:
  void declare(Flags& flags);
  [[nodiscard]] BoardInput read() const;

 private:
  std::string board_;
  std::string puzzle_;
  ReadingFlags reading_;
};

}  // namespace e2lab
