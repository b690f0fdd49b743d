#pragma once

#include "src/engine/engine.hpp"

namespace e2lab {

/// One kind of work whose rate `e2lab bench` gives.
struct Workload {
  std::string name;
  std::string family;
  std::string unit;
  Recipe recipe;
  /// The units in one run; 0 for the repair loop, whose runs count their iterations.
  double units = 0;
};

/// The repair variants of the published study and the two that score best; then CAS, the guided
/// beam and the depth-first search.
std::vector<Workload> workloads(const Puzzle& puzzle);

/// The units a second of wall time, with each of the machine's threads on runs of its own, for
/// about that long. Repair runs go in groups, as in a grid, and have up to the default budget each.
double measure_rate(const Workload& workload, RunSpec spec, const Machine& machine, double seconds);

}  // namespace e2lab
