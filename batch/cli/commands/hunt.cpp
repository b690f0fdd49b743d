#include "batch/run/hunt.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/deadline.hpp"
#include "batch/cli/hunt_log.hpp"
#include "batch/cli/operator_help.hpp"
#include "batch/cli/outputs.hpp"
#include "batch/cli/shared_flags.hpp"
#include "batch/record/fields.hpp"
#include "batch/report/page.hpp"
#include "src/engine/hunt_width.hpp"
#include "src/util/error.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

/// Whatever their seeds, beams favour the same openings, and then repeat each other's boards. The
/// wider they are, the more it takes to part them.
std::string_view shake_of_rounds(int width) { return width > 1 << 24 ? "0.1" : "0.05"; }

class HuntCommand : public Command {
 public:
  explicit HuntCommand(Flags& flags) {
    output_flag(flags, output_, "The results file; the same command resumes it");
    puzzle_flag(flags, puzzle_);
    flags.real("--seconds", "S", seconds_, 1e-6, max_seconds, "Stop after this time");
    flags.whole("--rounds", "N", hunt_.rounds, 1, max_runs,
                "Stop once the file, with its other shards, holds N rounds");
    target_flag(flags, hunt_.target,
                "Stop at this score, and choose the width that finds it soonest");
    flags.whole("--width", "W", width_, 1, max_beam_width, "The width of every round");
    flags.whole("--seed", "N", hunt_.seed, 0, max_hunt_seed,
                "Default 1. Hunts with different seeds share no round");
    flags.text("--shard", "I/N", shard_, "Do only part I of N, with I from 0");
    flags.real("--save-every", "S", hunt_.save_seconds, 0, max_seconds,
               "The seconds between saves of a long round's progress (default 60)");
    settings_.declare(flags);
    flags.toggle("--dry-run", dry_run_, "Only say what a round would be");
    flags.toggle("--json", json_, "Print each round as JSON, once it is stored");
    quiet_flag(flags, quiet_);
    machine_.declare(flags);
    reading_.declare(flags);
    flags.explain(parameter_help(*solve_recipe()[Axis::start].info));
  }

  int run() override {
    const Clock clock;
    const Machine machine = machine_.machine();
    hunt_.shard = at_place("--shard", [&] { return Shard::parse(shard_); });
    Study study;
    study.puzzles = {{puzzle_, ""}};
    study.variants = {variant_named(builtin_variants(), "guided")};
    const Plan plan(study, {}, reading_.options());
    if (plan.puzzles().size() > 1)
      refuse("a hunt needs one puzzle, and '{}' stands for {}", puzzle_, plan.puzzles().size());
    require_reachable(hunt_.target, plan.puzzles());
    hunt_.puzzle = &plan.puzzles().front();
    hunt_.variant = variant_of_rounds(study.variants.front(), machine);
    if (dry_run_) return describe();

    if (output_.empty()) refuse("say where the rounds go, with -o FILE.h5");
    claim_results(output_);
    const std::atomic<bool>& signal = catch_stop_signals();
    HuntLog log(hunt_, {puzzle_, output_, json_, reading_.words(), quiet_}, machine);
    Deadline deadline(signal, seconds_ > 0 ? std::max(seconds_ - clock.seconds(), 1e-6) : 0);
    run_hunt(hunt_, output_, machine, deadline.stop, command_line, log.listener());
    log.conclude();
    return signal ? stopped_status() : 0;
  }

 private:
  /// Its name says all that sets it apart, so that unlike rounds are never pooled.
  [[nodiscard]] Variant variant_of_rounds(Variant guided, const Machine& machine) const {
    guided.recipe = solve_recipe();
    std::vector<Setting> settings = settings_.settings();
    if (width_ > 0) settings.emplace_back("width", std::to_string(width_));
    Recipe recipe = with_settings(guided, settings).recipe;
    require_solve_recipe(recipe);
    if (recipe.paced())
      refuse("the rounds of a hunt have a fixed width; leave it out, and the hunt chooses one");
    // A parameter is set by its own key, or within `start=guided(...)`.
    const auto is_set = [&](std::string_view key) {
      return recipe[Axis::start].real(key) != guided.recipe[Axis::start].real(key) ||
             std::ranges::any_of(settings,
                                 [&](const Setting& given) { return given.first.ends_with(key); });
    };
    if (!is_set("width")) {
      Machine allowed = machine;
      allowed.beam_memory = machine.memory();
      with_threads(machine.threads, [&](int /*threads*/) {
        recipe.set("width", std::to_string(hunt_width(Engine(allowed), recipe, *hunt_.puzzle,
                                                      {hunt_.target, seconds_})));
      });
    }
    if (!is_set("shake")) recipe.set("shake", shake_of_rounds(recipe[Axis::start].whole("width")));
    keep_within(recipe, *hunt_.puzzle, hunt_.puzzle->pinned_board(), machine.memory());

    settings = beam_settings(recipe);
    Variant variant =
        guided.child(fmt::format("{}/{}", hunt_name, settings_suffix(settings)), settings);
    variant.about = "the rounds of a hunt";
    require_storable_name("variant", variant.name);
    return variant;
  }

  [[nodiscard]] int describe() const {
    const int width = hunt_.variant.recipe[Axis::start].whole("width");
    const double seconds = nominal_round_seconds(*hunt_.puzzle, width);
    print_line(json_ ? Fields()
                           .add("variant", hunt_.variant.name)
                           .add("width", width)
                           .add("core_seconds", seconds)
                           .json()
                     : fmt::format("rounds of {}, each of roughly {} on one core",
                                   hunt_.variant.name, duration(seconds)));
    return 0;
  }

  Hunt hunt_;
  std::string output_;
  std::string puzzle_ = "official";
  std::string shard_ = "0/1";
  double seconds_ = 0;
  int width_ = 0;
  bool dry_run_ = false;
  bool json_ = false;
  bool quiet_ = false;
  SettingFlags settings_;
  MachineFlags machine_;
  ReadingFlags reading_;
};

}  // namespace

CommandInfo hunt_command() {
  return {"hunt", "Rounds of the strongest search, for hours or days",
          "e2lab hunt --target 464 -o hunt.h5", declare<HuntCommand>};
}

}  // namespace e2lab
