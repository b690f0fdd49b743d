#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "src/formats/columns.hpp"
#include "src/formats/source.hpp"
#include "src/puzzle/puzzle.hpp"

namespace e2lab {

struct ReadOptions {
  std::string sides;  ///< a piece list's side order; empty to work it out
  int grey = -1;      ///< its number for grey; -1 to work it out
  Grid expected;      ///< the size for letters that come with none
  /// Told what was assumed, and what looks wrong but can be read.
  std::function<void(const std::string&)> warn = [](const std::string&) {};

  /// By hand: for a piece list, and for a list of placements.
  Columns piece_columns;
  Columns placement_columns;
  /// A partial board whose pieces every puzzle gets as pins.
  std::shared_ptr<const Source> clues;

  /// The same, with `place` in front of every warning.
  [[nodiscard]] ReadOptions at(const std::string& place) const;
};

/// Keeps the readings of a file that pass, unless none does.
template <class Reading, class Test>
void prefer(std::vector<Reading>& readings, const Test& passes) {
  if (std::ranges::any_of(readings, passes)) std::erase_if(readings, std::not_fn(passes));
}

struct PlacementTable;

/// What a file says, in any format: a puzzle, a board, or both.
struct Document {
  [[nodiscard]] bool has_board() const { return !edges.empty() || !codes.empty() || placements; }

  std::string source;
  std::string name;
  Grid grid;
  std::optional<Puzzle> puzzle;
  Edges edges;
  Board codes;
  std::vector<int> hints;  ///< pinned cells
  std::string motifs_order;
  std::optional<int> claimed_score;
  /// In place of edges and codes: numbers that only a puzzle's pieces can make sense of.
  std::shared_ptr<const PlacementTable> placements;
};

/// Tells the format from the content.
Document read_document(const Source& source, const ReadOptions& options);

}  // namespace e2lab
