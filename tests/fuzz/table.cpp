// The table reader: as a piece list, and as placements on a small puzzle, with and without columns.
#include "src/formats/resolve.hpp"
#include "src/puzzle/generate.hpp"
#include "src/util/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace e2lab;
  static const Puzzle puzzle = generate_puzzle({4, 4}, 5, 2, 1).puzzle;
  std::string_view text(bytes, size);
  ReadOptions options{.expected = puzzle.grid};
  try {
    // A first line that begins with a dash stands for --columns.
    if (text.starts_with('-')) {
      const Columns columns = Columns::parse(take_line(text).substr(1));
      (columns.place_pieces() ? options.placement_columns : options.piece_columns) = columns;
    }
    place_board(read_document({"input", std::string(text)}, options), &puzzle, options);
  } catch (const InputError&) {
    return 0;  // a refusal is a right answer; any other exception is a finding
  }
  return 0;
}
