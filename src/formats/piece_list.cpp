#include "src/formats/piece_list.hpp"

#include <algorithm>
#include <bit>

#include "src/formats/colours.hpp"
#include "src/puzzle/builtin.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

struct Reading {
  Puzzle puzzle;
  std::string sides;
  int grey;
};

std::vector<Sides> listed_numbers(const std::vector<Row>& rows) {
  if (rows.size() > std::size_t{max_side} * max_side)
    refuse("{} pieces are past the limit of {}", rows.size(), max_side * max_side);
  const std::size_t columns = rows[0].fields.size();
  std::vector<Sides> numbers(rows.size());
  std::vector<bool> seen(rows.size());
  for (const Row& row : rows) {
    if (row.fields.size() != columns || columns < 4 || columns > 5) {
      refuse(
          "line {} has {} fields; every piece needs four colours, or every piece an id and four "
          "colours",
          row.line, row.fields.size());
    }
    const auto piece =
        columns == 5 ? row.whole(0, 1, static_cast<int>(rows.size())) - 1 : &row - rows.data();
    if (seen[piece]) refuse("line {}: id {} is given twice", row.line, piece + 1);
    seen[piece] = true;
    for (std::size_t i = 0; i < 4; ++i)
      numbers[piece][i] = row.whole(columns - 4 + i, 0, max_colour);
  }
  return numbers;
}

/// Grey becomes 0, and the numbers below it move up by one.
std::vector<Sides> pieces_as(const std::vector<Sides>& numbers, std::string_view sides,
                             int grey_number) {
  std::vector<Sides> pieces(numbers.size());
  for (std::size_t i = 0; i < 4 * numbers.size(); ++i) {
    const int number = numbers[i / 4][sides.find("urdl"[i % 4])];
    pieces[i / 4][i % 4] = number == grey_number ? grey : number + (number < grey_number ? 1 : 0);
  }
  return pieces;
}

std::vector<Reading> readings_that_fit(const std::vector<Sides>& numbers, Grid header,
                                       const std::vector<std::string>& orders, int given_grey) {
  std::vector<Reading> readings;
  const auto count = static_cast<int>(numbers.size());
  for (int number = 0; number <= max_colour; ++number) {
    if (given_grey >= 0 && number != given_grey) continue;
    for (const std::string& sides : orders) {
      const std::vector<Sides> pieces = pieces_as(numbers, sides, number);
      for (int height = min_side; height <= max_side; ++height) {
        const Grid grid{count / height, height};
        const bool allowed = header == Grid{} ? grid.width >= height : grid == header;
        if (!allowed || grid.cells() != count || !fits_rim(pieces, grid)) continue;
        Puzzle puzzle{"", grid, pieces};
        readings.push_back({std::move(puzzle), sides, number});
      }
    }
  }
  return readings;
}

[[noreturn]] void refuse_unfitting(const std::vector<Sides>& numbers, int grey_number) {
  std::array<int, 5> with_greys{};
  for (const Sides& piece : numbers) ++with_greys[std::ranges::count(piece, grey_number)];
  refuse(
      "its {} pieces make no board: with {} as grey, {} have two grey sides and {} have one; is it "
      "cut short, or are --grey or --sides wrong?",
      numbers.size(), grey_number, with_greys[2], with_greys[1]);
}

void explain_assumptions(const std::vector<Reading>& readings, const ReadOptions& options) {
  const Reading& chosen = readings[0];
  std::vector<std::string> other_orders;
  for (const Reading& other : readings) {
    if (other.grey != chosen.grey && chosen.grey != 0)
      refuse("grey could be {} or {}; say which with --grey", chosen.grey, other.grey);
    if (other.grey == chosen.grey && other.sides != chosen.sides)
      other_orders.push_back(other.sides);
  }
  if (options.grey < 0 && chosen.grey != 0)
    options.warn(fmt::format("assumed that {} is grey; --grey settles it", chosen.grey));
  if (!options.sides.empty()) return;
  options.warn(
      fmt::format("assumed the side order {}{}", chosen.sides,
                  other_orders.empty()
                      ? ", the only one that fits"
                      : fmt::format("; it also fits {}, as another puzzle, and --sides settles it",
                                    join(other_orders, " and "))));
}

}  // namespace

int odd_colours(const std::vector<Sides>& pieces) {
  std::uint64_t odd = 0;
  for (const Sides& piece : pieces) {
    for (const Colour colour : piece) odd ^= std::uint64_t{1} << colour;
  }
  return std::popcount(odd >> 1U);
}

Puzzle read_piece_list(std::vector<Row> rows, const ReadOptions& options) {
  const bool lone_side = rows[0].fields.size() == 1;
  const Grid header = take_size_header(rows);
  const std::vector<Sides> numbers = listed_numbers(rows);
  std::vector<std::string> orders =
      options.sides.empty() ? side_orders : std::vector{options.sides};
  // A header with the side alone is the mark of the university course files.
  if (lone_side && header != Grid{} && options.sides.empty()) std::swap(orders[0], orders[1]);

  const std::vector<Reading> readings = readings_that_fit(numbers, header, orders, options.grey);
  if (readings.empty()) refuse_unfitting(numbers, std::max(options.grey, 0));
  for (const Reading& reading : readings) {
    if (!match_colours(reading.puzzle.pieces, official_puzzle().pieces)) continue;
    options.warn(fmt::format(
        "this is the official set, with side order {} and {} as grey; a piece list pins no clues",
        reading.sides, reading.grey));
    return reading.puzzle;
  }
  const Puzzle& puzzle = readings[0].puzzle;
  if (header == Grid{} && puzzle.grid.width != puzzle.grid.height) {
    // Without its last piece, a 16x16 set has the rim of a 17x15 one.
    const std::string size = fmt::format("{} {}", puzzle.grid.width, puzzle.grid.height);
    if (odd_colours(puzzle.pieces) > 0)
      refuse(
          "its {} pieces look cut short: some colours have no partner. If it is whole, begin it "
          "with the line '{}'",
          numbers.size(), size);
    options.warn(
        fmt::format("assumed the width and height {}; a first line with both settles it", size));
  }
  explain_assumptions(readings, options);
  return puzzle;
}

std::string piece_list(const Puzzle& puzzle) {
  std::string text = fmt::format("{} {}", puzzle.grid.width, puzzle.grid.height);
  for (const auto& [up, right, down, left] : puzzle.pieces)
    text += fmt::format("\n{} {} {} {}", up, right, down, left);
  return text;
}

}  // namespace e2lab
