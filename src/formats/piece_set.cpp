#include "src/formats/piece_set.hpp"

#include <set>

#include "src/formats/official.hpp"
#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {
namespace {

/// Where each colour lies: along the rim, after or before a grey side, or else facing inward.
struct ColourPlaces {
  explicit ColourPlaces(const std::vector<Sides>& pieces) {
    for (const Sides& piece : pieces) {
      for (int side = 0; side < 4; ++side) ++counts[piece[side]][place_of(piece, side)];
    }
    for (int colour = 1; colour <= max_colour; ++colour) {
      const auto [after, before, inward] = counts[colour];
      odd += (after + before + inward) % 2;
      unpaired += std::abs(after - before) + inward % 2;
      mixed += std::min(after + before, inward);
    }
  }
  static int place_of(const Sides& piece, int side) {
    return piece[(side + 3) % 4] == grey ? 0 : piece[(side + 1) % 4] == grey ? 1 : 2;
  }
  /// The sides of a piece whose colours mostly lie in the other kind of place.
  [[nodiscard]] int strays(const Sides& piece) const {
    int found = 0;
    for (int side = 0; side < 4; ++side) {
      const auto [after, before, inward] = counts[piece[side]];
      const int lead = (inward - after - before) * (place_of(piece, side) == 2 ? -1 : 1);
      found += piece[side] != grey && lead > 0 ? 1 : 0;
    }
    return found;
  }

  std::array<std::array<int, 3>, max_colour + 1> counts{};
  int odd = 0;       // colours
  int unpaired = 0;  // sides that no perfect board could match
  int mixed = 0;     // sides that keep the rim's colours from being apart from the inner ones
};

struct Reading {
  Puzzle puzzle;
  std::string sides;
  int grey;
  ColourPlaces colours;
};

/// All of a set's, with -1 for a grey that is past the colours.
using Numbers = std::vector<int>;

bool has(const Numbers& numbers, int number) { return std::ranges::count(numbers, number) > 0; }

Numbers numbers_of(const PieceSet& set, int given_grey) {
  if (std::ssize(set.pieces) > max_side * max_side)
    refuse("{} pieces are past the limit of {}", set.pieces.size(), max_side * max_side);
  Numbers all;
  for (const auto& [place, numbers] : set.pieces) {
    for (const int number : numbers) {
      if (number > max_colour && number != given_grey && number != 255 && number != max_grey)
        refuse("{}: colour {} is past the limit of {}", place, number, max_colour);
      all.push_back(number > max_colour ? -1 : number);
    }
  }
  if (has(all, -1) && has(all, 0) && has(all, max_colour))
    refuse("its colours from 0 are past the limit of {}", max_colour);
  return all;
}

/// Grey becomes 0, and the colours below it move up to make room.
std::vector<Sides> pieces_as(const Numbers& numbers, std::string_view sides, int grey_number) {
  const int moved_below = grey_number == -1 && has(numbers, 0) ? max_colour + 1 : grey_number;
  std::vector<Sides> pieces(numbers.size() / 4);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const int number = numbers[i / 4 * 4 + sides.find("urdl"[i % 4])];
    pieces[i / 4][i % 4] = number == grey_number ? grey : number + (number < moved_below ? 1 : 0);
  }
  return pieces;
}

std::vector<Reading> readings_that_fit(const Numbers& numbers, Grid stated,
                                       const std::vector<std::string>& orders, int given_grey) {
  std::vector<Reading> readings;
  for (const int number : std::set(numbers.begin(), numbers.end())) {
    if (has(numbers, -1) ? number != -1 : given_grey >= 0 && number != given_grey) continue;
    for (const std::string& sides : orders) {
      const std::vector<Sides> pieces = pieces_as(numbers, sides, number);
      for (int height = min_side; height <= max_side; ++height) {
        const Grid grid{static_cast<int>(pieces.size()) / height, height};
        const bool allowed = stated == Grid{} ? grid.width >= height : grid == stated;
        if (!allowed || grid.cells() != std::ssize(pieces) || !fits_rim(pieces, grid)) continue;
        Puzzle puzzle{"", grid, pieces};
        readings.push_back({std::move(puzzle), sides, number, ColourPlaces(pieces)});
      }
    }
  }
  return readings;
}

/// Names the piece at fault, if one stands out.
[[noreturn]] void refuse_unfitting(const PieceSet& set, const Numbers& numbers,
                                   const std::vector<std::string>& orders, int grey_number) {
  if (2 * std::ranges::count(numbers, -1) > std::ranges::count(numbers, grey_number))
    grey_number = -1;
  if (grey_number != -1 && has(numbers, -1))
    refuse("{}: it has an empty field or -1, but other pieces have {} for grey",
           set.pieces[(std::ranges::find(numbers, -1) - numbers.begin()) / 4].place, grey_number);
  for (const std::string& sides : orders) {
    const std::vector<Sides> pieces = pieces_as(numbers, sides, grey_number);
    const ColourPlaces colours(pieces);
    const auto strays = [&](const Sides& piece) { return colours.strays(piece); };
    const auto worst = std::ranges::max_element(pieces, {}, strays);
    if (colours.mixed > 0 && colours.mixed <= 4 &&
        std::ranges::count(pieces, strays(*worst), strays) == 1)
      refuse("{}: this piece has a grey side too many or too few to fit the rim",
             set.pieces[worst - pieces.begin()].place);
  }
  std::array<int, 5> with_greys{};
  for (const Sides& piece : pieces_as(numbers, "urdl", grey_number))
    ++with_greys[std::ranges::count(piece, grey)];
  refuse(
      "its {} pieces make no board: with {} as grey, {} have two grey sides and {} have one; is it "
      "cut short, or are --grey, --sides or --columns wrong?",
      set.pieces.size(), grey_number, with_greys[2], with_greys[1]);
}

/// Keeps the readings that the pieces themselves speak for.
void weigh_colours(std::vector<Reading>& readings) {
  prefer(readings, [](const Reading& each) { return is_official(each.puzzle); });
  prefer(readings, [](const Reading& each) { return each.colours.unpaired == 0; });
  // A board of two rows has no inner colours.
  prefer(readings, [](const Reading& each) {
    const Grid grid = each.puzzle.grid;
    return each.colours.mixed == 0 && std::min(grid.width, grid.height) > min_side;
  });
  // A mistyped side or two leave it nearly so.
  prefer(readings, [](const Reading& each) { return each.colours.unpaired <= 4; });
  prefer(readings, [](const Reading& each) { return each.grey == 0; });
  // These two are mirror images, with the same scores and as many solutions.
  prefer(readings, [](const Reading& each) { return each.sides != "uldr"; });
}

}  // namespace

void warn_if_unsolvable(const std::vector<Sides>& pieces, const ReadOptions& options) {
  if (const ColourPlaces colours(pieces); colours.odd > 0) {
    options.warn(
        fmt::format("{} colours occur an odd number of times, so no perfect board exists; is a "
                    "piece mistyped or the file cut short?",
                    colours.odd));
  } else if (colours.unpaired > 0) {
    options.warn(
        "its rim's colours do not pair up, so no perfect board exists; are its sides in another "
        "order?");
  }
}

bool PieceSet::is_sound(const ReadOptions& options) const {
  const auto orders = stated_order.empty() ? side_orders : std::vector{stated_order};
  // One mistyped side leaves two colours odd.
  return std::ranges::any_of(readings_that_fit(numbers_of(*this, options.grey), grid, orders, -1),
                             [](const Reading& reading) { return reading.colours.odd <= 2; });
}

Puzzle PieceSet::puzzle(const ReadOptions& options) const {
  if (grid != Grid{} && grid.cells() != std::ssize(pieces))
    refuse("a {}x{} board needs {} pieces, but there are {}", grid.width, grid.height, grid.cells(),
           pieces.size());
  const Numbers numbers = numbers_of(*this, options.grey);
  if (all_stated) return {"", grid, pieces_as(numbers, "urdl", has(numbers, -1) ? -1 : 0), pins};
  const std::string stated = options.sides.empty() ? stated_order : options.sides;
  const auto orders = stated.empty() ? side_orders : std::vector{stated};
  std::vector<Reading> readings = readings_that_fit(numbers, grid, orders, options.grey);
  if (readings.empty())
    refuse_unfitting(*this, numbers, orders, std::clamp(options.grey, 0, max_colour));
  weigh_colours(readings);
  auto& [puzzle, sides, grey_number, colours] = readings[0];
  puzzle.pins = pins;
  if (readings.back().grey != grey_number)
    refuse("grey could be {} or {}; say which with --grey", grey_number, readings.back().grey);
  if (readings.size() > 1)
    refuse("its side order could be {} or {}, which are different puzzles; say which with --sides",
           sides, readings[1].sides);
  if (stated.empty() && colours.unpaired > 0 &&
      ColourPlaces(pieces_as(numbers, "ulrd", grey_number)).unpaired == 0)
    refuse("its first and last sides seem opposite; name them, as in --columns up,left,right,down");
  if (is_official(puzzle)) {
    options.warn(fmt::format(
        "this is the official set, with side order {} and {} as grey; a piece list pins no clues",
        sides, grey_number));
    return puzzle;
  }
  if (grid == Grid{} && puzzle.grid.width != puzzle.grid.height) {
    // Without its last piece, a 16x16 set has the rim of a 17x15 one.
    const std::string size = fmt::format("{} {}", puzzle.grid.width, puzzle.grid.height);
    if (colours.odd > 0)
      refuse(
          "its {} pieces look cut short: some colours have no partner. If it is whole, begin it "
          "with the line '{}'",
          pieces.size(), size);
    options.warn(
        fmt::format("assumed the width and height {}; a first line with both settles it", size));
  }
  if (options.grey < 0 && grey_number > 0)
    options.warn(fmt::format("assumed that {} is grey; --grey settles it", grey_number));
  if (stated.empty())
    options.warn(fmt::format("assumed the side order {}{}; --sides settles it", sides,
                             sides == "urdl" ? ", and not its mirror image uldr" : ""));
  return puzzle;
}

}  // namespace e2lab
