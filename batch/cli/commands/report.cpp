#include "batch/report/report.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/outputs.hpp"
#include "batch/cli/shared_flags.hpp"
#include "batch/plan/plan.hpp"

namespace e2lab {
namespace {

class ReportCommand : public Command {
 public:
  explicit ReportCommand(Flags& flags) {
    results_flag(flags, path_);
    const Flag html =
        flags.text("--html", "PATH", html_, "Write one self-contained page, with charts");
    const Flag markdown = flags.toggle("--markdown", markdown_, "Print the tables as Markdown");
    flags.toggle("--json", json_, "Print each variant's figures as JSON")
        .excludes(html)
        .excludes(markdown);
    target_flag(flags, options_.target, "For the time to a target (default: the median score)");
    flags.whole("--frames", "N", options_.frames, 0, max_frames,
                fmt::format("List the first N frames one by one (default {})", options_.frames));
    force_flag(flags, force_);
  }

  int run() override {
    StoreReader reader = open_results(path_);
    std::vector<Puzzle> puzzles;
    for (const PuzzleEntry& entry : reader.catalog().puzzles)
      puzzles.push_back(reader.puzzle(entry.name));
    require_reachable(options_.target, puzzles);
    if (json_) {
      print(digest_json(digest(reader, 0), options_.target));
      return 0;
    }
    std::optional<TextOutput> html;
    if (!html_.empty())
      html.emplace(html_, force_,
                   [](std::string_view text) { return text.starts_with(html_start); });
    const Page page = report_page(std::filesystem::path(path_).filename(), reader, options_);
    if (html) html->write(page_html(page));
    if (markdown_) {
      print(page_markdown(page));
    } else if (!html) {
      print(page_text(page, output_is_terminal()));
    }
    return 0;
  }

 private:
  std::string path_;
  std::string html_;
  bool markdown_ = false;
  bool json_ = false;
  bool force_ = false;
  ReportOptions options_;
};

}  // namespace

CommandInfo report_command() {
  return {"report", "Tables and statistics of a results file",
          "e2lab report study.h5 --html study.html", declare<ReportCommand>};
}

}  // namespace e2lab
