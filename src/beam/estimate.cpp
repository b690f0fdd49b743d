#include "src/beam/estimate.hpp"

#include <algorithm>
#include <bit>

namespace e2lab {
namespace {

double log_of_sum(double a, double b) {
  return std::max(a, b) + std::log1p(std::exp(-std::abs(a - b)));
}

}  // namespace

ColourEstimate::ColourEstimate(int most_unused, int most_open, double slack, double focus)
    : open_bits(static_cast<int>(std::bit_width(most_open + 1U))),
      row(1 << open_bits),
      padded_closes(row) {
  const int size = (most_unused + 1) * row;
  const double unpaired = std::log(slack);
  std::vector<double> ways(size);
  for (int tally = 1; tally < size; ++tally) {
    // Take one side, an open one if there is any: it stays unpaired, or takes an unused partner.
    const bool open = tally % row > 0;
    const int rest = tally - (open ? 1 : row);
    const int partners = rest / row;
    ways[tally] = unpaired + ways[rest];
    if (partners > 0) ways[tally] = log_of_sum(ways[tally], std::log(partners) + ways[rest - row]);
  }
  double log_factorial = 0;
  for (int unused = 1; unused <= most_unused; ++unused) {
    log_factorial += std::log(unused);
    for (int open = 0; open < row; ++open) ways[unused * row + open] += focus * log_factorial;
  }
  const auto change = [&](int from, int to) {
    return to < 0 ? 0 : to_key(ways[to]) - to_key(ways[from]);
  };
  for (int tally = 0; tally < size; ++tally) {
    opens.push_back(change(tally, tally - row + 1));
    padded_closes.push_back(change(tally, tally - row));
    release.push_back(change(tally, tally - 1));
  }
}

}  // namespace e2lab
