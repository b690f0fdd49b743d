// Every puzzle and board format: read, placed, drawn, and written again.
#include "src/formats/board_list.hpp"
#include "src/formats/convert.hpp"
#include "src/formats/draw.hpp"
#include "src/formats/resolve.hpp"
#include "src/util/error.hpp"

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  using namespace e2lab;
  try {
    const Document document =
        read_document(split_boards({"input", std::string(bytes, size)}).back(), {});
    const PlacedBoard placed = place_board(document, nullptr, {});
    draw_text(placed.puzzle.grid, placed.edges, false,
              size % 2 == 0 ? Picture::board : Picture::pieces);
    const auto& formats = document.has_board() ? board_formats : puzzle_formats;
    convert(document, nullptr, formats[size % formats.size()], {});
  } catch (const InputError&) {
    return 0;  // a refusal is a right answer; any other exception is a finding
  }
  return 0;
}
