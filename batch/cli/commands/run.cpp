#include "batch/cli/board_input.hpp"
#include "batch/cli/operator_help.hpp"
#include "batch/cli/print_run.hpp"
#include "batch/cli/search_command.hpp"
#include "batch/run/grid.hpp"

namespace e2lab {
namespace {

/// Prints each run of a plan, in order, even one that could not be stored.
class PrintedRuns : public GridSource {
 public:
  PrintedRuns(Plan& plan, const SearchCommand& command) : GridSource(plan), command_(command) {}

  [[nodiscard]] bool one_at_a_time() const override { return true; }
  void found(const Record& record) override {
    if (!strike(record)) return;
    warn_of_stored(record, command_.output);
    print_record(record, *std::ranges::find(plan_.puzzles(), record.puzzle, &Puzzle::name),
                 command_.json);
  }
  void finished(const Job& job, const Record& record, std::optional<std::uint64_t>) override {
    print_record(record, *job.puzzle, command_.json);
  }

 private:
  const SearchCommand& command_;
};

class RunCommand : public SearchCommand {
 public:
  explicit RunCommand(Flags& flags) {
    flags.text("--variant", "NAME", variant_, "A built-in variant (default: greedy-mismatch)")
        .offer(builtin_variant_names());
    settings_.declare(flags);
    flags.text("--start", "BOARD", start_,
               "Begin from this board, whole or partial: a file, a link or -");
    selection_.declare(flags, SelectionFlags::Takes::one);
    budget_flags(flags, budget_);
    output_flag(flags, output, "Also store the run in this results file");
    declare_search(flags);
    flags.explain(operator_help());
  }

  int run() override {
    Machine machine = machine_flags.machine();
    Variant variant =
        with_settings(variant_named(builtin_variants(), variant_), settings_.settings());
    const ReadOptions options = reading.options();
    Study study;
    selection_.apply_to(study);
    if (!start_.empty()) {
      variant.start_from(start_);
      variant.named_by_board = true;
      variant.board_text = read_boards(start_);
      if (!selection_.names_a_puzzle()) take_puzzle_from_start(study, *variant.board_text, options);
    }
    study.variants = {variant};
    Plan plan(study, budget_, options);
    if (!variant.recipe.has(Trait::uses_threads)) machine.threads = 1;

    PrintedRuns runs(plan, *this);
    run_pipeline(runs, machine, destination(machine));
    machine.stop->throw_if_requested();
    return 0;
  }

 private:
  std::string variant_ = "greedy-mismatch";
  std::string start_;
  Budget budget_;
  SettingFlags settings_;
  SelectionFlags selection_;
};

const bool has_run =
    add_command<RunCommand>({"run", "One run of one variant",
                             "e2lab run --variant random-destroy --set k=8 --iterations 1e6"});

}  // namespace
}  // namespace e2lab
