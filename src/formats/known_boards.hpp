#pragma once

#include <map>

#include "src/formats/resolve.hpp"

namespace e2lab {

/// Boards that someone has found already, to tell whether another is new.
class KnownBoards {
 public:
  struct Nearest {
    const std::string* source;
    const PlacedBoard* board;
    int distance;  ///< the cells that show other sides
  };

  KnownBoards(const Source& file, ReadOptions options);

  /// The first of the closest, or nothing if none has the puzzle's size. A known board that is much
  /// the same once the whole of it is turned counts as turned.
  std::optional<Nearest> nearest(const Puzzle& puzzle, const Edges& edges);

 private:
  struct Known {
    const std::string* source;
    PlacedBoard placed;
  };

  const std::vector<Known>& placed_for(Puzzle puzzle);

  ReadOptions options_;
  std::vector<Source> sources_;
  std::map<std::uint64_t, std::vector<Known>> by_pieces_;
};

}  // namespace e2lab
