#include "src/formats/minizinc.hpp"

#include "src/formats/piece_set.hpp"
#include "src/formats/table.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {

bool is_minizinc(std::string_view text) {
  return text.find("[|") != std::string_view::npos && text.find('=') < text.find("[|");
}

Puzzle read_minizinc(const std::vector<Line>& lines, const ReadOptions& options) {
  std::string text;
  for (const Line& line : lines) text.append(line.text.substr(0, line.text.find('%'))).append(" ");
  PieceSet set;
  for (const std::string_view statement : split(text, ";")) {
    const std::size_t equals = statement.find('=');
    if (equals == std::string_view::npos) continue;
    const std::string name = lower_case(trim(statement.substr(0, equals)));
    const std::string_view value = trim(statement.substr(equals + 1));
    if (name == "h" || name == "height") set.grid.height = whole_number(value).value_or(0);
    if (name == "w" || name == "width") set.grid.width = whole_number(value).value_or(0);
    if (!value.starts_with("[|")) continue;
    if (!set.numbers.empty())
      refuse("it has a second table, '{}', whose meaning is not known", excerpt(name));
    for (const std::string_view piece : split(value, "[|]")) {
      const std::vector<std::string_view> fields = split(piece, ", \t");
      if (fields.empty()) continue;
      std::array<int, 4>& numbers = set.numbers.emplace_back();
      for (std::size_t side = 0; side < 4; ++side) {
        numbers[side] = fields.size() == 4 ? whole_number(fields[side]).value_or(-2) : -2;
        if (numbers[side] < -1 || numbers[side] > max_colour)
          refuse("piece {}, '{}', is not four colours up to {}", set.numbers.size(), excerpt(piece),
                 max_colour);
      }
    }
  }
  if (set.grid.width == 0 || set.grid.height == 0) set.grid = {};
  if (set.grid != Grid{}) set.grid.validate();
  if (set.grid != Grid{} && set.grid.cells() != std::ssize(set.numbers))
    refuse("W and H ask for {} pieces, but there are {}", set.grid.cells(), set.numbers.size());
  return set.puzzle(options);
}

}  // namespace e2lab
