#include "batch/store/boards.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <filesystem>

#include "batch/store/reader.hpp"
#include "src/util/error.hpp"
#include "src/util/file_claims.hpp"

namespace e2lab {

Source boards_text(const std::string& argument) {
  std::error_code absent;
  if (!std::filesystem::is_regular_file(argument, absent) || access(argument.c_str(), R_OK) != 0 ||
      Descriptor(argument, O_RDONLY).read(0, 4) != "\x89HDF")
    return read_argument(argument, max_list_bytes);

  claim_input(argument);
  StoreReader reader(argument);
  const std::vector<PuzzleEntry>& puzzles = reader.catalog().puzzles;
  Source source{argument};
  while (const Record* record = reader.next()) {
    if (record->is_bare_score()) continue;
    source.text +=
        fmt::format("{{\"puzzle\":{},\"board\":[{}]}}\n",
                    std::ranges::find(puzzles, record->puzzle, &PuzzleEntry::name)->instance,
                    fmt::join(record->board, ","));
    if (source.text.size() > max_list_bytes)
      refuse("{}: it has too many boards to take at once; choose some with `export --min-score`",
             argument);
  }
  if (source.text.empty()) refuse("{}: it has no run with a board yet", argument);
  return source;
}

}  // namespace e2lab
