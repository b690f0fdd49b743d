#pragma once

#include <span>

#include "kernels/chain_step.hpp"
#include "src/beam/pieces.hpp"
#include "src/util/buffer.hpp"

namespace e2lab {

/// What lies around a frontier cell in its tree. Links of one kind share a table.
struct LinkKind {
  enum class Side : std::uint8_t { free, outward, fixed, varying, parent, child };

  std::array<Side, 4> role{};
  Sides fixed_colour{};

  /// Beside a placed piece a kind seldom comes again, and there may be hundreds.
  [[nodiscard]] bool comes_often() const { return fixed_colour == Sides{}; }
  auto operator<=>(const LinkKind&) const = default;
};

/// The placements that fit a kind of link, in rows as the chain reads them.
///
/// Every colour gets as many rows, so that the chain has no branch to guess. The few placements
/// that would need a further row are left out.
class LinkTable {
 public:
  /// `weights` are by piece. `most_left_out` is a share of the placements.
  LinkTable(const BeamPieces& pieces, std::span<const std::int8_t> weights, const LinkKind& kind,
            double most_left_out);

  /// Gives a link its rows and their windows.
  void attach(kernels::ChainLink& link) const;

 private:
  struct Entry {
    Code code;
    int bit;
    int colour;  ///< on the first varying side
    int group;   ///< its places: those of the class toward the parent, or else a bank
  };

  void spread_windows(std::span<const Entry> entries, int rows);
  /// Calls `put` with each entry that finds a place, its row and that place. Returns how many do.
  template <class Put>
  std::size_t deal(std::span<const Entry> entries, const Put& put) const;

  int colours_ = 1;
  int banks_;
  int groups_;
  std::vector<int> windows_;  // by row: the first byte
  Buffer<kernels::ChainRow> rows_;
};

}  // namespace e2lab
