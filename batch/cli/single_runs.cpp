#include "batch/cli/single_runs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "batch/cli/console.hpp"
#include "batch/cli/outputs.hpp"
#include "batch/host/host.hpp"
#include "batch/record/fields.hpp"
#include "batch/report/page.hpp"
#include "src/formats/resolve.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {

OptionalStore::OptionalStore(const std::string& path, const Plan& plan, Catalog catalog,
                             const Machine& machine, const std::string& command_line)
    : path_(path) {
  if (path.empty()) return;
  claim_results(path);
  catalog.launches.push_back(launch_on(machine, command_line, ""));
  const auto note = [&](const Record& record) {
    ++rows_;
    if (plan.space().index_of(record)) planned_runs_.emplace(record.describe(), record);
    if (!is_attempt(record.variant)) return;
    attempts_.insert(keys_.of(record));
    const std::string rest = record.variant.substr(attempt_prefix.size());
    next_attempt_ =
        std::max(next_attempt_, to_number<int>(rest.substr(0, rest.find('/'))).value_or(0) + 1);
  };
  writer_.emplace(path, catalog, note,
                  StoreOptions{warn, machine.stop != nullptr ? machine.stop : machine.hurry});
}

const Record* OptionalStore::stored(const Job& job) const {
  const auto found = planned_runs_.find(job.record.describe());
  if (found == planned_runs_.end()) return nullptr;
  warn(fmt::format("{} has a run of {} already; this is that one", path_, found->first));
  return &found->second;
}

void OptionalStore::while_open(const std::function<void()>& work) {
  if (!writer_) return work();
  writer_->publishing([&] {
    work();
    if (failure_) std::rethrow_exception(failure_);
  });
}

std::optional<std::uint64_t> OptionalStore::add(const Record& record, const VariantEntry& variant) {
  if (!writer_ || (is_attempt(record.variant) && !attempts_.insert(keys_.of(record)).second))
    return std::nullopt;
  try {
    writer_->extend_catalog({.variants = {variant}});
    writer_->add(record);
    return rows_++;
  } catch (const std::runtime_error&) {
    if (!failure_) warn(fmt::format("the run of {} could not be stored", record.describe()));
    failure_ = std::current_exception();
    return std::nullopt;
  }
}

void print_record(const Record& record, const Puzzle& puzzle, bool json,
                  const std::string& repeat) {
  const int clues = clues_held(puzzle, puzzle.edges(record.board));
  if (json) {
    Fields fields;
    fields.add_record(record)
        .add("clues", clues)
        .add_board(puzzle, record.board)
        .add_revision(record);
    if (!repeat.empty()) fields.add("repeat", repeat);
    print_line(fields.json());
  } else {
    const bool official = is_official(puzzle);
    print_line(fmt::format("score {} of {}, {}{}", record.score, puzzle.grid.max_score(),
                           record.rim_faults == 0
                               ? "legal"
                               : fmt::format("illegal ({} rim faults)", record.rim_faults),
                           official ? fmt::format(", {} of 5 official clues", clues) : ""));
    print_line(
        fmt::format("{}; {} on {}", record.describe(), duration(record.seconds), record.isa));
    if (record.iterations > 0) {
      print_line(fmt::format(
          "start {}, lift {}, last best at {} of {} iterations, accept rate {:.2f}, mean destroy "
          "{:.1f}, {} restarts, {} iterations/s",
          record.start_score, record.lift, record.last_best_iter, record.iterations,
          record.accept_rate, record.mean_destroy, record.restarts, compact(record.iters_per_sec)));
    }
    if (!repeat.empty()) print_line("to repeat it: " + repeat);
    print_line(link_or_grid(puzzle, record.board));
  }
  flush_output();
}

}  // namespace e2lab
