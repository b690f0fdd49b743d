#include "batch/cli/board_input.hpp"
#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/operator_help.hpp"
#include "batch/cli/shared_flags.hpp"
#include "batch/cli/single_runs.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

class RunCommand : public Command {
 public:
  explicit RunCommand(Flags& flags) {
    flags.text("--variant", "NAME", variant_, "A built-in variant (default: greedy-mismatch)")
        .offer(builtin_variant_names());
    settings_.declare(flags);
    flags.text("--start", "BOARD", start_,
               "Begin from this board, whole or partial: a file, a link or -");
    selection_.declare(flags, SelectionFlags::Takes::one);
    budget_flags(flags, budget_);
    output_flag(flags, output_, "Also store the run in this results file");
    json_flag(flags, json_);
    machine_.declare(flags);
    reading_.declare(flags);
    flags.explain(operator_help());
  }

  int run() override {
    Machine machine = machine_.machine();
    Variant variant =
        with_settings(variant_named(builtin_variants(), variant_), settings_.settings());
    const ReadOptions options = reading_.options();
    Study study;
    selection_.apply_to(study);
    if (!start_.empty()) {
      variant.start_from(start_);
      variant.board_text = read_argument(start_);
      if (!selection_.names_a_puzzle()) take_puzzle_from_start(study, *variant.board_text, options);
    }
    study.variants = {variant};
    Plan plan(study, budget_, options);

    machine.stop = &catch_stop_signals();
    OptionalStore store(output_, plan, plan.catalog(), machine, command_line);
    store.while_open([&] {
      with_threads(variant.recipe.has(Trait::uses_threads) ? machine.threads : 1,
                   [&](int /*threads*/) {
                     for (std::uint64_t index = 0; index < plan.space().size(); ++index) {
                       const Job job = plan.job(plan.space().point(index));
                       const Record* stored = store.stored(job);
                       const Record record = stored != nullptr ? *stored : run_job(job, machine);
                       if (stored == nullptr) store.add(record, plan.catalog().variants.front());
                       print_record(record, *job.puzzle, json_);
                     }
                   });
    });
    return 0;
  }

 private:
  std::string variant_ = "greedy-mismatch";
  std::string start_;
  std::string output_;
  bool json_ = false;
  Budget budget_;
  SettingFlags settings_;
  SelectionFlags selection_;
  MachineFlags machine_;
  ReadingFlags reading_;
};

}  // namespace

CommandInfo run_command() {
  return {"run", "One run of one variant",
          "e2lab run --variant random-destroy --set k=8 --iterations 1e6", declare<RunCommand>};
}

}  // namespace e2lab
