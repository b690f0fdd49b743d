#include <algorithm>
#include <cstdio>
#include <filesystem>

#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/shared_flags.hpp"
#include "batch/host/host.hpp"
#include "batch/record/fields.hpp"
#include "batch/report/page.hpp"
#include "batch/report/rates.hpp"
#include "batch/run/throughput.hpp"
#include "kernels/dispatch.hpp"
#include "src/puzzle/builtin.hpp"

namespace e2lab {
namespace {

/// The time that a pass over all lines gets by default. Less gives too few iterations a run.
constexpr double seconds_a_pass = 3;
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

/// What a program prints. The first word is the program.
Source output_of(const Words& words) {
  const std::string command = shell_words(words);
  Source output{"the output of " + words[0]};
  std::FILE* pipe = popen(command.c_str(), "r");
  if (pipe == nullptr) throw std::system_error(errno, std::generic_category(), command);
  for (int letter = 0; (letter = std::fgetc(pipe)) != EOF && output.text.size() < max_source_bytes;)
    output.text += static_cast<char>(letter);
  if (pclose(pipe) != 0) refuse("--against: this failed: {}", command);
  return output;
}

class BenchCommand : public Command {
 public:
  explicit BenchCommand(Flags& flags) {
    flags.seconds("--seconds", seconds_, 1e-6, max_seconds,
                  "About how long to measure each instruction set or program (default 20)");
    flags.whole("--repeats", "N", repeats_, 1, 1000,
                "The passes over all lines, which share that time (default: one for each 3 s, up "
                "to 10; with --against, 10)");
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
    if (compare_) {
      const std::vector<Rate> old = read_rates(read_file(files_[0]));
      print_ratios(compare_saved(old, read_rates(read_file(files_[1]))),
                   fmt::format("{} against {}", files_[1], files_[0]));
      return 0;
    }
    const bool every_set = machine_.take_all_sets();
    if (every_set && !against_.empty()) refuse("--against takes one instruction set, not all");
    const Machine machine = machine_.machine();
    launch_ = launch_on(machine, command_line, "");
    if (repeats_ == 0)
      repeats_ = static_cast<int>(std::clamp<double>(
          against_.empty() ? seconds_ / seconds_a_pass : INFINITY, 1, most_default_repeats));
    against_.empty() ? measure(machine, every_set) : take_turns(machine);
    return 0;
  }

 private:
  [[nodiscard]] std::string build() const {
    return fmt::format("e2lab {} (engine signature {}, compiler {}) on {}, {} rules",
                       launch_->version, launch_->engine_signature, __VERSION__, launch_->cpu,
                       rules_);
  }

  void print_json(Fields line) const {
    if (launch_) {
      line.add("rules", rules_).add("cpu", launch_->cpu).add("version", launch_->version);
      line.add("engine_signature", launch_->engine_signature).add("compiler", __VERSION__);
    }
    print_line(line.json());
  }

  void measure(Machine machine, bool every_set) const {
    std::vector<int> thread_counts = {1};
    for (const int part : {8, 4, 2, 1}) {
      if (machine.threads / part > thread_counts.back())
        thread_counts.push_back(machine.threads / part);
    }
    std::vector tables = {machine.kernels};
    if (every_set)
      tables.assign(kernels::available_kernels().begin(), kernels::available_kernels().end());
    const Puzzle puzzle = builtin_puzzles("corners-00").front();
    const std::vector<Workload> items = workloads(puzzle);
    const double each =
        seconds_ / repeats_ / static_cast<double>(items.size() * thread_counts.size());
    if (!json_) print_line(build());
    flush_output();
    // Each pass takes every line, so that a slow spell of the machine shows in all the intervals.
    std::vector<Pass> passes(repeats_);
    for (Pass& pass : passes) {
      for (const kernels::Kernels* table : tables) {
        machine.kernels = table;
        for (const Workload& item : items) {
          for (const int threads : thread_counts) {
            machine.threads = threads;
            const double rate = measure_rate(item, {&puzzle, rules_named(rules_)}, machine, each);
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
    // Both are programs of their own, so that neither has warmer caches.
    const auto pass_of = [&](const std::string& program, const std::string& isa) {
      return read_rates(output_of({program, "bench", "--json", "--isa", isa, "--rules", rules_,
                                   "--threads", std::to_string(machine.threads), "--seconds",
                                   fmt::to_string(seconds_ / repeats_)}));
    };
    const std::string self = std::filesystem::read_symlink("/proc/self/exe");
    std::vector<Pass> old;
    std::vector<Pass> fresh;
    for (int turn = 0; turn < repeats_; ++turn) {
      // They take turns at going first too, so that a drift favours neither.
      if (turn % 2 == 0) old.push_back(pass_of(against_, "auto"));
      fresh.push_back(pass_of(self, machine.kernels->name));
      if (turn % 2 == 1) old.push_back(pass_of(against_, "auto"));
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

  double seconds_ = 20;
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
