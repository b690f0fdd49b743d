#pragma once

#include <map>
#include <unordered_map>

#include "src/formats/resolve.hpp"

namespace e2lab {

/// The cells that show other sides.
int cells_apart(const Edges& one, const Edges& other);

/// Boards that someone has found already, to tell whether another is new.
class KnownBoards {
 public:
  struct Nearest {
    const std::string* source;
    const PlacedBoard* board;
    int distance;  ///< the cells that show other sides
  };

  /// Gives the boards, for a puzzle of that size.
  using Read = std::function<std::vector<Document>(Grid)>;

  KnownBoards(Read read, ReadOptions options)
      : read_(std::move(read)), options_(std::move(options)) {}

  /// The first of the closest, or nothing if none has the puzzle's size. A known board that is much
  /// the same once the whole of it is turned counts as turned.
  std::optional<Nearest> nearest(const Puzzle& puzzle, const Edges& edges);

 private:
  /// The boards, as those of one set of pieces.
  struct Known {
    std::vector<std::pair<std::string, PlacedBoard>> boards;
    /// Which of them show some sides in some cell. A search then meets only the cells that agree.
    std::unordered_map<std::uint64_t, std::vector<std::uint32_t>> showing;
    std::map<Edges, std::size_t> first_with;
  };

  const Known& placed_for(Puzzle puzzle);

  Read read_;
  ReadOptions options_;
  std::map<std::uint64_t, Known> by_pieces_;
};

}  // namespace e2lab
