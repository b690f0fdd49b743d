#pragma once

#include <array>
#include <span>
#include <vector>

#include "kernels/beam_step.hpp"
#include "src/beam/pieces.hpp"
#include "src/util/buffer.hpp"

namespace e2lab {

/// What lies around a cell when its turn comes. Cells of one kind share their lists.
struct CellKind {
  enum class Side : std::uint8_t { listed, unlisted, fixed, open, outward };

  /// By slot; see kernels::BeamCandidate.
  std::array<int, 4> side_of_slot{};
  std::array<Side, 4> role{};
  Sides fixed_colour{};

  /// Beside a placed piece a kind seldom comes again, and there may be hundreds.
  [[nodiscard]] bool comes_often() const { return fixed_colour == Sides{}; }
  auto operator<=>(const CellKind&) const = default;
};

/// The placements that a kind of cell can take, sorted into passes.
class CellLists {
 public:
  /// Each set of listed seams, with each number of other breaks that can go with it.
  static constexpr int most_passes = 12;

  /// `row` is what one unused side adds to a tally.
  CellLists(const BeamPieces& pieces, int outward, const CellKind& kind, int row);

  /// Those with fewer listed breaks come first.
  [[nodiscard]] const std::vector<kernels::BeamPass>& passes() const { return passes_; }
  [[nodiscard]] const kernels::BeamCandidate* candidates() const { return candidates_.data(); }
  [[nodiscard]] int listed_seams() const { return listed_seams_; }
  /// No list is longer.
  [[nodiscard]] int placements() const { return placements_; }

 private:
  void describe(Code code, const Sides& sides, const CellKind& kind, int row);
  void add_pass(std::span<const Code> codes, int matched, int fixed_breaks);
  const std::uint16_t* index_by_piece(std::span<const Code> codes);

  int colours_;
  std::size_t pieces_;
  bool few_pieces_;
  int listed_seams_;
  int placements_;
  Buffer<kernels::BeamCandidate> candidates_;
  std::vector<kernels::BeamPass> passes_;
  std::vector<std::vector<kernels::ListSpan>> lists_;
  std::vector<Buffer<std::uint32_t>> entries_;
  std::vector<std::vector<std::uint16_t>> firsts_of_pieces_;
};

}  // namespace e2lab
