#include "batch/store/boards.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <filesystem>

#include "batch/store/results.hpp"
#include "src/util/error.hpp"
#include "src/util/file_claims.hpp"

namespace e2lab {

Source boards_text(const std::string& argument) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(argument, absent) || access(argument.c_str(), R_OK) != 0 ||
      Descriptor(argument, O_RDONLY).read(0, 4) != "\x89HDF")
    return read_argument(argument, max_list_bytes);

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
