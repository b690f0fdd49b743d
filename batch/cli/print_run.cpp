#include "batch/cli/print_run.hpp"

#include <fmt/format.h>

#include "batch/cli/console.hpp"
#include "batch/record/fields.hpp"
#include "batch/report/page.hpp"
#include "src/formats/official.hpp"

namespace e2lab {

void warn_of_stored(const Record& record, const std::string& path) {
  warn(fmt::format("{} has a run of {} already; this is that one", path, record.describe()));
}

void print_record(const Record& record, const Puzzle& puzzle, bool json, const std::string& repeat,
                  const Board& start) {
  const int clues = clues_held(puzzle, puzzle.edges(record.board));
  const bool is_start = !start.empty() && puzzle.edges(start) == puzzle.edges(record.board);
  if (json) {
    Fields fields;
    fields.add_run(record, puzzle).add("clues", clues);
    if (!repeat.empty()) fields.add("repeat", repeat);
    if (!start.empty()) fields.add("same_as_start", is_start);
    print_line(fields.json());
  } else {
    if (is_start) print_line("nothing new: the search gave back its start board");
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
