#include "batch/store/boards.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <filesystem>

#include "batch/store/results.hpp"
#include "src/formats/board_list.hpp"
#include "src/util/error.hpp"
#include "src/util/file_claims.hpp"

namespace e2lab {

namespace {

bool is_results_file(const std::string& path) {
  std::error_code absent;
  return std::filesystem::is_regular_file(path, absent) && access(path.c_str(), R_OK) == 0 &&
         Descriptor(path, O_RDONLY).read(0, 4) == "\x89HDF";
}

}  // namespace

KnownBoards known_boards(const std::string& argument, const ReadOptions& options) {
  if (!is_results_file(argument)) {
    const auto read = [options, sources = split_boards(boards_text(argument))](Grid grid) {
      ReadOptions sized = options;
      sized.expected = grid;
      std::vector<Document> documents;
      documents.reserve(sources.size());
      for (const Source& source : sources) documents.push_back(read_document(source, sized));
      return documents;
    };
    return {read, options};
  }
  claim_input(argument);
  std::vector<Document> documents;
  for (Results results({argument}); const Record* record = results.next();) {
    const Puzzle& puzzle = results.index().puzzle(*record);
    if (!record->is_bare_score())
      documents.push_back({.source = fmt::format("{}, row {}", argument, results.place().row),
                           .grid = puzzle.grid,
                           .edges = puzzle.edges(record->board)});
  }
  return {[documents = std::move(documents)](Grid) { return documents; }, options};
}

Source boards_text(const std::string& argument) {
  if (!is_results_file(argument)) return read_argument(argument, max_list_bytes);
  claim_input(argument);
  Results results({argument});
  const std::vector<PuzzleEntry>& puzzles = results.catalog().puzzles;
  Source source{.name = argument, .lines_are_rows = true};
  while (const Record* record = results.next()) {
    if (!record->is_bare_score())
      source.text +=
          fmt::format(R"({{"puzzle":{},"board":[{}]}})",
                      std::ranges::find(puzzles, record->puzzle, &PuzzleEntry::name)->instance,
                      fmt::join(record->board, ","));
    source.text += '\n';
    if (source.text.size() > max_list_bytes)
      refuse("{}: it has too many boards to take at once; choose some with `export --min-score`",
             argument);
  }
  if (trim(source.text).empty()) refuse("{}: it has no run with a board yet", argument);
  return source;
}

}  // namespace e2lab
