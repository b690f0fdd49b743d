#pragma once

#include "src/engine/engine.hpp"

namespace e2lab {

inline constexpr std::string_view bench_puzzle = "corners-00";

/// One kind of work whose rate `e2lab bench` gives.
struct Workload {
  std::string name;
  std::string family;
  std::string unit;
  Recipe recipe;
  /// For a search without a repair loop: its start operator, in words that every release reads,
  /// and the units in one run. The loop's runs count their iterations.
  std::string start;
  double units = 0;
  int runs = 0;  ///< that take about a thirtieth of a second
};

/// The repair variants of the published study and those that score best; then CAS, the guided beam
/// and the depth-first search.
std::vector<Workload> workloads(const Puzzle& puzzle);

/// The units a second of wall time, with each of the machine's threads on runs of its own, for
/// about that long. Repair runs go in groups, as in a grid. Their first iterations are the slowest,
/// so each has the budget of `spec` however short the time.
double measure_rate(const Workload& workload, RunSpec spec, const Machine& machine, double seconds);

}  // namespace e2lab
