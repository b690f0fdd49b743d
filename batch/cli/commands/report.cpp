#include <fmt/format.h>

#include <filesystem>

#include "batch/report/report.hpp"

#include "batch/cli/command.hpp"
#include "batch/cli/console.hpp"
#include "batch/cli/outputs.hpp"
#include "batch/cli/shared_flags.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

class ReportCommand : public Command {
 public:
  explicit ReportCommand(Flags& flags) {
    results_flag(flags, paths_);
    const Flag html =
        flags.text("--html", "PATH", html_, "Write one self-contained page, with charts");
    const Flag figures =
        flags.text("--figures", "FOLDER", figures_, "Write each chart there, as an SVG file");
    const Flag markdown = flags.toggle("--markdown", markdown_, "Print the tables as Markdown");
    const Flag latex =
        flags.toggle("--latex", latex_, "Print the tables as LaTeX").excludes(markdown);
    const Flag table = flags
                           .text("--table", "WORDS", table_,
                                 "Print only the tables with these words in their heading")
                           .excludes(html)
                           .excludes(figures);
    flags.toggle("--json", json_, "Print each variant's figures as JSON")
        .excludes(table)
        .excludes(figures)
        .excludes(html)
        .excludes(markdown)
        .excludes(latex);
    flags.text("--baseline", "VARIANT", options_.baseline,
               "Compare each variant with this one, and not with its parent");
    flags.parsed(
        "--target", "440,max-20,95%",
        [this](const std::string& list) {
          for (const std::string& each : split_list(list))
            options_.targets.emplace_back().set_target(each);
        },
        "For the time to a target, or to several (default: the study's, or the median score)");
    flags.whole("--frames", "N", frames_, 0, max_frames,
                fmt::format("List the first N frames one by one (default {}; as plain text, {})",
                            ReportOptions::default_frames, ReportOptions::brief_frames));
    filter_.declare(flags);
    force_flag(flags, force_);
  }

  int run() override {
    Results results = open_results(paths_);
    options_.chosen = filter_.filter(results.catalog().variants);
    options_.brief = frames_ < 0 && html_.empty() && !markdown_ && !latex_;
    if (options_.brief) options_.frames = ReportOptions::brief_frames;
    if (frames_ >= 0) options_.frames = frames_;
    std::optional<TextOutput> html;
    if (!html_.empty())
      html.emplace(html_, force_,
                   [](std::string_view text) { return text.starts_with(html_start); });
    const Report report(results, options_);
    if (json_) {
      print(report.json());
      return 0;
    }
    Page page = report.page();
    if (!table_.empty())
      page = at_place("--table", [&] { return page.tables_about(table_, !latex_); });
    if (html) html->write(page_html(page));
    if (!figures_.empty()) write_figures(page);
    if (markdown_ || latex_) {
      print(latex_ ? page_latex(page) : page_markdown(page));
    } else if (!html && figures_.empty()) {
      print(page_text(page, output_is_terminal()));
    }
    return 0;
  }

 private:
  void write_figures(const Page& page) const {
    std::error_code failure;
    std::filesystem::create_directories(figures_, failure);
    if (failure) refuse("{}: cannot make that folder: {}", figures_, failure.message());
    // All are claimed first, so that a refusal leaves none written.
    std::vector<std::pair<TextOutput, std::string>> files;
    for (auto& [name, text] : page_figures(page))
      files.emplace_back(
          TextOutput(std::filesystem::path(figures_) / name, force_,
                     [](std::string_view old) { return old.starts_with(svg_start); }),
          std::move(text));
    for (const auto& [file, text] : files) file.write(text);
    tell(fmt::format("{} in {}", counted(files.size(), "chart"), figures_));
  }

  Words paths_;
  std::string html_;
  std::string figures_;
  std::string table_;
  int frames_ = -1;
  bool markdown_ = false;
  bool latex_ = false;
  bool json_ = false;
  bool force_ = false;
  RunFilterFlags filter_;
  ReportOptions options_;
};

const bool has_report = add_command<ReportCommand>(
    {"report", "The answer that results files give, with its tables and statistics",
     "e2lab report study.h5 --html study.html"});

}  // namespace
}  // namespace e2lab
