#pragma once

#include "src/repair/destroy/weighted_cells.hpp"

namespace e2lab {

/// Related removal, after Shaw (1998): pieces with colours in common can take each other's cells.
class RelatedDestroy {
 public:
  static constexpr bool lists_holes = true;

  static const OperatorInfo& info();
  RelatedDestroy(const Choice& choice, const WorkBoard& board);

  void set_moment(Moment moment) { cells_.set_moment(moment); }
  void follow(WorkBoard& board) { cells_.follow(board); }
  Urn urn(WorkBoard& board, Random& random);

 private:
  /// A piece's part of `relatives_`: itself, and then the others by falling likeness, to the end of
  /// the group of equals in which the hole ends.
  struct Family {
    int first = 0;
    int certain = 0;  ///< those before that group
    int count = 0;
  };

  int wanted_;
  WeightedCells cells_;
  std::vector<Family> families_;  // by piece
  std::vector<std::int16_t> relatives_;
  std::vector<std::int16_t> slots_;  // by piece
  std::uint64_t located_at_ = 0;
};

}  // namespace e2lab
