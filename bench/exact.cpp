// Counting a puzzle's solutions: the exact search, with its planning, against a plain one.

#include <fmt/format.h>

#include "bench/plain_search.hpp"
#include "bench/suites.hpp"
#include "src/exact/search.hpp"
#include "src/formats/resolve.hpp"
#include "src/puzzle/generate.hpp"
#include "src/util/parallel.hpp"

namespace e2lab::bench {
namespace {

void add_counts(const Puzzle& puzzle) {
  add(fmt::format("count/{}/plain", puzzle.name), "solutions", [=]() -> Work {
    return [=] { return static_cast<double>(PlainSearch(puzzle).count().solutions); };
  });
  for (const kernels::Kernels* table : kernels::available_kernels()) {
    add(fmt::format("count/{}/{}", puzzle.name, table->name), "solutions", [=]() -> Work {
      return [=] {
        ExactSearch search({puzzle, puzzle.pinned_board(), Goal::count}, {table});
        with_threads(1, [&](int /*threads*/) { search.run({}); });
        return static_cast<double>(search.ledger().total().solutions);
      };
    });
  }
}

}  // namespace

void add_exact_benchmarks(const std::vector<std::string>& files) {
  if (files.empty()) add_counts(generate_puzzle({6, 6}, 8, 0, 1).puzzle);
  for (const std::string& file : files) add_counts(load_puzzles(file, {}).front());
}

}  // namespace e2lab::bench
