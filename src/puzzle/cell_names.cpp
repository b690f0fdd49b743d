#include "src/puzzle/cell_names.hpp"

#include <algorithm>
#include <set>

#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {

std::optional<int> row_named(std::string_view letters) {
  if (letters.empty() || letters.size() > 2) return std::nullopt;
  int row = 0;
  for (const char letter : lower_case(letters)) {
    if (letter < 'a' || letter > 'z') return std::nullopt;
    row = row * 26 + letter - 'a' + 1;
  }
  return row - 1;
}

std::optional<CellName> cell_named(std::string_view name) {
  const std::size_t digits = std::min(name.find_first_of("0123456789"), name.size());
  const auto row = row_named(name.substr(0, digits));
  const auto column = to_number<int>(name.substr(digits));
  if (!row || !column) return std::nullopt;
  return CellName{*row, *column - 1};
}

std::vector<int> cells_named(Grid grid, std::string_view list) {
  const auto corner = [&](std::string_view text) {
    const auto name = cell_named(trim(text));
    if (!name)
      refuse("'{}' is not a cell; write its row and column, as in A1:D5,H8", excerpt(text));
    if (name->row >= grid.height || name->column < 0 || name->column >= grid.width)
      refuse("{} is off the board, which runs from A1 to {}", excerpt(trim(text)),
             grid.describe(grid.cells() - 1));
    return *name;
  };
  std::set<int> cells;
  for (const std::string_view item : split(list, ",;")) {
    const std::size_t colon = item.find_first_of(":-");
    const CellName from = corner(item.substr(0, colon));
    const CellName to = colon == std::string_view::npos ? from : corner(item.substr(colon + 1));
    for (int row = std::min(from.row, to.row); row <= std::max(from.row, to.row); ++row) {
      for (int column = std::min(from.column, to.column);
           column <= std::max(from.column, to.column); ++column)
        cells.insert(row * grid.width + column);
    }
  }
  if (cells.empty()) refuse("it names no cell; write them as in A1:D5,H8");
  return {cells.begin(), cells.end()};
}

}  // namespace e2lab
