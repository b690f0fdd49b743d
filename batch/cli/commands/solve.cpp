#include "batch/run/solve.hpp"

#include <algorithm>

#include "batch/cli/board_input.hpp"
#include "batch/cli/keep_flags.hpp"
#include "batch/cli/operator_help.hpp"
#include "batch/cli/print_run.hpp"
#include "batch/cli/search_command.hpp"
#include "batch/record/fields.hpp"
#include "batch/report/page.hpp"
#include "src/beam/planner.hpp"
#include "src/beam/schedule.hpp"
#include "src/formats/piece_grid.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

/// The part of `--start` that stays. Without that flag, its board is empty.
struct Kept {
  Grid grid;
  Board board;
  Board whole;
  std::optional<int> start_score;
};

/// A timed solve that says how each search did.
class ShownSolve : public SolveSource {
 public:
  using SolveSource::SolveSource;

  void finished(const Job& job, const Record& record, std::optional<std::uint64_t> row) override {
    SolveSource::finished(job, record, row);
    if (quiet) return;
    const bool is_beam = (*job.recipe)[Axis::start].info == beam_recipe()[Axis::start].info;
    tell(fmt::format("{:>9}  {} {}, best so far {}", duration(best->seconds),
                     is_beam ? fmt::format("width {:>5}: this beam",
                                           compact(static_cast<double>(median_width(record.tape))))
                             : "exact search:",
                     record.score, best->score));
  }

  bool survives_lack_of_memory() override {
    const bool survives = SolveSource::survives_lack_of_memory();
    if (survives && !std::exchange(told_of_memory_, true))
      warn("out of memory; going on with narrower beams");
    return survives;
  }

  bool quiet = false;

 private:
  bool told_of_memory_ = false;
};

class SolveCommand : public SearchCommand {
 public:
  explicit SolveCommand(Flags& flags) {
    const Flag seconds = flags.seconds(
        "--seconds", budget_.seconds, 1e-6, max_seconds,
        "Plan the beams to end within this time (default 10). Ctrl-C gives the best so far");
    flags
        .whole("--width", "W", width_, 1, max_beam_width,
               "One beam of this width, which a seed repeats exactly. Beyond --memory, it stores "
               "only a part")
        .excludes(seconds);
    target_flag(flags, budget_, "Stop once a beam reaches this score");
    selection_.declare(flags, SelectionFlags::Takes::one);
    flags.text("--start", "BOARD", start_,
               "Keep the pieces of this board, and solve its empty cells");
    keep_.declare(flags);
    settings_.declare(flags);
    output_flag(flags, output, "Store every search in this results file");
    declare_search(flags);
    flags.explain(parameter_help(*beam_recipe()[Axis::start].info));
  }

  int run() override {
    Machine machine = machine_flags.machine(width_ == 0);

    const ReadOptions options = reading.options();
    Study study;
    selection_.apply_to(study);
    if (study.rules != std::vector{Rules::legal})
      refuse("solve makes legal boards only; leave out --rules");
    const Source start = start_.empty() ? Source() : read_boards(start_);
    if (!start_.empty() && !selection_.names_a_puzzle())
      take_puzzle_from_start(study, start, options);
    // Read here, once, as a pipe cannot be read again.
    for (const Mention& name : std::exchange(study.puzzles, {}))
      study.made_puzzles = load_puzzles(name.text, options);
    const Kept kept = kept_board(study.made_puzzles, start, options);
    study.variants = {variant_beside(kept, study.made_puzzles.front(), machine.search_memory)};
    Plan plan(study, {}, options);
    require_reachable(budget_.target, plan.puzzles());

    const Destination file = destination(machine);
    for (std::uint64_t run = 0; run < plan.space().size(); ++run) {
      if (run > 0 && machine.stop->requested()) break;
      const Job job = plan.job(plan.space().point(run));
      ShownSolve solve(job, plan.catalog(), width_ > 0 ? Budget() : budget_, machine);
      solve.quiet = quiet || width_ > 0;
      try {
        run_pipeline(solve, machine, file);
      } catch (...) {
        print_best(solve, *job.puzzle, kept, machine);  // a board that was not stored is not lost
        throw;
      }
      print_best(solve, *job.puzzle, kept, machine);
    }
    return 0;
  }

 private:
  void print_best(const SolveSource& solve, const Puzzle& puzzle, const Kept& kept,
                  const Machine& machine) const {
    if (!solve.best) return;
    if (solve.was_stored) warn_of_stored(*solve.best, output);
    if (solve.proved() && !quiet)
      tell(kept.start_score ? "no board with the kept pieces is better" : "no board is better");
    Words repeat = replay_words(output, solve.best_row.value_or(0));
    add_memory_flag(repeat, machine);
    print_record(*solve.best, puzzle, json, solve.best_row ? shell_command(repeat) : "",
                 kept.whole);
    if (kept.start_score > solve.best->score)
      warn(fmt::format("the start board is still the better one, with {}", *kept.start_score));
  }

  [[nodiscard]] Kept kept_board(const std::vector<Puzzle>& puzzles, const Source& start,
                                const ReadOptions& options) const {
    if (start_.empty()) {
      keep_.require_none();
      return {};
    }
    if (puzzles.size() > 1)
      refuse("--start needs one puzzle, and --puzzle stands for {}", puzzles.size());
    const Puzzle& puzzle = puzzles.front();
    const Grid grid = puzzle.grid;
    const Board whole = read_start(start, puzzle, options).second;
    return {grid, keep_.kept(grid, whole, start.name), whole,
            is_legal(puzzle, whole) ? score(grid, puzzle.edges(whole)) : 0};
  }

  [[nodiscard]] Variant variant_beside(const Kept& kept, const Puzzle& puzzle,
                                       std::size_t memory) const {
    std::vector<Setting> settings = settings_.settings();
    if (width_ > 0) settings.emplace_back("width", std::to_string(width_));
    const Variant& guided = variant_named(builtin_variants(), "guided");
    const BeamOptions options = beam_options_of(with_settings(guided, settings).recipe);
    const BeamPlanner planner(puzzle, kept.board.empty() ? puzzle.pinned_board() : kept.board,
                              options);
    if (const int part = planner.within(memory, options).kept; width_ > 0 && part != options.kept)
      settings.emplace_back("kept", std::to_string(part));
    Variant variant = with_settings(guided, settings);
    if (!kept.board.empty()) variant.start_from(piece_grid(kept.grid, kept.board));
    variant.named_by_board = !kept.board.empty() && width_ > 0;
    return variant;
  }

  int width_ = 0;
  KeepFlags keep_;
  std::string start_;
  Budget budget_{.seconds = 10};
  SettingFlags settings_;
  SelectionFlags selection_;
};

const bool has_solve = add_command<SolveCommand>(
    {"solve", "The strongest legal board in the time given", "e2lab solve --seconds 60"});

}  // namespace
}  // namespace e2lab
