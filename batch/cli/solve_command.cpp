#include <algorithm>
#include <optional>

#include "batch/cli/console.hpp"
#include "batch/cli/shared_flags.hpp"
#include "batch/cli/single_runs.hpp"
#include "batch/report/page.hpp"
#include "batch/run/flow.hpp"
#include "batch/run/solve.hpp"
#include "src/beam/order.hpp"
#include "src/formats/resolve.hpp"
#include "src/formats/tables.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

constexpr double default_solve_seconds = 10;

/// The part of `--start` that stays.
struct Kept {
  Grid grid;
  Board board;
  int start_score;
};

bool keeps_part(const Arguments& arguments) {
  return arguments.has("--keep-rows") || arguments.has("--keep-last-rows") ||
         arguments.has("--keep-rings");
}

std::optional<Kept> kept_board(const Arguments& arguments, const Study& study,
                               const ReadOptions& options) {
  if (!arguments.has("--start")) {
    if (keeps_part(arguments))
      refuse("--keep-rows, --keep-last-rows and --keep-rings need --start");
    return std::nullopt;
  }
  const std::vector<Puzzle> puzzles = load_puzzles(study.puzzles.front().text, options);
  if (puzzles.size() > 1)
    refuse("--start needs one puzzle, and '{}' stands for {}", study.puzzles.front().text,
           puzzles.size());
  const Puzzle& puzzle = puzzles.front();
  const Grid grid = puzzle.grid;
  ReadOptions sized = options;
  sized.expected = grid;
  Board board =
      start_board(read_document(read_argument(arguments.text("--start")), sized), puzzle, sized);
  const int start_score = is_legal(puzzle, board) ? score(grid, puzzle.edges(board)) : 0;
  if (keeps_part(arguments)) {
    const int first_row = arguments.small("--keep-rows", 0, grid.height);
    const int end_row = grid.height - arguments.small("--keep-last-rows", 0, grid.height);
    const int rings = arguments.small("--keep-rings", 0, grid.rings());
    for (int cell = first_row * grid.width; cell < end_row * grid.width; ++cell) {
      if (grid.ring_of(cell) >= rings) board[cell] = no_piece;
    }
  }
  if (std::ranges::count(board, no_piece) == 0) {
    refuse(
        "the start board is full; say what stays with --keep-rows, --keep-last-rows or "
        "--keep-rings");
  }
  return Kept{grid, std::move(board), start_score};
}

Variant solve_variant(const Arguments& arguments, const std::optional<Kept>& kept) {
  arguments.exclude("--seconds", "--width");
  if (arguments.text("--rules", "legal") != "legal")
    refuse("solve makes legal boards only; leave out --rules");
  std::vector<Setting> settings = settings_of(arguments);
  if (arguments.has("--width"))
    settings.emplace_back("width", std::to_string(arguments.whole("--width", 1, max_beam_width)));
  Variant guided = variant_named(builtin_variants(), "guided");
  if (kept) guided.recipe.set("turn", std::to_string(turn_beside(kept->grid, kept->board)));
  Variant variant = with_settings(guided, settings);
  if (!variant.recipe[Axis::start].is("guided") || variant.recipe.loops())
    refuse("solve runs the guided beam alone; `run` takes any other variant");
  if (kept) variant.start_from(piece_grid(kept->grid, kept->board));
  return variant;
}

int solve(const Arguments& arguments) {
  Machine machine = machine_of(arguments);
  const ReadOptions options = read_options_of(arguments);
  const Budget budget = overlay(budget_of(arguments), {.seconds = default_solve_seconds});
  const bool by_width = arguments.has("--width");
  Study study;
  apply_axes(arguments, study);
  const std::optional<Kept> kept = kept_board(arguments, study, options);
  study.variants = {solve_variant(arguments, kept)};
  Plan plan(study, {}, options);
  const VariantEntry planned = plan.catalog().variants.front();

  const std::atomic<bool>& hurry = *(machine.hurry = &catch_stop_signals());
  OptionalStore store(arguments, plan, machine, by_width);
  Solver solver{plan.variants().front(), budget.seconds, budget.target, store.next_attempt()};
  for (std::uint64_t index = 0; index < plan.axes().size() && !hurry; ++index) {
    const Job job = plan.job(plan.axes().point(index));
    const Clock clock;
    int best_so_far = 0;
    solver.attempted = [&](const Variant& attempt, const Record& record, bool hurried) {
      best_so_far = std::max(best_so_far, record.score);
      if (!arguments.has("--quiet"))
        tell(fmt::format("{:>9}  this beam {}, best so far {}", duration(clock.seconds()),
                         record.score, best_so_far));
      VariantEntry entry = attempt.entry();
      entry.board = planned.board;
      if (!hurried) store.add(record, entry);
      if (arguments.has("--output"))
        solver.first_attempt =
            std::max(solver.first_attempt, attempt.recipe[Axis::start].whole("attempt") + 1);
    };
    Record best;
    with_threads(machine.threads, [&] {
      best = by_width ? run_job(job, machine).record : solver.best_of(job, machine);
    });
    if (by_width && !hurry) store.add(best, planned);
    best.seconds = clock.seconds();
    print_record(best, *job.puzzle, arguments.has("--json"));
    if (kept && kept->start_score > best.score)
      warn(fmt::format("the start board is still the better one, with {}", kept->start_score));
  }
  store.finish();
  return 0;
}

}  // namespace

Command solve_command() {
  return {
      "solve", "The strongest legal board in the time given", "e2lab solve --seconds 60",
      joined(
          {{{"--seconds", "S",
             "Plan the beams to end within this time (default 10). Ctrl-C gives the best so far"},
            {"--width", "W", "One beam of this width, which a seed repeats exactly"},
            {"--target", "SCORE", "Stop once a beam reaches this score"},
            puzzle_flag(),
            {"--seed", "N", "Default 1"},
            {"--rules", "legal", "Always legal"},
            {"--start", "BOARD", "Keep the pieces of this board, and solve its empty cells"},
            {"--keep-rows", "N", "Of --start, keep only the top N rows"},
            {"--keep-last-rows", "N", "Of --start, keep only the bottom N rows"},
            {"--keep-rings", "N", "Of --start, keep only the outer N rings"},
            set_flag(),
            output_flag("Store every beam in this results file"),
            json_flag(),
            quiet_flag()},
           machine_flags(),
           reading_flags()}),
      solve};
}

}  // namespace e2lab
