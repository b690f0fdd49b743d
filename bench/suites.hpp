#pragma once

#include <benchmark/benchmark.h>

#include <functional>
#include <string>

#include "kernels/dispatch.hpp"
#include "src/engine/engine.hpp"
#include "src/puzzle/builtin.hpp"

namespace e2lab::bench {

void add_kernel_benchmarks();
void add_method_benchmarks();
void add_batch_benchmarks();
void add_reading_benchmarks();
/// On these puzzle files, or on a generated puzzle.
void add_exact_benchmarks(const std::vector<std::string>& files);

/// Does some work, and returns how many units that was.
using Work = std::function<double()>;

/// Registers a benchmark whose counter is `unit` a second of wall time. `prepare` is not timed.
void add(const std::string& name, const std::string& unit, const std::function<Work()>& prepare);

/// The first of the study's ten instances.
const Puzzle& instance();

}  // namespace e2lab::bench
