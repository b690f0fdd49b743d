#include <algorithm>
#include <filesystem>

#include "batch/cli/console.hpp"
#include "batch/cli/shared_flags.hpp"
#include "batch/report/report.hpp"
#include "batch/row_text.hpp"
#include "batch/run/grid.hpp"
#include "src/formats/link.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

constexpr std::uint64_t baseline_iterations = 20'000'000;

void describe_plan(Plan& plan, Shard shard, const Arguments& arguments, const Machine& machine) {
  Backlog backlog(plan, shard);
  const std::string path = arguments.text("--output");
  if (std::error_code unreachable; std::filesystem::exists(path, unreachable)) {
    StoreReader reader(path);
    at_place(path, [&] { Catalog(reader.catalog()).absorb(plan.catalog()); });
    while (const Record* record = reader.next_unscored())
      at_place(path, [&] { backlog.strike(*record); });
  }
  const Axes& axes = plan.axes();
  const double core_seconds = estimate_seconds(plan, backlog, machine);
  const double seconds =
      core_seconds / std::clamp<double>(static_cast<double>(backlog.missing()), 1, machine.threads);
  if (arguments.has("--json")) {
    return print_line(RowText()
                          .add("runs", backlog.planned())
                          .add("missing", backlog.missing())
                          .add("core_seconds", core_seconds)
                          .add("seconds", seconds)
                          .line());
  }
  print_line(fmt::format(
      "{} runs, {} still to do (variants {}, rules {}, puzzles {}, frames {}, seeds {})",
      backlog.planned(), backlog.missing(), axes.variants.size(), axes.rules.size(),
      axes.puzzles.size(), axes.frames, axes.seeds.size()));
  print_line(fmt::format("about {} on {} threads, by short trials; less if runs stop early",
                         duration(seconds), machine.threads));
}

void write_frames(Plan& plan, const Arguments& arguments) {
  std::string lines;
  for (std::uint64_t index = 0; index < plan.axes().size();
       index += plan.variants().size() * plan.axes().rules.size()) {
    const Axes::Point point = plan.axes().point(index);
    lines += letters_of(plan.puzzles()[point.puzzle].edges(plan.given(point))) + '\n';
  }
  const std::string path = arguments.text("--frames-to");
  // Its own text counts as its own file, so that the same command resumes.
  path == "-" ? print(lines) : write_file(path, lines, arguments.has("--force"), lines);
}

int carry_out(Plan& plan, const Arguments& arguments) {
  Machine machine = machine_of(arguments);
  const Shard shard =
      at_place("--shard", [&] { return Shard::parse(arguments.text("--shard", "0/1")); });
  if (arguments.has("--dry-run")) {
    describe_plan(plan, shard, arguments, machine);
    return 0;
  }
  if (!arguments.has("--output") && !arguments.has("--frames-to"))
    refuse("say where the results go, with -o FILE.h5");
  if (arguments.has("--frames-to")) write_frames(plan, arguments);
  if (!arguments.has("--output")) return 0;

  const std::string path = arguments.text("--output");
  const bool json = arguments.has("--json");
  const bool quiet = arguments.has("--quiet");
  std::optional<Progress> progress;
  std::uint64_t missing = 0;
  machine.stop = &catch_stop_signals();
  run_grid(plan, shard, path, machine, arguments.command_line,
           {.begun =
                [&](const Backlog& backlog) {
                  missing = backlog.missing();
                  if (!quiet)
                    tell(fmt::format("{} runs to do, {} already in {}; threads {}, {}", missing,
                                     backlog.planned() - missing, path, machine.threads,
                                     machine.kernels->name));
                  progress.emplace(missing, quiet || (json && output_is_terminal()));
                },
            .stored =
                [&](const Job& job, const Record& record) {
                  if (json) {
                    print_line(record_json(record, *job.puzzle));
                    flush_output();
                  }
                  progress->advance(record.score);
                }});
  const std::uint64_t done = progress->done();
  const std::string summary =
      fmt::format("{}/{} runs finished in {}", done, missing, duration(progress->seconds()));
  progress.reset();
  if (*machine.stop) {
    tell(summary + "; stopped. The same command resumes.");
    return stopped_status();
  }
  release_stop_signals();
  if (quiet) return 0;
  tell(summary);
  if (json || shard.count > 1) return 0;
  StoreReader reader(path);
  print(page_text(report_page(path, reader, {.frames = 20}), output_is_terminal()));
  return 0;
}

void apply_frames(const Arguments& arguments, Study& study) {
  if (arguments.has("--frames-from")) {
    study.frames_from = arguments.text("--frames-from");
    study.frames = 0;
  }
  study.frames = arguments.small("--frames", 1, max_frames, study.frames);
}

int grid(const Arguments& arguments) {
  const Source source = study_source(arguments.text("STUDY", "repair-study"));
  if (arguments.has("--print")) {
    print(source.text);
    return 0;
  }
  Study study = read_study(source);
  if (arguments.has("--variants"))
    study.variants = study.select(mentions_of(arguments, "--variants"));
  for (Variant& variant : study.variants) variant = with_settings(variant, settings_of(arguments));
  apply_axes(arguments, study);
  apply_frames(arguments, study);
  Plan plan(study, budget_of(arguments), read_options_of(arguments));
  return carry_out(plan, arguments);
}

int cas(const Arguments& arguments) {
  Study study{.known = builtin_variants(), .budget = {baseline_iterations}, .frames = 20};
  apply_axes(arguments, study);
  apply_frames(arguments, study);
  std::vector<Setting> settings = {
      {"width", std::to_string(arguments.whole("--width", 1, max_beam_width, 1024))},
      {"shell", arguments.text("--shell", "beam")}};
  std::ranges::copy(settings_of(arguments), std::back_inserter(settings));
  // The row is called cas whatever its width and shell; the file keeps its recipe.
  Variant beam = variant_named(study.known, "cas");
  for (const auto& [key, value] : settings) beam.recipe.set(key, value);
  beam.change = beam.recipe.text();
  study.variants = {beam};
  const int baseline_frames = arguments.small("--baseline", 0, max_frames);
  if (baseline_frames > 0)
    study.variants.emplace_back(variant_named(study.known, "cas-baseline")).frame_limit =
        baseline_frames;
  for (const Variant& arm : study.select(mentions_of(arguments, "--variants"))) {
    if (std::ranges::count(study.variants, arm.name, &Variant::name) == 0)
      study.variants.push_back(arm);
  }
  Plan plan(study, budget_of(arguments), read_options_of(arguments));
  if (baseline_frames > plan.axes().frames)
    warn(fmt::format("--baseline {} is more than the {} frames; it runs on them all",
                     baseline_frames, plan.axes().frames));
  return carry_out(plan, arguments);
}

Flags batch_flags() {
  return joined({{puzzle_flag("One puzzle: a built-in name or a file"),
                  {"--puzzles", "A,B", "Several puzzles", {}, puzzle_flag().hints},
                  {"--seed", "N", "One seed"},
                  {"--seeds", "1-10", "Seeds and ranges of them, with commas"},
                  rules_flag(),
                  set_flag()},
                 budget_flags(),
                 {{"--shard", "I/N", "Do only part I of N, with I from 0"},
                  {"--dry-run", "", "Count the runs and estimate their time"},
                  {"--json", "", "Print each run as JSON, once it is stored"},
                  quiet_flag()},
                 machine_flags(),
                 reading_flags()});
}

}  // namespace

Command grid_command() {
  return {"grid", "Variants x puzzles x seeds, on every core, into HDF5",
          "e2lab grid repair-study --seeds 1-10 -o study.h5",
          joined({{{"STUDY",
                    "NAME|FILE",
                    "A TOML file or a built-in study (default: repair-study)",
                    {},
                    builtin_study_names()},
                   output_flag("The results file. The same command again resumes"),
                   {"--print", "", "Print the study file, to copy and change"},
                   {"--variants",
                    "A,B",
                    "Run these, of the study's or the built-in variants",
                    {},
                    builtin_variant_names()},
                   {"--frames", "N", "Run each variant from the same N perfect frames"},
                   {"--frames-from", "FILE", "Take the frames from these boards, one a line"}},
                  batch_flags()}),
          grid};
}

Command cas_command() {
  return {
      "cas", "Perfect frames, then a beam ring by ring",
      "e2lab cas --frames 200 --baseline 8 -o cas.h5",
      joined(
          {{output_flag("The results file. The same command again resumes"),
            {"--frames", "N", "How many distinct perfect frames (default 20)"},
            {"--frames-from", "FILE", "Take the outer rings of these boards, one a line"},
            {"--frames-to", "FILE", "Write the frames, one a line; without -o, do no more"},
            force_flag(),
            {"--width", "W", "The beam's width (default 1024)"},
            {"--shell", "KIND", "How a ring is filled (default beam)", {"beam", "mip", "guided"}},
            {"--baseline", "N",
             "Also run the baseline arm on the first N frames, by default for 20 M iterations"},
            {"--variants",
             "A,B",
             "More arms on the same frames, such as cas-refine",
             {},
             builtin_variant_names()}},
           batch_flags()}),
      cas};
}

}  // namespace e2lab
