#include "bench/suites.hpp"

namespace e2lab::bench {

void add(const std::string& name, const std::string& unit, const std::function<Work()>& prepare) {
  const auto measure = [=](benchmark::State& state) {
    const Work work = prepare();
    double units = 0;
    while (state.KeepRunning()) units += work();
    state.counters[unit + "_per_second"] = benchmark::Counter(units, benchmark::Counter::kIsRate);
  };
  benchmark::RegisterBenchmark(name.c_str(), measure)->UseRealTime()->Unit(benchmark::kMicrosecond);
}

const Puzzle& instance() {
  static const Puzzle puzzle = builtin_puzzles("corners").front();
  return puzzle;
}

}  // namespace e2lab::bench

int main(int count, char** words) {
  benchmark::Initialize(&count, words);
  const std::vector<std::string> puzzle_files(words + 1, words + count);
  for (const std::string& word : puzzle_files) {
    if (word.starts_with('-') && benchmark::ReportUnrecognizedArguments(count, words)) return 2;
  }
  benchmark::AddCustomContext("e2lab", E2LAB_VERSION);
  e2lab::bench::add_kernel_benchmarks();
  e2lab::bench::add_method_benchmarks();
  e2lab::bench::add_batch_benchmarks();
  e2lab::bench::add_reading_benchmarks();
  e2lab::bench::add_exact_benchmarks(puzzle_files);
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
