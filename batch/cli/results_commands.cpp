#include <algorithm>
#include <filesystem>

#include "batch/cli/console.hpp"
#include "batch/cli/shared_flags.hpp"
#include "batch/report/export.hpp"
#include "batch/report/report.hpp"
#include "batch/run/replay.hpp"
#include "batch/store/merge.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

Flag results_flag() {
  return {.names = "FILE",
          .value = "FILE.h5",
          .help = "A results file; a grid may still be writing it",
          .required = true};
}

int report(const Arguments& arguments) {
  arguments.exclude("--json", "--markdown");
  arguments.exclude("--json", "--html");
  const ReportOptions options{arguments.small("--target", 1, Grid{max_side, max_side}.max_score()),
                              static_cast<std::size_t>(arguments.whole(
                                  "--frames", 0, max_frames, ReportOptions::default_frames))};
  const std::string path = arguments.text("FILE");
  StoreReader reader(path);
  if (arguments.has("--json")) {
    print(digest_json(digest(reader, 0), options.target));
    return 0;
  }
  const Page page = report_page(std::filesystem::path(path).filename(), reader, options);
  if (arguments.has("--html"))
    write_file(arguments.text("--html"), page_html(page), arguments.has("--force"), html_start);
  if (arguments.has("--markdown")) {
    print(page_markdown(page));
  } else if (!arguments.has("--html")) {
    print(page_text(page, output_is_terminal()));
  }
  return 0;
}

int export_rows(const Arguments& arguments) {
  const bool csv = arguments.text("--format") == "csv";
  if (csv && arguments.has("--json")) refuse("give --json or --format csv, not both");
  StoreReader reader(arguments.text("FILE"));
  export_table(reader, arguments.text("--table", "runs"),
               csv ? RowText::Format::csv : RowText::Format::jsonl, print_line);
  return 0;
}

int merge(const Arguments& arguments) {
  const MergeOutcome outcome = merge_files(arguments.all("FILES"), arguments.text("--output"));
  for (const std::string& gap : outcome.gaps) warn("missing: " + gap);
  if (outcome.missing > 0)
    warn(fmt::format(
        "{} planned runs are in none of the files; the grid command on the merged file adds them",
        outcome.missing));
  print_line(arguments.has("--json")
                 ? RowText()
                       .add("runs", outcome.total)
                       .add("added", outcome.added)
                       .add("duplicates", outcome.duplicates)
                       .add("missing", outcome.missing)
                       .line()
                 : fmt::format("{} holds {} runs: {} added, {} duplicates dropped, {} missing",
                               arguments.text("--output"), outcome.total, outcome.added,
                               outcome.duplicates, outcome.missing));
  return 0;
}

int replay(const Arguments& arguments) {
  const Machine machine = machine_of(arguments);
  const auto ranges = [&](const std::string& name) {
    return arguments.has(name)
               ? std::optional(at_place(name, [&] { return Seeds(arguments.text(name)); }))
               : std::nullopt;
  };
  const std::optional<Seeds> rows = ranges("--rows");
  const std::optional<Seeds> seeds = ranges("--seeds");
  StoreReader reader(arguments.text("FILE"));
  std::vector<std::string> names;
  for (const VariantEntry& variant : reader.catalog().variants) names.push_back(variant.name);
  std::set<std::string> variants;
  for (const Mention& name : mentions_of(arguments, "--variants")) {
    if (std::ranges::count(names, name.text) == 0) refuse_choice("variant", name.text, names);
    variants.insert(name.text);
  }
  std::uint64_t replayed = 0;
  std::uint64_t differing = 0;
  const auto chosen = [&](std::uint64_t row, const Record& record) {
    return (!rows || rows->index_of(static_cast<std::int64_t>(row))) &&
           (!seeds || seeds->index_of(record.seed)) &&
           (variants.empty() || variants.contains(record.variant));
  };
  replay_rows(reader, chosen, machine, [&](const Record& stored, const Record& again) {
    const bool same = stored.outcome() == again.outcome();
    ++replayed;
    differing += same ? 0 : 1;
    if (arguments.has("--json")) {
      print_line(RowText()
                     .add_key(stored)
                     .add("score", stored.score)
                     .add("replayed_score", again.score)
                     .add("identical", same)
                     .line());
    } else if (!same) {
      print_line(fmt::format("differs: {}: stored {}, replayed {}", stored.describe(), stored.score,
                             again.score));
    }
  });
  if (replayed == 0) refuse("{}: it has no such run", arguments.text("FILE"));
  if (!arguments.has("--json"))
    print_line(fmt::format("{} of {} replayed runs are identical", replayed - differing, replayed));
  return differing == 0 ? 0 : 1;
}

}  // namespace

Command report_command() {
  return {"report",
          "Tables and statistics of a results file",
          "e2lab report study.h5 --html study.html",
          {results_flag(),
           {"--html", "PATH", "Write one self-contained page, with charts"},
           {"--markdown", "", "Print the tables as Markdown"},
           {"--json", "", "Print each variant's figures as JSON"},
           {"--target", "SCORE", "For the time to a target (default: the median score)"},
           {"--frames", "N",
            fmt::format("List the first N frames one by one (default {})",
                        ReportOptions::default_frames)},
           force_flag()},
          report};
}

Command export_command() {
  return {"export",
          "Runs, curves or best boards, to standard output",
          "e2lab export study.h5 --format csv > runs.csv",
          {results_flag(),
           {"--format", "FORMAT", "Default jsonl", {"jsonl", "csv"}},
           {"--json", "", "The same as --format jsonl"},
           {"--table", "TABLE",
            "Default runs. curves: every 200 iterations; best: of each variant on each puzzle",
            export_tables()}},
          export_rows};
}

Command merge_command() {
  Flag output = output_flag("The joined file; if it exists, it is added to");
  output.required = true;
  return {"merge",
          "Join shards: duplicates dropped, conflicts refused, gaps named",
          "e2lab merge shard-*.h5 -o study.h5",
          {{.names = "FILES",
            .value = "FILE.h5",
            .help = "The files to join",
            .required = true,
            .repeats = true},
           output,
           json_flag()},
          merge};
}

Command replay_command() {
  return {"replay", "Run stored rows again; exit 1 if a board differs",
          "e2lab replay study.h5 --rows 0-99",
          joined({{results_flag(),
                   {"--rows", "0-9", "Only these rows, counted from 0"},
                   {"--variants", "A,B", "Only these variants"},
                   {"--seeds", "1-10", "Only these seeds"},
                   json_flag()},
                  machine_flags()}),
          replay};
}

}  // namespace e2lab
