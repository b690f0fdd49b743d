#include "batch/run/hunt.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "batch/cli/operator_help.hpp"
#include "batch/cli/print_run.hpp"
#include "batch/cli/search_command.hpp"
#include "batch/record/fields.hpp"
#include "batch/report/sections.hpp"
#include "src/beam/planner.hpp"
#include "src/engine/solve.hpp"
#include "src/formats/json.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

/// A hunt that prints each new best at once, now and then its yield, and a summary at the end.
class ShownHunt : public HuntSource {
 public:
  /// `puzzle` is as the user named it.
  ShownHunt(const Hunt& hunt, const Destination& destination, Stop& stop, const Machine& machine,
            const SearchCommand& command, std::string puzzle)
      : HuntSource(hunt, destination, stop),
        machine_(machine),
        command_(command),
        puzzle_(std::move(puzzle)) {}

  void found(const Record& record) override {
    HuntSource::found(record);
    if (is_round(record)) count(record);
  }

  void begin(const Catalog& /*stored*/) override {
    if (command_.quiet) return;
    tell(fmt::format("rounds of {}{}; {} already in {}{}; threads {}, {}", hunt_.variant.name,
                     hunt_.rounds > 0 ? fmt::format(", {} to do", planned() - done_) : "", done_,
                     command_.output, best_ < 0 ? "" : fmt::format(", with a best of {}", best_),
                     machine_.threads, machine_.kernels->name));
  }

  void finished(const Job& job, const Record& record, std::optional<std::uint64_t> row) override {
    HuntSource::finished(job, record, row);
    if (!row) return;
    const bool is_best = count(record);
    if (command_.json) {
      print_line(Fields()
                     .add_run(record, hunt_.puzzle)
                     .add("new_best", is_best)
                     .add("repeat", repeat_command(record))
                     .json());
      flush_output();
    } else if (is_best) {
      print_record(record, hunt_.puzzle, false, repeat_command(record));
    }
    if (command_.quiet || (!is_best && silent_.seconds() < seconds_between_lines)) return;
    tell(status());
    silent_ = {};
  }

  void conclude() const {
    if (yield_.repeats_itself()) warn(repeats_warning(yield_, hunt_.variant.name));
    if (command_.quiet) return;
    if (best_ >= enough_) {
      tell(fmt::format(
          "{}: {} holds a {}.",
          hunt_.target > 0 && best_ >= hunt_.target ? "The target is met" : "No board is better",
          command_.output, best_));
    } else if (hunt_.rounds == 0 || done_ < planned()) {
      tell(yield_.rounds() == 0 ? "No round of this hunt has ended yet. The same command resumes."
                                : "The same command resumes.");
    }
    if (yield_.rounds() == 0) return;
    const Page page = {
        Paragraph{fmt::format("{} holds {} of {}, from {}. Its best on {} is {}.", command_.output,
                              counted(yield_.rounds(), "round"), hunt_.variant.name,
                              core_duration(yield_.core_seconds()), hunt_.puzzle.name, best_)},
        yield_table(yield_.chances(4, score_bound(hunt_.puzzle)))};
    tell(trim(page_text(page, false)));
  }

 private:
  static constexpr double seconds_between_lines = 10;

  /// Returns whether it is the best so far.
  bool count(const Record& record) {
    if (is_own(record)) yield_.add(record.score, board_hash(record.board), record.core_seconds());
    return std::exchange(best_, std::max(best_, record.score)) < record.score;
  }

  /// The call of `solve` that gives the board of one of this hunt's rounds.
  [[nodiscard]] std::string repeat_command(const Record& record) const {
    std::vector<std::string> words = {"solve", "--puzzle", puzzle_, "--seed",
                                      std::to_string(record.seed)};
    std::ranges::copy(command_.reading.words(), std::back_inserter(words));
    for (const auto& [name, value] : beam_settings(hunt_.variant.recipe)) {
      words.emplace_back(name == "width" ? "--width" : "--set");
      words.push_back(name == "width" ? value : fmt::format("{}={}", name, value));
    }
    // Less memory would make it keep fewer states, or refuse.
    add_memory_flag(words, machine_);
    return shell_command(words);
  }

  [[nodiscard]] std::string status() const {
    std::vector<std::string> rates;
    for (const Chance& chance : yield_.chances(3, yield_.best()))
      rates.push_back(fmt::format("{}: {}", chance.score, compact(chance.finds_a_core_hour())));
    std::string line = fmt::format("{}, best {}; finds a core-hour of {}",
                                   counted(yield_.rounds(), "round"), best_, join(rates, ", "));
    if (yield_.repeats_itself()) line += "; " + counted(yield_.repeats(), "repeat");
    if (best_ >= score_bound(hunt_.puzzle)) return line;
    if (const std::optional<Chance> next = yield_.chance(best_ + 1))
      line += fmt::format("; a {} in {}", next->score, describe(*next));
    return line;
  }

  const Machine& machine_;
  const SearchCommand& command_;
  std::string puzzle_;
  Yield yield_;
  int best_ = -1;
  Stopwatch silent_;
};

class HuntCommand : public SearchCommand {
 public:
  explicit HuntCommand(Flags& flags) {
    output_flag(flags, output, "The results file; the same command resumes it");
    puzzle_flag(flags, puzzle_);
    flags.real("--seconds", "S", seconds_, 1e-6, max_seconds, "Stop after this time");
    flags.whole("--rounds", "N", hunt_.rounds, 1, max_runs,
                "Stop once the file, with its other shards, holds N rounds with these settings");
    target_flag(flags, hunt_.target,
                "Stop at this score, and choose the width that finds it soonest");
    flags.whole("--width", "W", width_, 1, max_beam_width, "The width of every round");
    flags.whole("--seed", "N", hunt_.seed, 0, max_hunt_seed,
                "Default 1. Hunts with different seeds share no round");
    shard_flag(flags, hunt_.shard);
    flags.real("--save-every", "S", hunt_.save_seconds, 0, max_seconds,
               "The seconds between saves of a long round's progress (default 60)");
    settings_.declare(flags);
    flags.toggle("--dry-run", dry_run_, "Only say what a round would be");
    declare_search(flags);
    flags.explain(parameter_help(*beam_recipe()[Axis::start].info));
  }

  int run() override {
    const Stopwatch stopwatch;
    Machine machine = machine_flags.machine();
    machine.shares_memory = true;
    hunt_.puzzle = the_puzzle();
    const BeamOptions beam =
        plan_rounds(given_recipe(), hunt_.puzzle, {hunt_.target, seconds_}, machine);
    hunt_.variant = variant_of(beam);
    require_room(beam, machine);
    if (dry_run_) return describe(beam.width);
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
  [[nodiscard]] Puzzle the_puzzle() const {
    const std::vector<Puzzle> puzzles = load_puzzles(puzzle_, reading.options());
    if (puzzles.size() > 1)
      refuse("a hunt needs one puzzle, and '{}' stands for {}", puzzle_, puzzles.size());
    require_storable_name("puzzle", puzzles.front().name);
    require_reachable(hunt_.target, puzzles);
    at_place(puzzle_, [&] { puzzles.front().require_legal_rim(); });
    return puzzles.front();
  }

  [[nodiscard]] Recipe given_recipe() const {
    Recipe recipe = beam_recipe();
    for (const auto& [key, value] : settings_.settings()) recipe.set(key, value);
    if (width_ > 0) recipe.set("width", std::to_string(width_));
    return recipe;
  }

  /// Its name says all that sets it apart, so that unlike rounds are never pooled.
  static Variant variant_of(const BeamOptions& beam) {
    const std::vector<Setting> settings = beam_settings(beam_recipe(beam));
    Variant variant = variant_named(builtin_variants(), "guided").child("hunt", settings);
    variant.name_after(settings);
    variant.about = "the rounds of a hunt";
    variant.kind = row_kind::round;
    require_storable_name("variant", variant.name);
    return variant;
  }

  /// A host with less memory must not run another search under the same command.
  void require_room(const BeamOptions& beam, const Machine& machine) const {
    const std::size_t bytes = BeamPlanner(hunt_.puzzle, hunt_.puzzle.pinned_board(), beam)
                                  .bytes(size_at(beam.width, beam));
    Machine{.search_memory = machine.search_memory}.require_memory(
        bytes, "a round of " + hunt_.variant.name);
    if (bytes <= machine.host_memory) return;
    const std::string cause = fmt::format(
        "a round of {} needs {} MB, and this host or job leaves {}. Give it more, or hunt with a "
        "smaller --memory, which makes other rounds",
        hunt_.variant.name, bytes >> 20U, machine.host_memory >> 20U);
    // A dry run may be for another host.
    dry_run_ ? warn(cause) : refuse("{}", cause);
  }

  [[nodiscard]] int describe(int width) const {
    const double seconds = nominal_round_seconds(hunt_.puzzle, width);
    print_line(json ? Fields()
                          .add("variant", hunt_.variant.name)
                          .add("width", width)
                          .add("core_seconds", seconds)
                          .json()
                    : fmt::format("rounds of {}, each of roughly {} on one core",
                                  hunt_.variant.name, duration(seconds)));
    return 0;
  }

  Hunt hunt_;
  std::string puzzle_ = "official";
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
