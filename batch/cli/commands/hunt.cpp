#include <algorithm>
#include <cmath>
#include <set>

#include "batch/cli/board_input.hpp"
#include "batch/cli/keep_flags.hpp"
#include "batch/cli/operator_help.hpp"
#include "batch/cli/shown_hunt.hpp"
#include "batch/host/host.hpp"
#include "batch/record/fields.hpp"
#include "batch/report/page.hpp"
#include "src/beam/planner.hpp"
#include "src/engine/hunt_rounds.hpp"
#include "src/engine/solve.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

class HuntCommand : public SearchCommand {
 public:
  explicit HuntCommand(Flags& flags) {
    output_flag(flags, output, "The results file; the same command resumes it");
    puzzle_flag(flags, puzzle_,
                "A built-in puzzle or a file (default: that of --start, or else official)");
    flags.text("--start", "FILE", start_,
               "Begin the rounds from each board of this file of boards or results, in turn");
    keep_.declare(flags);
    flags.seconds("--seconds", seconds_, 1e-6, max_seconds, "Stop after this time");
    flags.whole("--rounds", "N", hunt_.rounds, 1, max_runs,
                "Stop once the file, with its other shards, holds N rounds with these settings");
    target_flag(flags, goal_, "Stop at this score, and choose the width that finds it soonest");
    flags.whole("--width", "W", width_, 1, max_beam_width, "The width of every round");
    flags.whole("--seed", "N", hunt_.seed, 0, max_hunt_seed,
                "Default 1. Hunts with different seeds share no round");
    shard_flag(flags, hunt_.shard);
    flags.seconds("--save-every", hunt_.save_seconds, 0, max_seconds,
                  "The seconds between saves of a long round's progress (default 60)");
    settings_.declare(flags);
    flags.toggle(
        "--dry-run", dry_run_,
        "Only say what a round would be; with --seconds, how many fit and the best to expect");
    declare_search(flags);
    flags.explain(parameter_help(*beam_recipe()[Axis::start].info));
  }

  int run() override {
    const Stopwatch stopwatch;
    Machine machine = machine_flags.machine();
    if (machine.shared_memory == SIZE_MAX)
      machine.shared_memory =
          std::max(machine.search_memory, machine.threads * hunt_memory_a_thread);
    const Recipe recipe = given_recipe();
    read_puzzle_and_starts();
    hunt_.target = goal_.target_on(hunt_.puzzle.grid);
    require_reachable(hunt_.target, {&hunt_.puzzle, 1});
    const RoundPlan plan =
        plan_rounds(recipe, hunt_.puzzle, given_parts(), {hunt_.target, seconds_}, machine);
    hunt_.variant = variant_of(plan.beam);
    require_room(plan.bytes, machine);
    if (dry_run_) return describe(plan, machine);
    if (output.empty()) refuse("say where the rounds go, with -o FILE.h5");

    // The store hears only of a signal: at the target or the time's end, the file must be finished.
    const Destination file = destination(machine);
    Stop stop(machine.stop, seconds_ > 0 ? seconds_ - stopwatch.seconds() : INFINITY);
    machine.stop = &stop;
    ShownHunt log(hunt_, file, stop, machine, *this, puzzle_);
    run_pipeline(log, machine, file);
    log.conclude();
    return file.options.stop->requested() ? stopped_status() : 0;
  }

 private:
  void read_puzzle_and_starts() {
    const ReadOptions options = reading.options();
    if (start_.empty()) keep_.require_none();
    if (start_.empty() && puzzle_.empty()) puzzle_ = "official";
    std::optional<Puzzle> named;
    if (!puzzle_.empty()) {
      const std::vector<Puzzle> puzzles = load_puzzles(puzzle_, options);
      if (puzzles.size() > 1)
        refuse("a hunt needs one puzzle, and '{}' stands for {}", puzzle_, puzzles.size());
      named = hunt_.puzzle = puzzles.front();
      at_place(puzzle_, [&] { named->require_legal_rim(); });
    }
    if (!start_.empty()) take_starts(read_legal_starts(read_boards(start_), named, options));
    require_storable_name("puzzle", hunt_.puzzle.name);
  }

  void take_starts(const std::vector<StartBoard>& boards) {
    const Puzzle& puzzle = hunt_.puzzle = boards.front().puzzle;
    for (const StartBoard& board : boards) {
      if (board.puzzle.fingerprint() != puzzle.fingerprint())
        refuse("{} and {} are boards of different puzzles; name one with --puzzle",
               boards.front().source, board.source);
      Record& start = hunt_.starts.emplace_back();
      start.come_from(board);
      hunt_.whole_starts.push_back(puzzle.edges(board.board));
      start.given = keep_.kept(puzzle.grid, board.board, board.source);
      for (const auto& [cell, code] : puzzle.pins) start.given[cell] = code;
    }
  }

  /// What the rounds begin with.
  [[nodiscard]] std::vector<Board> given_parts() const {
    std::vector<Board> parts;
    for (const Record& start : hunt_.starts) parts.push_back(start.given);
    if (parts.empty()) parts.push_back(hunt_.puzzle.pinned_board());
    return parts;
  }

  [[nodiscard]] Recipe given_recipe() const {
    Recipe recipe = beam_recipe();
    for (const auto& [key, value] : settings_.settings()) recipe.set(key, value);
    if (width_ > 0) recipe.set("width", std::to_string(width_));
    return recipe;
  }

  /// Its name says all that sets it apart, so that unlike rounds are never pooled.
  [[nodiscard]] Variant variant_of(const BeamOptions& beam) const {
    std::vector<Setting> settings = beam_settings(beam_recipe(beam));
    Variant variant = variant_named(builtin_variants(), "guided").child("hunt", settings);
    // A hunt's own shake is not the beam's default, so it is always named. Prices are long.
    std::erase_if(settings, [](const Setting& each) {
      return each.first == "shake" || each.first == "prices";
    });
    if (beam.shake > 0) settings.emplace_back("shake", fmt::to_string(beam.shake));
    if (beam.prices != built_in_prices)
      settings.emplace_back(
          "prices", beam.prices == no_prices ? beam.prices : short_hash(hash_of(beam.prices)));
    std::ranges::copy(keep_.settings(), std::back_inserter(settings));
    std::string origins;
    for (const Record& start : hunt_.starts) origins += start.origin;
    if (!origins.empty()) settings.emplace_back("starts", short_hash(hash_of(origins)));
    variant.name_after(settings);
    variant.about = "the rounds of a hunt";
    variant.kind = row_kind::round.name;
    require_storable_name("variant", variant.name);
    return variant;
  }

  /// A host with less memory must not run another search under the same command.
  void require_room(std::size_t bytes, const Machine& machine) const {
    Machine{.search_memory = machine.search_memory}.require_memory(
        bytes, "a round of " + hunt_.variant.name);
    if (bytes <= machine.host_memory) return;
    const std::string cause = fmt::format(
        "a round of {} needs {} MB, and this host or job leaves {}. Give it more, or hunt with a "
        "smaller --memory, which makes other rounds",
        hunt_.variant.name, chunks_of(bytes, 1U << 20U), machine.host_memory >> 20U);
    // A dry run may be for another host.
    dry_run_ ? warn(cause) : refuse("{}", cause);
  }

  [[nodiscard]] int describe(const RoundPlan& plan, const Machine& machine) const {
    const auto& [beam, seconds, bytes, start, trials] = plan;
    const std::size_t megabytes = chunks_of(bytes, 1U << 20U);
    const std::size_t at_once =
        std::clamp<std::size_t>(machine.shared_memory / bytes, 1, machine.threads);
    const std::size_t job = job_megabytes(at_once * bytes, machine.threads);
    Fields fields;
    fields.add("variant", hunt_.variant.name)
        .add("width", beam.width)
        .add("core_seconds", seconds)
        .add("memory_mb", megabytes)
        .add("job_memory_mb", job);
    std::string text = fmt::format(
        "rounds of {}, each of roughly {} on one core and {} MB of memory\nthey begin {}\n"
        "{} at once on {}; give its job {} MB",
        hunt_.variant.name, duration(seconds), megabytes,
        describe_turn(hunt_.puzzle.grid, start, beam.order()), counted(at_once, "round"),
        counted(machine.threads, "thread"), job);
    if (seconds_ > 0) {
      const double turns = seconds_ * machine.threads / (seconds * static_cast<double>(at_once));
      text += '\n' + forecast(plan, turns, at_once, machine, fields);
    }
    print_line(json ? fields.json() : text);
    return 0;
  }

  /// What comes of that many turns of `at_once` rounds each. Adds the figures to `fields`.
  std::string forecast(const RoundPlan& plan, double turns, std::size_t at_once,
                       const Machine& machine, Fields& fields) const {
    const auto rounds_at = [&](double speed) {
      const auto planned =
          static_cast<double>(hunt_.rounds > 0 ? hunt_.own_rounds() : seeds_a_hunt);
      return std::min(std::floor(speed * turns) * static_cast<double>(at_once), planned);
    };
    const auto rounds = static_cast<std::size_t>(rounds_at(1));
    fields.add("rounds", rounds);
    if (hunt_.rounds > 0 && hunt_.own_rounds() == 0) return "none of the rounds is this shard's";
    if (rounds == 0) return fmt::format("no round ends within {}", duration(seconds_));
    const std::string fit =
        fmt::format("about {} in {}", counted(rounds, "round"), duration(seconds_));
    if (!hunt_.starts.empty()) return fit + "; the score of a staged hunt is not forecast";
    const BeamOptions& beam = plan.beam;
    const auto [model, repeat] =
        plan.trials ? *plan.trials : try_rounds(beam, hunt_.puzzle, given_parts(), machine);
    if (repeat) return fit + "; trial rounds repeat each other, so there is no forecast";
    // A processor may be half or twice as fast as the nominal one.
    ExpectedBest best =
        model.best_of(beam.width, std::max(1.0, rounds_at(0.5)), rounds_at(1), rounds_at(2));
    if (hunt_.target > 0) best = best.until(hunt_.target, model.best_of(beam.width, 1, 1, 1));
    fields.add("expected_best", best.score)
        .add("expected_best_low", best.low)
        .add("expected_best_high", best.high);
    return fmt::format("{}; expect a best of {} (95% interval {} to {})", fit, best.score, best.low,
                       best.high);
  }

  Hunt hunt_;
  std::string puzzle_;
  std::string start_;
  KeepFlags keep_;
  Budget goal_;
  double seconds_ = 0;
  int width_ = 0;
  bool dry_run_ = false;
  SettingFlags settings_;
};

const bool has_hunt =
    add_command<HuntCommand>({"hunt", "Rounds of the strongest search, for hours or days",
                              "e2lab hunt --target 464 -o hunt.h5"});

}  // namespace
}  // namespace e2lab
