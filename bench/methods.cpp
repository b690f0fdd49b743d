// Whole methods on one thread. An iteration is other work in each family: compare within one only.
#include <fmt/format.h>

#include <memory>

#include "batch/plan/study.hpp"
#include "bench/suites.hpp"
#include "src/cas/frame.hpp"
#include "src/util/parallel.hpp"

namespace e2lab::bench {
namespace {

using kernels::Kernels;

constexpr std::uint64_t iterations = 100'000;

/// Each run has a new seed, and counts as `units`. With `grouped`, as many go together as in a
/// grid.
void add_runs(const std::string& name, const std::string& unit, double units, const Recipe& recipe,
              Rules rules, const Kernels& table, bool grouped = false) {
  add(fmt::format("{}/{}", name, table.name), unit, [=, &table]() -> Work {
    return [=, &table, seed = std::uint64_t{0}]() mutable {
      const Engine engine({&table});
      const RunSpec spec{&instance(), rules, {iterations}};
      std::vector specs(grouped ? engine.group_size(recipe, spec) : 1, spec);
      for (RunSpec& each : specs) each.seed = ++seed;
      with_threads(1, [&](int /*threads*/) {
        engine.run_group(recipe, specs,
                         {[](std::size_t, RunResult result) { benchmark::DoNotOptimize(result); }});
      });
      return units * static_cast<double>(specs.size());
    };
  });
}

/// The study's variants, and formulas to set beside `random-destroy`.
std::vector<Variant> repair_variants() {
  std::vector<Variant> variants = read_study(study_source("repair-study")).variants;
  for (const auto& [name, keep] : {std::pair("formula-descent", "gain >= 0"),
                                   {"formula-annealing", "exp(gain / (0.8 - 0.6 * progress))"}}) {
    variants.push_back(variant_named(variants, "random-destroy")
                           .child(name, {{"destroy", "weighted(12, 1 + 0.1 * conflicts)"},
                                         {"accept", "formula"},
                                         {"keep", keep}}));
    variants.back().family = "destroy";
  }
  return variants;
}

void add_repair_benchmarks() {
  for (Variant variant : repair_variants()) {
    // The search before the loop has a benchmark of its own.
    if (variant.recipe.start_alone().uses_budget()) variant.recipe.set("nodes", "10000");
    for (const Rules rules : {Rules::study, Rules::legal}) {
      for (const Kernels* table : kernels::available_kernels()) {
        for (const bool grouped : {false, true}) {
          add_runs(fmt::format("repair/{}/{}/{}/{}", variant.family, variant.name, name_of(rules),
                               grouped ? "group" : "single"),
                   "iterations", iterations, variant.recipe, rules, *table, grouped);
        }
      }
    }
  }
}

}  // namespace

void add_method_benchmarks() {
  add_repair_benchmarks();
  add("frame_search", "frames", []() -> Work {
    return [search = std::make_shared<FrameSearch>(official_puzzle(), Random(1))] {
      search->next();
      return 1;
    };
  });
  const auto free_cells = static_cast<double>(instance().pieces.size() - instance().pins.size());
  for (const Kernels* table : kernels::available_kernels()) {
    add_runs("break_one", "nodes", 2e7, Recipe("start=dfs(2e7); destroy=none"), Rules::study,
             *table);
    for (const int width : {1024, 10'240, 102'400}) {
      const auto beam = [&](const char* start, const char* more = "") {
        return Recipe(fmt::format("start={}({}{}); destroy=none", start, width, more));
      };
      add_runs(fmt::format("ring_beam/{}", width), "frames", 1, beam("cas"), Rules::legal, *table);
      add_runs(fmt::format("guided_beam/{}", width), "states", width * free_cells,
               beam("guided", ", polish=0"), Rules::legal, *table);
    }
  }
}

}  // namespace e2lab::bench
