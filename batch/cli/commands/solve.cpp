#include "src/engine/solve.hpp"

#include <algorithm>

#include "batch/cli/board_input.hpp"
#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/operator_help.hpp"
#include "batch/cli/shared_flags.hpp"
#include "batch/cli/single_runs.hpp"
#include "batch/report/page.hpp"
#include "src/beam/schedule.hpp"
#include "src/formats/piece_grid.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"
#include "src/util/parallel.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

/// The part of `--start` that stays. Without that flag, its board is empty.
struct Kept {
  Grid grid;
  Board board;
  int start_score = 0;
};

class SolveCommand : public Command {
 public:
  explicit SolveCommand(Flags& flags) {
    const Flag seconds = flags.real(
        "--seconds", "S", budget_.seconds, 1e-6, max_seconds,
        "Plan the beams to end within this time (default 10). Ctrl-C gives the best so far");
    flags
        .whole("--width", "W", width_, 1, max_beam_width,
               "One beam of this width, which a seed repeats exactly. Beyond --memory, it stores "
               "only a part")
        .excludes(seconds);
    target_flag(flags, budget_.target, "Stop once a beam reaches this score");
    selection_.declare(flags, SelectionFlags::Takes::one);
    flags.text("--start", "BOARD", start_,
               "Keep the pieces of this board, and solve its empty cells");
    flags.whole("--keep-rows", "N", keep_rows_, 0, max_side,
                "Of --start, keep only the top N rows");
    flags.whole("--keep-last-rows", "N", keep_last_rows_, 0, max_side,
                "Of --start, keep only the bottom N rows");
    flags.whole("--keep-rings", "N", keep_rings_, 0, max_side / 2,
                "Of --start, keep only the outer N rings");
    settings_.declare(flags);
    output_flag(flags, output_, "Store every search in this results file");
    json_flag(flags, json_);
    quiet_flag(flags, quiet_);
    machine_.declare(flags);
    reading_.declare(flags);
    flags.explain(parameter_help(*solve_recipe()[Axis::start].info));
  }

  int run() override {
    Machine machine = machine_.machine(width_ == 0);
    memory_ = machine.beam_memory;
    const ReadOptions options = reading_.options();
    Study study;
    selection_.apply_to(study);
    if (study.rules != std::vector{Rules::legal})
      refuse("solve makes legal boards only; leave out --rules");
    const Source start = start_.empty() ? Source() : read_argument(start_);
    if (!start_.empty() && !selection_.names_a_puzzle())
      take_puzzle_from_start(study, start, options);
    // Read here, once, as a pipe cannot be read again.
    for (const Mention& name : std::exchange(study.puzzles, {}))
      study.made_puzzles = load_puzzles(name.text, options);
    const Kept kept = kept_board(study.made_puzzles, start, options);
    study.variants = {variant_beside(kept, study.made_puzzles.front(), machine.beam_memory)};
    Plan plan(study, {}, options);
    require_reachable(budget_.target, plan.puzzles());

    machine.hurry = &catch_stop_signals();
    Catalog catalog = plan.catalog();
    if (width_ == 0) catalog.variants.clear();
    OptionalStore store(output_, plan, catalog, machine, command_line);
    next_attempt_ = store.next_attempt();
    store.while_open([&] {
      with_threads(machine.threads, [&](int /*threads*/) {
        for (std::uint64_t index = 0;
             index < plan.space().size() && (index == 0 || !machine.hurried()); ++index) {
          const Job job = plan.job(plan.space().point(index));
          const Record* stored = width_ > 0 ? store.stored(job) : nullptr;
          std::string repeat;
          const Record best =
              stored != nullptr ? *stored : best_of(plan, job, machine, store, repeat);
          print_record(best, *job.puzzle, json_, repeat);
          if (kept.start_score > best.score)
            warn(fmt::format("the start board is still the better one, with {}", kept.start_score));
        }
      });
    });
    return 0;
  }

 private:
  [[nodiscard]] Kept kept_board(const std::vector<Puzzle>& puzzles, const Source& start,
                                const ReadOptions& options) const {
    const bool keeps_part = std::max({keep_rows_, keep_last_rows_, keep_rings_}) >= 0;
    if (start_.empty()) {
      if (keeps_part) refuse("--keep-rows, --keep-last-rows and --keep-rings need --start");
      return {};
    }
    if (puzzles.size() > 1)
      refuse("--start needs one puzzle, and --puzzle stands for {}", puzzles.size());
    const Puzzle& puzzle = puzzles.front();
    const Grid grid = puzzle.grid;
    if (std::max(keep_rows_, keep_last_rows_) > grid.height || keep_rings_ > grid.rings())
      refuse("a --keep flag asks for more than the board's {} rows or {} rings", grid.height,
             grid.rings());
    Board board = read_start(start, puzzle, options).second;
    const int start_score = is_legal(puzzle, board) ? score(grid, puzzle.edges(board)) : 0;
    for (int cell = 0; keeps_part && cell < grid.cells(); ++cell) {
      const int row = cell / grid.width;
      if (row >= keep_rows_ && row < grid.height - keep_last_rows_ &&
          grid.ring_of(cell) >= keep_rings_)
        board[cell] = no_piece;
    }
    if (std::ranges::count(board, no_piece) == 0)
      refuse(
          "the start board is full; say what stays with --keep-rows, --keep-last-rows or "
          "--keep-rings");
    return {grid, std::move(board), start_score};
  }

  [[nodiscard]] Variant variant_beside(const Kept& kept, const Puzzle& puzzle,
                                       std::size_t memory) const {
    std::vector<Setting> settings = settings_.settings();
    if (width_ > 0) settings.emplace_back("width", std::to_string(width_));
    Variant guided = variant_named(builtin_variants(), "guided");
    guided.recipe = solve_recipe();
    Variant variant = with_settings(guided, settings);
    require_solve_recipe(variant.recipe);
    if (width_ > 0 &&
        keep_within(variant.recipe, puzzle, kept.board.empty() ? puzzle.pinned_board() : kept.board,
                    memory)) {
      settings.emplace_back("kept", std::to_string(variant.recipe[Axis::start].whole("kept")));
      variant = with_settings(guided, settings);
    }
    if (!kept.board.empty()) variant.start_from(piece_grid(kept.grid, kept.board));
    return variant;
  }

  /// Sets `repeat` to the command that gives its board again, if it is stored.
  Record best_of(const Plan& plan, const Job& job, const Machine& machine, OptionalStore& store,
                 std::string& repeat) {
    const Clock clock;
    const VariantEntry planned = plan.catalog().variants.front();
    const auto record_of = [&](const Attempt& attempt) {
      Record record = job.finished(attempt.result, machine);
      record.variant = entry_of(attempt, planned).name;
      record.revision = attempt.recipe.revision();
      return record;
    };
    SolveRequest request{*job.recipe, job.spec(), next_attempt_};
    if (width_ == 0) request.spec.budget = budget_;
    int best_so_far = -1;
    request.attempted = [&](const Attempt& attempt) {
      const auto row = store.add(record_of(attempt), entry_of(attempt, planned));
      if (attempt.result.score > best_so_far) repeat = row ? replay_command_for(*row) : "";
      if (!output_.empty()) next_attempt_ = std::max(next_attempt_, attempt.number + 1);
      best_so_far = std::max(best_so_far, attempt.result.score);
      if (!quiet_ && width_ == 0)
        tell(fmt::format(
            "{:>9}  {} {}, best so far {}", duration(clock.seconds()),
            attempt.result.opening.bound
                ? "exact search:"
                : fmt::format("width {:>5}: this beam",
                              compact(static_cast<double>(median_width(attempt.result.tape)))),
            attempt.result.score, best_so_far));
    };
    request.short_of_memory = [told = false]() mutable {
      if (!std::exchange(told, true)) warn("out of memory; going on with narrower beams");
    };
    const Attempt found = solve(Engine(machine), request);
    if (found.proved && !quiet_)
      tell(start_.empty() ? "no board is better" : "no board with the kept pieces is better");
    Record best = record_of(found);
    best.seconds = clock.seconds();
    return best;
  }

  [[nodiscard]] std::string replay_command_for(std::uint64_t row) const {
    Words words = {"replay", output_, "--rows", std::to_string(row), "--boards"};
    if (memory_ > default_beam_memory)
      words.insert(words.end(), {"--memory", std::to_string(memory_ >> 20U)});
    return shell_command(words);
  }

  std::size_t memory_ = 0;
  bool json_ = false;
  bool quiet_ = false;
  int width_ = 0;
  int keep_rows_ = -1;
  int keep_last_rows_ = -1;
  int keep_rings_ = -1;
  int next_attempt_ = 0;
  std::string start_;
  std::string output_;
  Budget budget_{.seconds = 10};
  SettingFlags settings_;
  SelectionFlags selection_;
  MachineFlags machine_;
  ReadingFlags reading_;
};

}  // namespace

CommandInfo solve_command() {
  return {"solve", "The strongest legal board in the time given", "e2lab solve --seconds 60",
          declare<SolveCommand>};
}

}  // namespace e2lab
