#include "src/beam/schedule.hpp"

#include <algorithm>
#include <numeric>

namespace e2lab {
namespace {

/// A narrower layer stays in the cache anyway, and a pilot would be too large a part of it.
constexpr std::size_t least_stretched_width = 16384;
/// Short stretches keep the cuts true. But each end of a stretch costs a beam that keeps only a
/// part.
constexpr int short_stretch = 8;
constexpr int long_stretch = 24;

}  // namespace

std::size_t median_width(std::vector<std::uint64_t> tape) {
  std::ranges::sort(tape, {}, [](std::uint64_t decision) { return unpacked(decision).width; });
  return tape.empty() ? 0 : unpacked(tape[tape.size() / 2]).width;
}

std::vector<std::size_t> next_stretch(BeamSize beam_size, std::size_t size, int cells) {
  const auto [width, kept] = beam_size;
  if ((width < least_stretched_width && kept == width) || size <= kept / 4) return {};
  const int longest = kept < width ? long_stretch : short_stretch;
  const int stretches = (cells + longest - 1) / longest;
  std::vector<std::size_t> widths(cells / stretches, width);
  // Just after the stored layer there are too few good children for the full width; and just before
  // the next, the weaker states can no longer reach it.
  std::size_t limit = kept;
  for (std::size_t& step : widths) limit = step = std::min(step, 2 * limit);
  widths.back() = limit = kept;
  for (auto step = widths.rbegin() + 1; stretches > 1 && step != widths.rend(); ++step) {
    limit = std::min(width, (5 * limit + 1) / 2);
    *step = std::min(*step, limit);
  }
  return widths;
}

double planned_states(BeamSize beam_size, int cells) {
  double states = 0;
  while (cells > 0) {
    std::vector<std::size_t> widths = next_stretch(beam_size, beam_size.kept, cells);
    if (widths.empty()) widths = {beam_size.kept};
    states = std::accumulate(widths.begin(), widths.end(), states);
    cells -= static_cast<int>(widths.size());
  }
  return states;
}

}  // namespace e2lab
