#include "batch/cli/batch_command.hpp"

#include <algorithm>
#include <filesystem>

#include "batch/cli/console.hpp"
#include "batch/record/fields.hpp"
#include "batch/report/report.hpp"
#include "batch/run/grid.hpp"
#include "src/util/error.hpp"

namespace e2lab {

void BatchCommand::declare_batch(Flags& flags) {
  selection_.declare(flags, SelectionFlags::Takes::several);
  settings_.declare(flags);
  budget_flags(flags, budget_);
  flags.text("--shard", "I/N", shard_, "Do only part I of N, with I from 0");
  flags.toggle("--dry-run", dry_run_, "Count the runs and estimate their time");
  flags.toggle("--json", json_, "Print each run as JSON, once it is stored");
  quiet_flag(flags, quiet_);
  machine_.declare(flags);
  reading_.declare(flags);
}

void BatchCommand::apply_frames(Study& study) const {
  if (!frames_from_.empty()) {
    study.frames_from = frames_from_;
    study.frames = 0;
  }
  if (frames_ > 0) study.frames = frames_;
}

void BatchCommand::describe(Plan& plan, Shard shard, const Machine& machine) const {
  Backlog backlog(plan, shard);
  if (std::error_code unreachable; std::filesystem::exists(output_, unreachable)) {
    StoreReader reader(output_, {warn});
    at_place(output_, [&] { Catalog(reader.catalog()).absorb(plan.catalog()); });
    while (const Record* record = reader.next())
      at_place(output_, [&] { backlog.strike(*record); });
  }
  const RunSpace& space = plan.space();
  const double core_seconds = estimate_seconds(plan, backlog, machine);
  const double seconds =
      core_seconds / std::clamp<double>(static_cast<double>(backlog.missing()), 1, machine.threads);
  if (json_) {
    return print_line(Fields()
                          .add("runs", backlog.planned())
                          .add("missing", backlog.missing())
                          .add("core_seconds", core_seconds)
                          .add("seconds", seconds)
                          .json());
  }
  print_line(fmt::format(
      "{} runs, {} still to do (variants {}, rules {}, puzzles {}, frames {}, seeds {})",
      backlog.planned(), backlog.missing(), space.variants.size(), space.rules.size(),
      space.puzzles.size(), space.frames, space.seeds.size()));
  print_line(fmt::format("about {} on {} threads, by short trials; less if runs stop early",
                         duration(seconds), machine.threads));
}

int BatchCommand::carry_out(Plan& plan, Ending ending) {
  Machine machine = machine_.machine(std::ranges::any_of(
      plan.variants(), [](const Variant& variant) { return variant.budget.timed(); }));
  const Shard shard = at_place("--shard", [&] { return Shard::parse(shard_); });
  if (dry_run_) {
    describe(plan, shard, machine);
    return 0;
  }
  if (output_.empty()) refuse("say where the results go, with -o FILE.h5");

  std::optional<Progress> progress;
  std::uint64_t missing = 0;
  const auto begun = [&](const Backlog& backlog) {
    missing = backlog.missing();
    if (backlog.of_other_revisions() > 0) {
      warn(
          fmt::format("{} runs in {} are of another revision of an operator. They stay, apart, and "
                      "do not count as done",
                      backlog.of_other_revisions(), output_));
    }
    if (!quiet_)
      tell(fmt::format("{} runs to do, {} already in {}; threads {}, {}", missing,
                       backlog.planned() - missing, output_, machine.threads,
                       machine.kernels->name));
    progress.emplace(missing, quiet_ || (json_ && output_is_terminal()));
  };
  const auto stored = [&](const Job& job, const Record& record) {
    if (json_) {
      print_line(run_fields(record, *job.puzzle).json());
      flush_output();
    }
    progress->advance(record.score);
  };
  machine.stop = &catch_stop_signals();
  run_grid(plan, shard, output_, machine, command_line, {begun, stored, warn});

  const std::string summary = fmt::format("{}/{} runs finished in {}", progress->done(), missing,
                                          duration(progress->seconds()));
  progress.reset();
  if (machine.stopped()) {
    tell(summary + "; stopped. The same command resumes.");
    return stopped_status();
  }
  release_stop_signals();
  if (quiet_) return 0;
  tell(summary);
  if (json_ || shard.count > 1) return 0;
  try {
    Readers readers;
    readers.emplace_back(output_);
    const Report report(readers, {.frames = 20});
    print(page_text(ending == Ending::summary ? report.summary() : report.page(),
                    output_is_terminal()));
  } catch (const InputError& error) {
    warn(fmt::format("the runs are stored, but there is no report: {}", error.what()));
  }
  return 0;
}

}  // namespace e2lab
