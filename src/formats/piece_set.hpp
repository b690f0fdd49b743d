#pragma once

#include "src/formats/document.hpp"

namespace e2lab {

inline const std::vector<std::string> side_orders = {"urdl", "udlr", "uldr"};

/// A colour as binary CSV spells it.
inline bool is_binary(std::string_view field) {
  return field.size() == 16 && field.find_first_not_of("01") == std::string_view::npos;
}

/// Pieces with their colours as a file spells them, and what else it says about them.
struct PieceSet {
  /// `place` is such as "line 3". A colour is any token, and an empty one is -1.
  void add(const std::string& place, const std::vector<std::string_view>& fields);

  /// Works out the size, the grey and the side order where they are open, and says what it assumed.
  /// Pieces keep their numbers and base rotations, which lists of placements rely on.
  [[nodiscard]] Puzzle puzzle(const ReadOptions& options) const;
  /// How many colours occur an odd number of times; `max_colour` if the pieces make no rim.
  [[nodiscard]] int odd_colours() const;

  Grid grid;
  std::vector<Pin> pins;
  std::string stated_order;
  /// Its format leaves nothing open, so pieces in numbers need not even make a grey rim.
  bool all_stated = false;
  std::vector<std::size_t> side_fields = {0, 1, 2, 3};
  std::vector<std::string> places;
  std::vector<std::string> tokens;  ///< four for each piece, in lower case
};

void warn_if_unsolvable(const std::vector<Sides>& pieces, const ReadOptions& options);

}  // namespace e2lab
