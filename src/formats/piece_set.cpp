#include "src/formats/piece_set.hpp"

#include <algorithm>
#include <bit>
#include <set>

#include "src/formats/colours.hpp"
#include "src/puzzle/builtin.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

using Numbers = std::vector<std::array<int, 4>>;

struct Reading {
  Puzzle puzzle;
  std::string sides;
  int grey;
};

std::set<int> numbers_in(const Numbers& numbers) {
  std::set<int> used;
  for (const auto& piece : numbers) used.insert(piece.begin(), piece.end());
  return used;
}

/// Grey becomes 0. If 0 is a colour, the numbers below `moved_below` make room for it.
std::vector<Sides> pieces_as(const Numbers& numbers, std::string_view sides, int grey_number,
                             int moved_below) {
  std::vector<Sides> pieces(numbers.size());
  for (std::size_t i = 0; i < 4 * numbers.size(); ++i) {
    const int number = numbers[i / 4][sides.find("urdl"[i % 4])];
    pieces[i / 4][i % 4] = number == grey_number ? grey : number + (number < moved_below ? 1 : 0);
  }
  return pieces;
}

std::vector<Reading> readings_that_fit(const Numbers& numbers, Grid header,
                                       const std::vector<std::string>& orders, int given_grey) {
  std::vector<Reading> readings;
  const auto count = static_cast<int>(numbers.size());
  const std::set<int> used = numbers_in(numbers);
  for (const int number : used) {
    if (used.contains(-1) ? number != -1 : given_grey >= 0 && number != given_grey) continue;
    const int moved_below = number == -1 && used.contains(0) ? max_colour + 1 : number;
    for (const std::string& sides : orders) {
      const std::vector<Sides> pieces = pieces_as(numbers, sides, number, moved_below);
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

[[noreturn]] void refuse_unfitting(const Numbers& numbers, int grey_number) {
  if (numbers_in(numbers).contains(-1)) grey_number = -1;
  std::array<int, 5> with_greys{};
  for (const auto& piece : numbers) ++with_greys[std::ranges::count(piece, grey_number)];
  refuse(
      "its {} pieces make no board: with {} as grey, {} have two grey sides and {} have one; is it "
      "cut short, or are --grey, --sides or --columns wrong?",
      numbers.size(), grey_number, with_greys[2], with_greys[1]);
}

void explain_assumptions(const std::vector<Reading>& readings, bool order_is_known,
                         const ReadOptions& options) {
  const Reading& chosen = readings[0];
  std::vector<std::string> other_orders;
  for (const Reading& other : readings) {
    if (other.grey != chosen.grey && chosen.grey != 0)
      refuse("grey could be {} or {}; say which with --grey", chosen.grey, other.grey);
    if (other.grey == chosen.grey && other.sides != chosen.sides)
      other_orders.push_back(other.sides);
  }
  if (options.grey < 0 && chosen.grey > 0)
    options.warn(fmt::format("assumed that {} is grey; --grey settles it", chosen.grey));
  if (order_is_known) return;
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
    for (const Colour colour : piece) odd ^= std::uint64_t{1} << (colour & max_colour);
  }
  return std::popcount(odd >> 1U);
}

bool PieceSet::is_sound() const {
  // One mistyped side leaves two colours odd.
  return std::ranges::any_of(
      readings_that_fit(numbers, grid, side_orders, -1),
      [](const Reading& reading) { return odd_colours(reading.puzzle.pieces) <= 2; });
}

Puzzle PieceSet::puzzle(const ReadOptions& options) const {
  if (numbers.size() > std::size_t{max_side} * max_side)
    refuse("{} pieces are past the limit of {}", numbers.size(), max_side * max_side);
  if (const std::set<int> used = numbers_in(numbers);
      used.contains(-1) && used.contains(0) && used.contains(max_colour))
    refuse("its colours from 0 are past the limit of {}", max_colour);
  const std::string stated = options.sides.empty() || by_hand ? stated_order : options.sides;
  std::vector<std::string> orders = {stated.empty() ? usual_order : stated};
  for (const std::string& order : side_orders) {
    if (order != orders[0] && options.sides.empty() && !by_hand) orders.push_back(order);
  }
  std::vector<Reading> readings = readings_that_fit(numbers, grid, orders, options.grey);
  for (const Reading& reading : readings) {
    if (!match_colours(reading.puzzle.pieces, official_puzzle().pieces)) continue;
    options.warn(fmt::format(
        "this is the official set, with side order {} and {} as grey; a piece list pins no clues",
        reading.sides, reading.grey));
    return reading.puzzle;
  }
  if (!stated.empty())
    std::erase_if(readings, [&](const Reading& reading) { return reading.sides != stated; });
  if (readings.empty()) refuse_unfitting(numbers, std::max(options.grey, 0));

  const Puzzle& puzzle = readings[0].puzzle;
  if (grid == Grid{} && puzzle.grid.width != puzzle.grid.height) {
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
  explain_assumptions(readings, !stated.empty(), options);
  return puzzle;
}

}  // namespace e2lab
