#include "batch/cli/single_runs.hpp"

#include "batch/cli/console.hpp"
#include "batch/report/page.hpp"
#include "batch/row_text.hpp"
#include "batch/run/host.hpp"
#include "batch/run/solve.hpp"
#include "src/formats/resolve.hpp"
#include "src/formats/tables.hpp"
#include "src/util/text.hpp"

namespace e2lab {

OptionalStore::OptionalStore(const Arguments& arguments, const Plan& plan, const Machine& machine,
                             bool with_variants) {
  if (!arguments.has("--output")) return;
  Catalog catalog = plan.catalog();
  if (!with_variants) catalog.variants.clear();
  catalog.launches.push_back(launch_on(machine, arguments.command_line, ""));
  writer_.emplace(arguments.text("--output"), catalog, [&](const Record& record) {
    if (plan.axes().seeds.index_of(record.seed)) stored_.insert(record.describe());
    if (!record.variant.starts_with(attempt_prefix)) return;
    next_attempt_ =
        std::max(next_attempt_,
                 to_number<int>(record.variant.substr(attempt_prefix.size())).value_or(0) + 1);
  });
  writer_->publish_in_background();
}

void OptionalStore::add(const Record& record, const VariantEntry& variant) {
  if (!writer_) return;
  if (!stored_.insert(record.describe()).second)
    return warn(
        fmt::format("the file has a run of {} already, and keeps that one", record.describe()));
  writer_->extend_catalog({.variants = {variant}});
  writer_->add(record);
}

void OptionalStore::finish() {
  if (writer_) writer_->finish(false);
}

void print_record(const Record& record, const Puzzle& puzzle, bool json) {
  const int clues = clues_held(puzzle, puzzle.edges(record.board));
  if (json) {
    print_line(
        RowText().add_record(record).add("clues", clues).add_board(puzzle, record.board).line());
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
    const std::string link = link_if_any(puzzle, record.board);
    print_line(link.empty() ? piece_grid(puzzle.grid, record.board) : link);
  }
  flush_output();
}

}  // namespace e2lab
