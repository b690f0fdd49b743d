#include "batch/cli/batch_command.hpp"

#include <unistd.h>
#include <algorithm>
#include <filesystem>

#include "batch/host/host.hpp"
#include "batch/record/fields.hpp"
#include "batch/report/page.hpp"
#include "batch/report/report.hpp"
#include "batch/run/time_left.hpp"
#include "src/util/error.hpp"
#include "src/util/ticker.hpp"

namespace e2lab {
namespace {

/// The bytes of the plan's largest group of runs.
std::size_t largest_group(const Plan& plan, const Machine& machine) {
  // What it needs, and not what this host has.
  const Engine engine({machine.kernels, machine.threads, machine.search_memory});
  const Puzzle& largest = *std::ranges::max_element(
      plan.puzzles(), {}, [](const Puzzle& each) { return each.grid.cells(); });
  std::size_t most = 0;
  for (const Variant& variant : plan.variants()) {
    const RunSpec spec{&largest, Rules::legal, variant.budget};
    most = std::max(most,
                    engine.memory(variant.recipe, spec, engine.group_size(variant.recipe, spec)));
  }
  return most;
}

/// A grid that says how it is getting on.
class ShownGrid : public GridSource {
 public:
  ShownGrid(Plan& plan, Shard shard, const Machine& machine, const SearchCommand& command)
      : GridSource(plan, shard), machine_(machine), command_(command) {}
  ~ShownGrid() override { end_progress(); }

  void found(const Record& record) override {
    machine_.stop->throw_if_requested();
    strike(record);
  }

  void begin(const Catalog& /*stored*/) override {
    if (command_.quiet) return;
    tell(fmt::format("{} runs to do, {} already in {}; threads {}, {}", missing(),
                     planned() - missing(), command_.output, machine_.threads,
                     machine_.kernels->name));
    if (missing() == 0 || (command_.json && output_is_terminal())) return;
    time_left_.emplace(plan_, *this, machine_);
    ticker_.emplace(bar_ ? 0.1 : 5, [this](const Stop& stop) { show_progress(stop); });
  }

  void finished(const Job& job, const Record& record, std::optional<std::uint64_t> row) override {
    if (!row) return;
    best_ = std::max<int>(best_, record.score);
    ++done_;
    if (time_left_) time_left_->note(record);
    if (!command_.json) return;
    print_line(Fields().add_run(record, *job.puzzle).json());
    flush_output();
  }

  /// Ends the progress line, and says what was done.
  std::string summary() {
    end_progress();
    return fmt::format("{}/{} runs finished in {}", done_.load(), missing(),
                       duration(stopwatch_.seconds()));
  }

 private:
  /// A bar on a terminal; elsewhere a plain line.
  void show_progress(const Stop& stop) {
    constexpr std::size_t bar_width = 24;
    // Trials take a moment of one core, which a short grid should not pay.
    constexpr double seconds_before_trials = 3;
    if (has_room_for_trials_ && stopwatch_.seconds() > seconds_before_trials)
      time_left_->try_variants(stop);
    std::string line = fmt::format("{}/{} runs", done_.load(), missing());
    if (done_ > 0) line += fmt::format(", best {}", best_.load());
    if (const double left = time_left_->seconds(); left > 0)
      line += fmt::format(", about {} left", duration(left));
    if (!bar_) return tell(line);
    std::fputs(fmt::format("\r[{:{}}] {}\x1b[K", std::string(bar_width * done_ / missing(), '#'),
                           bar_width, line)
                   .c_str(),
               stderr);
  }

  void end_progress() {
    const bool has_bar = bar_ && ticker_;
    ticker_.reset();
    if (has_bar) std::fputs("\r\x1b[K", stderr);
  }

  const Machine& machine_;
  const SearchCommand& command_;
  // A trial runs beside the grid, and takes no more than a group does.
  const bool has_room_for_trials_ =
      largest_group(plan_, machine_) <= machine_.room() / (machine_.threads + 1);
  const Stopwatch stopwatch_;
  const bool bar_ = isatty(STDERR_FILENO) != 0;
  std::atomic<std::uint64_t> done_ = 0;
  std::atomic<int> best_ = 0;
  std::optional<TimeLeft> time_left_;
  std::optional<Ticker> ticker_;
};

}  // namespace

void BatchCommand::declare_batch(Flags& flags) {
  output_flag(flags, output, "The results file. The same command again resumes");
  flags.whole("--frames", "N", frames_, 1, max_frames,
              "Run each variant from the same N perfect frames (for cas, default 20)");
  flags.text("--frames-from", "FILE", frames_from_,
             "Take the outer rings of these boards, one a line");
  selection_.declare(flags, SelectionFlags::Takes::several);
  settings_.declare(flags);
  budget_flags(flags, budget_);
  shard_flag(flags, shard_);
  flags.toggle("--dry-run", dry_run_, "Count the runs and estimate their time");
  declare_search(flags);
}

void BatchCommand::apply_frames(Study& study) const {
  if (!frames_from_.empty()) {
    study.frames_from = frames_from_;
    study.frames = 0;
  }
  if (frames_ > 0) study.frames = frames_;
}

void BatchCommand::describe(Plan& plan, const Machine& machine) const {
  GridSource backlog(plan, shard_);
  if (std::error_code unreachable; std::filesystem::exists(output, unreachable)) {
    Results reader({output}, {warn});
    at_place(output, [&] { Catalog(reader.catalog()).absorb(plan.catalog()); });
    while (const Record* record = reader.next()) at_place(output, [&] { backlog.strike(*record); });
  }
  const RunSpace& space = plan.space();
  TimeLeft estimate(plan, backlog, machine);
  estimate.try_variants(never_stop);
  const double core_seconds = estimate.core_seconds();
  const double seconds =
      core_seconds / std::clamp<double>(static_cast<double>(backlog.missing()), 1, machine.threads);
  const std::size_t megabytes =
      job_megabytes(std::min(largest_group(plan, machine) * machine.threads, machine.shared_memory),
                    machine.threads);
  if (json) {
    return print_line(Fields()
                          .add("runs", backlog.planned())
                          .add("missing", backlog.missing())
                          .add("core_seconds", core_seconds)
                          .add("seconds", seconds)
                          .add("job_memory_mb", megabytes)
                          .json());
  }
  print_line(fmt::format(
      "{} runs, {} still to do (variants {}, rules {}, puzzles {}, frames {}, seeds {})",
      backlog.planned(), backlog.missing(), space.variants.size(), space.rules.size(),
      space.puzzles.size(), space.frames, space.seeds.size()));
  print_line(fmt::format(
      "about {} on {} threads, by short trials; less if runs stop early. Give its job {} MB",
      duration(seconds), machine.threads, megabytes));
}

int BatchCommand::carry_out(Plan& plan, Ending ending) {
  Machine machine = machine_flags.machine();
  if (dry_run_) {
    describe(plan, machine);
    return 0;
  }
  if (output.empty()) refuse("say where the results go, with -o FILE.h5");

  ShownGrid grid(plan, shard_, machine, *this);
  run_pipeline(grid, machine, destination(machine));
  const std::string summary = grid.summary();
  if (machine.stop->requested()) {
    tell(summary + "; stopped. The same command resumes.");
    return stopped_status();
  }
  release_stop_signals();
  if (quiet) return 0;
  tell(summary);
  if (json || shard_.count > 1) return 0;
  try {
    Results results({output});
    const Report report(results, {.frames = ReportOptions::brief_frames, .brief = true});
    print(page_text(ending == Ending::summary ? report.summary() : report.page(),
                    output_is_terminal()));
  } catch (const InputError& error) {
    warn(fmt::format("the runs are stored, but there is no report: {}", error.what()));
  }
  return 0;
}

}  // namespace e2lab
