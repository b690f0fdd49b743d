#include <algorithm>
#include <filesystem>

#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/shared_flags.hpp"
#include "batch/host/host.hpp"
#include "batch/record/fields.hpp"
#include "batch/report/page.hpp"
#include "batch/report/rates.hpp"
#include "batch/run/timed_build.hpp"
#include "kernels/dispatch.hpp"
#include "src/puzzle/builtin.hpp"

namespace e2lab {
namespace {

constexpr int usual_iterations = 10'000;
/// About the least time of a pass over all lines with those, for each number of threads.
constexpr double least_pass_seconds = 1.5;
constexpr int most_default_repeats = 10;

std::string interval_words(Interval interval, const std::function<std::string(double)>& text) {
  return std::isnan(interval.low) ? "-" : text(interval.low) + " to " + text(interval.high);
}

Fields fields_of(const Rate& line) {
  return Fields()
      .add("name", line.name)
      .add("family", line.family)
      .add("unit", line.unit)
      .add("rate", line.rate())
      .add("threads", line.threads)
      .add("isa", line.isa);
}

class BenchCommand : public Command {
 public:
  explicit BenchCommand(Flags& flags) {
    flags.seconds("--seconds", seconds_, 1e-6, max_seconds,
                  "About how long to measure each instruction set or program (default 20; more "
                  "on many threads). A pass takes a second or two at least");
    flags.whole("--repeats", "N", repeats_, 1, 1000,
                "The passes over all lines, which share that time (default: as many as fit, up to "
                "10; with --against, 10)");
    flags.whole("--iterations", "N", iterations_, 1, 1'000'000'000,
                "Of each repair run (default 10000); longer runs have higher rates");
    const Flag against = flags.text(
        "--against", "PROGRAM", against_,
        "Time another build of e2lab and this one in turns. --isa is for this one alone");
    flags.toggle("--compare", compare_, "Set two saved outputs of `bench --json` side by side")
        .excludes(against);
    flags.texts("FILES", "OLD NEW", files_, "The outputs to compare");
    flags.choice("--rules", {"legal", "study"}, rules_, "For the repair loop; default legal");
    json_flag(flags, json_);
    machine_.declare(flags);
    flags.explain("--isa all measures each instruction set that this processor has.");
  }

  int run() override {
    if (files_.size() != (compare_ ? 2 : 0)) refuse("to compare, write bench --compare OLD NEW");
    if (compare_) return compare_files();
    const bool every_set = machine_.take_all_sets();
    if (every_set && !against_.empty()) refuse("--against takes one instruction set, not all");
    const Machine machine = machine_.machine();
    puzzle_ = builtin_puzzles(std::string(bench_puzzle)).front();
    launch_ = launch_on(machine, command_line, "");
    for (const int part : {8, 4, 2, 1}) {
      if (machine.threads / part > thread_counts_.back() && (part == 1 || against_.empty()))
        thread_counts_.push_back(machine.threads / part);
    }
    if (seconds_ == 0) seconds_ = std::max(20.0, 4 * pass_seconds());
    if (repeats_ == 0)
      repeats_ = static_cast<int>(std::clamp<double>(
          against_.empty() ? seconds_ / pass_seconds() : INFINITY, 1, most_default_repeats));
    against_.empty() ? measure(machine, every_set) : take_turns(machine);
    return 0;
  }

 private:
  [[nodiscard]] double pass_seconds() const {
    return least_pass_seconds * std::max(1.0, 1.0 * iterations_ / usual_iterations) *
           static_cast<double>(thread_counts_.size());
  }

  [[nodiscard]] int compare_files() const {
    const SavedRates old = read_rates(read_file(files_[0]));
    const SavedRates fresh = read_rates(read_file(files_[1]));
    if (!old.work.empty() && !fresh.work.empty() && old.work != fresh.work)
      refuse("{} has runs of {}, and {} of {}; their rates cannot be compared", files_[0], old.work,
             files_[1], fresh.work);
    const auto named = [](const std::string& file, const SavedRates& saved) {
      return saved.build.empty() ? file : fmt::format("{} ({})", file, saved.build);
    };
    print_ratios(compare_saved(old.lines, fresh.lines),
                 named(files_[1], fresh) + " against " + named(files_[0], old));
    return 0;
  }

  [[nodiscard]] std::string build() const {
    return fmt::format(
        "e2lab {} (engine signature {}, compiler {}) on {}; runs of {} iterations, {} rules",
        launch_->version, launch_->engine_signature, __VERSION__, launch_->cpu, iterations_,
        rules_);
  }

  void print_json(Fields line) const {
    if (launch_) {
      line.add("iterations", iterations_)
          .add("rules", rules_)
          .add("cpu", launch_->cpu)
          .add("version", launch_->version);
      line.add("engine_signature", launch_->engine_signature).add("compiler", __VERSION__);
    }
    print_line(line.json());
  }

  void measure(Machine machine, bool every_set) const {
    std::vector tables = {machine.kernels};
    if (every_set)
      tables.assign(kernels::available_kernels().begin(), kernels::available_kernels().end());
    const std::vector<Workload> items = workloads(puzzle_);
    const RunSpec spec{
        &puzzle_, rules_named(rules_), {.iterations = static_cast<std::uint64_t>(iterations_)}};
    const double each =
        seconds_ / repeats_ / static_cast<double>(items.size() * thread_counts_.size());
    if (!json_) print_line(build());
    flush_output();
    // Each pass takes every line, so that a slow spell of the machine shows in all the intervals.
    std::vector<Pass> passes(repeats_);
    for (Pass& pass : passes) {
      for (const kernels::Kernels* table : tables) {
        machine.kernels = table;
        for (const Workload& item : items) {
          for (const int threads : thread_counts_) {
            machine.threads = threads;
            const double rate = measure_rate(item, spec, machine, each);
            pass.push_back(
                {item.name, item.family, item.unit, threads, table->name, std::log(rate)});
          }
        }
      }
    }
    print_rates(summarised(passes));
  }

  void print_rates(const std::vector<Rate>& lines) const {
    Table table{{"variant", "family", "isa", "threads", "a second", "rate", "95% interval",
                 "over one thread"}};
    std::map<std::string, double> alone;
    for (const Rate& line : lines) {
      if (line.threads == 1) alone[line.name] = line.rate();
      table.rows.push_back({line.name, line.family, line.isa, std::to_string(line.threads),
                            line.unit, compact(line.rate()),
                            interval_words(line.interval(), compact),
                            line.threads == 1 ? "" : fixed(line.rate() / alone[line.name], 2)});
      if (json_)
        print_json(fields_of(line)
                       .add("low", line.interval().low)
                       .add("high", line.interval().high)
                       .add("repeats", line.repeats));
    }
    if (!json_) print(page_text({table}, false));
  }

  void take_turns(const Machine& machine) const {
    const Stop& stop = catch_stop_signals();  // so that the grids' files are cleared away
    // Both are programs of their own, so that neither has warmer caches.
    const TimedBuild other(against_, "auto", stop);
    const TimedBuild self(std::filesystem::read_symlink("/proc/self/exe"), machine.kernels->name,
                          stop);
    std::vector<Workload> items = workloads(puzzle_);
    std::erase_if(items, [&](const Workload& item) { return !other.has(item); });
    const auto batches =
        static_cast<int>(std::clamp(seconds_ / repeats_ / pass_seconds(), 1.0, 100.0));
    const int lanes = std::max(kernels::best_kernels().lanes, 1);
    const auto pass_of = [&](const TimedBuild& timed) {
      Pass pass;
      for (const int threads : thread_counts_) {
        const auto [rates, isa] = timed.measure(
            items, {rules_, static_cast<std::uint64_t>(iterations_), threads, lanes, batches});
        for (const Workload& item : items) {
          if (!rates.contains(item.name)) refuse("--against: a grid gave no row of {}", item.name);
          pass.push_back(
              {item.name, item.family, item.unit, threads, isa, std::log(rates.at(item.name))});
        }
      }
      return pass;
    };
    std::vector<Pass> old;
    std::vector<Pass> fresh;
    for (int turn = 0; turn < repeats_; ++turn) {
      // They take turns at going first too, so that a drift favours neither.
      if (turn % 2 == 0) old.push_back(pass_of(other));
      fresh.push_back(pass_of(self));
      if (turn % 2 == 1) old.push_back(pass_of(other));
    }
    print_ratios(compare_in_turns(old, fresh), fmt::format("{}, against {}", build(), against_));
  }

  void print_ratios(const std::vector<RateRatio>& ratios, const std::string& title) const {
    Table table{{"variant", "threads", "isa", "old", "new", "ratio", "95% interval", "verdict"}};
    const auto two_decimals = [](double value) { return fixed(value, 2); };
    for (const RateRatio& each : ratios) {
      const Rate& old = each.old_rate;
      const Rate& line = each.new_rate;
      table.rows.push_back({line.name, std::to_string(line.threads),
                            old.isa == line.isa ? line.isa : old.isa + " to " + line.isa,
                            compact(old.rate()), compact(line.rate()), two_decimals(each.ratio()),
                            interval_words(each.interval, two_decimals), each.verdict()});
      if (json_)
        print_json(fields_of(line)
                       .add("old_rate", old.rate())
                       .add("old_isa", old.isa)
                       .add("ratio", each.ratio())
                       .add("low", each.interval.low)
                       .add("high", each.interval.high)
                       .add("verdict", each.verdict()));
    }
    if (!json_) print(page_text({Paragraph{title}, table}, false));
  }

  Puzzle puzzle_;
  std::vector<int> thread_counts_ = {1};
  double seconds_ = 0;
  int iterations_ = usual_iterations;
  int repeats_ = 0;
  std::string against_;
  bool compare_ = false;
  Words files_;
  std::string rules_ = "legal";
  bool json_ = false;
  MachineFlags machine_;
  std::optional<Launch> launch_;  // of this machine, unless it only compares files
};

const bool has_bench = add_command<BenchCommand>(
    {"bench", "This machine's rates for each kind of search", "e2lab bench --isa all"});

}  // namespace
}  // namespace e2lab
