#pragma once

#include <string>
#include <vector>

#include "batch/report/statistics.hpp"
#include "src/formats/source.hpp"

// The figures of `bench`. A rate's noise is a share of it, so they are worked out on logarithms.

namespace e2lab {

/// One line of `bench`.
struct Rate {
  /// The geometric mean of the repeats, and its 95% interval.
  [[nodiscard]] double rate() const { return std::exp(log_mean); }
  [[nodiscard]] Interval interval() const;
  [[nodiscard]] bool is_family() const { return name == family + " family"; }

  std::string name;
  std::string family;
  std::string unit;
  int threads = 1;
  std::string isa;
  double log_mean = NAN;
  double log_error = NAN;  ///< the standard error of that
  int repeats = 1;
};

/// All lines once, each with one repeat.
using Pass = std::vector<Rate>;

/// The lines of several passes, and for each family of several variants their geometric mean.
std::vector<Rate> summarised(const std::vector<Pass>& passes);

/// What `bench --json` printed.
struct SavedRates {
  std::vector<Rate> lines;
  std::string build;  ///< and its processor
  std::string work;   ///< of a repair run, such as "10000 iterations under legal rules"
};

/// Both texts are empty if the output does not have them. Refuses any other text, at its line.
SavedRates read_rates(const Source& source);

struct RateRatio {
  Rate old_rate;
  Rate new_rate;
  Interval interval{NAN, NAN};  ///< 95%, for this line alone
  double p = NAN;               ///< corrected for all the lines

  [[nodiscard]] double ratio() const { return new_rate.rate() / old_rate.rate(); }
  /// "faster", "slower" or "not established".
  [[nodiscard]] std::string verdict() const;
};

/// For the lines that both have, by Welch's test.
std::vector<RateRatio> compare_saved(const std::vector<Rate>& old, const std::vector<Rate>& fresh);
/// For passes of the same lines that took turns. Each is set against its neighbour, which met much
/// the same noise.
std::vector<RateRatio> compare_in_turns(const std::vector<Pass>& old,
                                        const std::vector<Pass>& fresh);

}  // namespace e2lab
