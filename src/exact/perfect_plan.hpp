#pragma once

#include <map>
#include <tuple>

#include "kernels/perfect_step.hpp"
#include "src/exact/region.hpp"
#include "src/util/buffer.hpp"

namespace e2lab {

/// How a search for perfect fills goes through its region.
struct Scan {
  /// Bit 0 runs backward along each line, bit 1 begins with the last line, and bit 2 takes columns
  /// as lines.
  int turn = 0;
  /// On an empty board: a corner piece with no twin, or -1. It is kept to the first corner, on a
  /// rectangle to the first two, which leaves one of each solution's turns.
  int corner = -1;
};

/// The tables that the kernel needs for each cell of a scan.
class PerfectPlan {
 public:
  PerfectPlan(const Region& region, Scan scan);

  /// Writes the state that `path` leads to, at that place of `layer`.
  void follow(std::span<const Code> path, const kernels::PerfectLayer& layer,
              std::size_t place) const;
  /// The kernel numbers only the pieces that are on offer.
  [[nodiscard]] Code puzzle_code(std::uint32_t own) const {
    return code_of(pieces_[piece_of(static_cast<int>(own))], rotation_of(static_cast<int>(own)));
  }

  std::vector<int> order;
  std::vector<kernels::PerfectStep> steps;
  std::vector<int> longest_list;  ///< by depth
  std::size_t record_bytes = 0;

 private:
  struct Lists {
    std::vector<kernels::ListSpan> spans;
    std::vector<std::uint32_t> entries;
    std::vector<std::uint64_t> fits;
    int longest = 0;
  };
  /// The outward sides, the colours of placed neighbours, and whether the near and far seams vary.
  using Kind = std::tuple<int, Sides, bool, bool>;

  void tabulate_pieces(const Puzzle& puzzle);
  const Lists& lists_for(const Kind& kind);

  int near_side_;
  int far_side_;
  int colours_;
  std::vector<int> pieces_;
  std::vector<int> place_of_piece_;
  std::vector<Sides> sides_;  // by own code; all grey for a rotation that looks like an earlier one
  std::vector<std::uint64_t> root_;
  Buffer<std::uint8_t> taking_;
  /// For a next cell that this one does not touch, that it is near to, and that it is far to.
  std::array<std::vector<kernels::PerfectCandidate>, 3> candidates_;
  std::map<Kind, Lists> lists_;
};

}  // namespace e2lab
