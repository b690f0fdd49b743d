#include "batch/cli/ledger_file.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "batch/cli/console.hpp"
#include "batch/files/descriptor.hpp"
#include "batch/record/fields.hpp"
#include "batch/report/page.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

bool has_content(const std::string& path) {
  std::error_code absent;
  return std::filesystem::is_regular_file(path, absent) &&
         std::filesystem::file_size(path, absent) > 0;
}

std::string finding(const Ledger& ledger) {
  const PartCount total = ledger.total();
  if (ledger.goal == Goal::best) {
    const std::string breaks = counted(ledger.breaks(), "break");
    return ledger.complete()
               ? fmt::format("proved best: {} at the open cells", breaks)
               : fmt::format("NOT PROVED: the best fill so far has {}, and none has fewer than {}",
                             breaks, ledger.least_breaks());
  }
  if (ledger.goal == Goal::first && ledger.filled()) return "found a solution";
  if (!ledger.complete()) {
    return total.solutions == 0 ? "NOT COMPLETE: no solution so far"
                                : fmt::format("NOT COMPLETE: at least {} so far",
                                              counted(total.solutions, "solution"));
  }
  return total.solutions == 0
             ? "there is no solution"
             : fmt::format("{}, {} up to turns of the board", counted(total.solutions, "solution"),
                           total.up_to_turns);
}

}  // namespace

bool is_ledger_file(const std::string& path) {
  return has_content(path) && access(path.c_str(), R_OK) == 0 &&
         is_ledger_text(Descriptor(path, O_RDONLY).read(0, 64));
}

Ledger read_ledger_file(const std::string& path) {
  return at_place(path, [&] {
    try {
      const Descriptor file(path, O_RDONLY);
      return read_ledger(file.read(0, is_ledger_file(path) ? file.size() : 0));
    } catch (const std::system_error& error) {
      refuse("{}", error.code().message());
    }
  });
}

LedgerFile::LedgerFile(const std::string& path, bool will_write)
    : path_(path),
      lock_(will_write ? std::make_unique<WriteLock>(path) : nullptr),
      earlier_(has_content(path) ? std::optional(read_ledger_file(path)) : std::nullopt),
      output_(path, false, is_ledger_text) {}

void LedgerFile::add_to(Ledger& ledger) const {
  if (earlier_) at_place(path_, [&] { ledger.merge(*earlier_); });
}

void print_ledger(const Ledger& ledger, double seconds, bool json, bool with_instance) {
  const Puzzle& puzzle = ledger.puzzle;
  const PartCount total = ledger.total();
  const int points = score(puzzle.grid, puzzle.edges(ledger.board));
  const auto placed = std::ssize(ledger.board) - std::ranges::count(ledger.board, no_piece);
  const Ledger::LevelCount last =
      ledger.levels.empty() ? Ledger::LevelCount() : ledger.levels.rbegin()->second;
  if (json) {
    Fields fields;
    fields.add("solutions", total.solutions)
        .add("up_to_turns", total.up_to_turns)
        .add("nodes", total.nodes)
        .add("seconds", seconds)
        .add("complete", ledger.complete())
        .add("parts", last.parts)
        .add("parts_done", last.whole_parts())
        .add("score", points)
        .add("placed", placed);
    if (ledger.goal == Goal::best)
      fields.add("breaks", ledger.breaks()).add("least_breaks", ledger.least_breaks());
    return print_line(fields.add_board(puzzle, ledger.board, with_instance).json());
  }
  print_line(finding(ledger));
  print_line(fmt::format("{} placements in {} of {}{}", compact(static_cast<double>(total.nodes)),
                         last.whole_parts(), counted(last.parts, "part"),
                         seconds > 0 ? "; " + duration(seconds) : ""));
  print_line(ledger.filled()
                 ? fmt::format("score {} of {}", points, puzzle.grid.max_score())
                 : fmt::format(
                       "the largest partial board found without a break: {} of {} pieces, score {}",
                       placed, puzzle.grid.cells(), points));
  print_line(link_or_grid(puzzle, ledger.board));
}

}  // namespace e2lab
