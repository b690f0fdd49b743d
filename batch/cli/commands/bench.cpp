#include <fmt/format.h>

#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/shared_flags.hpp"
#include "batch/record/fields.hpp"
#include "batch/report/page.hpp"
#include "batch/run/rates.hpp"
#include "kernels/dispatch.hpp"
#include "src/puzzle/builtin.hpp"

namespace e2lab {
namespace {

class BenchCommand : public Command {
 public:
  explicit BenchCommand(Flags& flags) {
    flags.real("--seconds", "S", seconds_, 1e-6, max_seconds,
               "About how long to measure each instruction set (default 20)");
    flags.choice("--rules", {"legal", "study"}, rules_, "For the repair loop; default legal");
    json_flag(flags, json_);
    machine_.declare(flags);
    flags.explain("--isa all measures each instruction set that this processor has.");
  }

  int run() override {
    const bool every_set = machine_.take_all_sets();
    Machine machine = machine_.machine();
    std::vector<int> thread_counts = {1};
    if (machine.threads > 1) thread_counts.push_back(machine.threads);
    std::vector tables = {machine.kernels};
    if (every_set)
      tables.assign(kernels::available_kernels().begin(), kernels::available_kernels().end());

    const Puzzle puzzle = builtin_puzzles("corners-00").front();
    const std::vector<Workload> items = workloads(puzzle);
    const double each = seconds_ / static_cast<double>(items.size() * thread_counts.size());
    for (const kernels::Kernels* table : tables) {
      machine.kernels = table;
      print_heading(*table, thread_counts);
      for (const Workload& item : items) {
        std::string line = fmt::format("{:<19}{:<10}{:<12}", item.name, item.family, item.unit);
        for (const int threads : thread_counts) {
          machine.threads = threads;
          const double rate = measure_rate(item, {&puzzle, rules_named(rules_)}, machine, each);
          line += fmt::format("{:>12}", compact(rate));
          if (json_) {
            print_line(Fields()
                           .add("name", item.name)
                           .add("family", item.family)
                           .add("unit", item.unit)
                           .add("rate", rate)
                           .add("threads", threads)
                           .add("isa", table->name)
                           .json());
          }
        }
        if (!json_) print_line(line);
        flush_output();
      }
    }
    return 0;
  }

 private:
  void print_heading(const kernels::Kernels& table, const std::vector<int>& thread_counts) const {
    if (json_) return;
    print_line(fmt::format("{}, {} rules", table.name, rules_));
    std::string line = fmt::format("{:<19}{:<10}{:<12}", "variant", "family", "a second");
    for (const int threads : thread_counts)
      line += fmt::format("{:>12}", threads == 1 ? "1 thread" : fmt::format("{} threads", threads));
    print_line(line);
  }

  double seconds_ = 20;
  std::string rules_ = "legal";
  bool json_ = false;
  MachineFlags machine_;
};

}  // namespace

CommandInfo bench_command() {
  return {"bench", "This machine's rates for each kind of search", "e2lab bench --isa all",
          declare<BenchCommand>};
}

}  // namespace e2lab
