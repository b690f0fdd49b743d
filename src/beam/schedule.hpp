#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "src/util/error.hpp"

namespace e2lab {

/// How wide a beam is, and how many of its states it may store. A beam that keeps fewer than its
/// width has that width only in the middle of each stretch.
struct BeamSize {
  std::size_t width = 0;
  std::size_t kept = 0;
};

/// As one decision on a run's tape. If all is kept, that is just the width.
inline std::uint64_t packed(BeamSize beam_size) {
  invariant(beam_size.width >> 32U == 0 && beam_size.kept > 0, "a width fits half a decision");
  return beam_size.width |
         (beam_size.kept < beam_size.width ? std::uint64_t{beam_size.kept} << 32U : 0);
}
inline BeamSize unpacked(std::uint64_t decision) {
  const auto width = static_cast<std::uint32_t>(decision);
  return {width, decision >> 32U != 0 ? decision >> 32U : width};
}

/// Of the cells of a paced beam; 0 for an empty tape.
std::size_t median_width(std::vector<std::uint64_t> tape);

/// The widths of the next stretch, a cell each, for a layer of `size` states with `cells` still to
/// fill. Empty if one plain step is the better way on.
std::vector<std::size_t> next_stretch(BeamSize beam_size, std::size_t size, int cells);

/// How many states a beam of that size makes in all.
double planned_states(BeamSize beam_size, int cells);

/// A cell's tables take as long as this many states.
inline constexpr int table_states = 256;

/// A polish remembers each of its tries, and this keeps that within a few megabytes.
inline constexpr double most_polish_work = 3e8;
inline double polish_work(double share, double width, int cells) {
  return std::min(share * width * cells, most_polish_work);
}

}  // namespace e2lab
