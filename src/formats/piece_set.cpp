#include "src/formats/piece_set.hpp"

#include <map>
#include <utility>

#include "src/formats/official.hpp"
#include "src/formats/table.hpp"
#include "src/util/error.hpp"

namespace e2lab {
namespace {

/// Where each colour lies: along the rim, after or before a grey side, or else facing inward.
struct ColourPlaces {
  explicit ColourPlaces(const std::vector<Sides>& pieces) {
    for (const Sides& piece : pieces) {
      for (int side = 0; side < 4; ++side) ++counts[piece[side]][place_of(piece, side)];
    }
    for (const auto& [after, before, inward] : std::span(counts).subspan(1)) {
      odd += (after + before + inward) % 2;
      unpaired += std::abs(after - before) + inward % 2;
      mixed += std::min(after + before, inward);
    }
  }
  static int place_of(const Sides& piece, int side) {
    return piece[(side + 3) % 4] == grey ? 0 : piece[(side + 1) % 4] == grey ? 1 : 2;
  }

  std::array<std::array<int, 3>, max_colour + 1> counts{};
  int odd = 0;       // colours
  int unpaired = 0;  // sides that no perfect board could match
  int mixed = 0;     // sides that keep the rim's colours from being apart from the inner ones
};

/// A set's tokens, any of which may be the grey. Numbers and letters keep their values, and other
/// names are numbered in sorted order.
struct Palette {
  Palette(const PieceSet& pieces, int given_grey) : set(pieces) {
    for (const std::string& token : set.tokens) ++counts[token];
    if (counts.size() > max_colour + 1)
      refuse("its {} colours are past the limit of {}", counts.size() - 1, max_colour);
    std::map<std::string, int> numbers, letters, names;
    for (const auto& [token, count] : counts) {
      if (to_number<unsigned>(token).value_or(~0U) <= max_colour) numbers[token] = std::stoi(token);
      if (token.size() == 1 && token >= "a" && token <= "z") letters[token] = token[0] - 'a';
      if (count > 1 && token != "-1") names.emplace(token, names.size());
    }
    // Two tokens may be of another kind: the grey, and a slip. But letters may go on from 9.
    const std::size_t enough = counts.size() - std::min<std::size_t>(2, counts.size() / 2);
    const auto is_digit = [&](auto& each) { return each.first != "x" && counts[each.first] > 1; };
    in_numbers = numbers.size() >= enough && std::ranges::none_of(letters, is_digit);
    values = in_numbers ? numbers : letters.size() >= enough ? letters : names;
    choose_grey(given_grey);
    const bool has_zero = std::ranges::any_of(values, [](auto& each) { return each.second == 0; });
    for (auto& [token, value] : values) value += has_zero && !values.contains(likely_grey) ? 1 : 0;
    for (std::size_t i = 0; i < set.tokens.size(); ++i) require_colour(i);
  }

  void choose_grey(int given) {
    likely_grey = in_numbers || values.empty() ? "0" : values.begin()->first;
    for (const char* name : {"frame", "edge", "border", "gray", "grey", "a", "x", "0"})
      likely_grey = values.contains(name) ? name : likely_grey;
    grey_is_known = given >= 0 && (in_numbers || counts.contains(std::to_string(given)));
    if (grey_is_known) likely_grey = std::to_string(given);
    for (const auto& [token, count] : counts) {
      // What is no colour, yet has sides enough for a rim, can only be the grey.
      if (values.contains(token) || count < 4 * min_side) continue;
      likely_grey = token;
      grey_is_known = true;
    }
  }

  void require_colour(std::size_t side) const {
    const std::string& token = set.tokens[side];
    if (token == likely_grey || (values.contains(token) && values.at(token) <= max_colour)) return;
    if (token == "-1")
      refuse("{}: it has an empty field or -1, but other pieces have {} for grey",
             set.places[side / 4], excerpt(likely_grey));
    refuse("{}: field {} is '{}', which is {}", set.places[side / 4], set.side_fields[side % 4] + 1,
           excerpt(token),
           in_numbers ? fmt::format("no number within the limit of {} colours", max_colour)
                      : "unlike the other pieces' colours");
  }

  /// Grey becomes 0, and the colours below it move up to make room.
  [[nodiscard]] std::vector<Sides> pieces(std::string_view order,
                                          const std::string& as_grey) const {
    const int moved_below = values.contains(as_grey) ? values.at(as_grey) : 0;
    std::vector<Sides> numbered(set.places.size());
    for (std::size_t i = 0; i < set.tokens.size(); ++i) {
      const std::string& token = set.tokens[i / 4 * 4 + order.find("urdl"[i % 4])];
      if (token != as_grey)
        numbered[i / 4][i % 4] = values.at(token) + (values.at(token) < moved_below ? 1 : 0);
    }
    return numbered;
  }

  const PieceSet& set;
  std::map<std::string, int> counts;
  std::map<std::string, int> values;
  bool in_numbers = false;
  std::string likely_grey;  // breaks a tie between readings, and is named where none fits
  bool grey_is_known = false;
};

struct Reading {
  Puzzle puzzle;
  std::string sides;
  std::string grey;
  ColourPlaces colours;
};

std::vector<std::string> side_orders_of(const std::string& stated) {
  return stated.empty() ? side_orders : std::vector{stated};
}

/// Each size, grey and side order with which the pieces make a rim.
std::vector<Reading> readings_of(const Palette& palette, const std::vector<std::string>& orders) {
  const auto cells = static_cast<int>(palette.set.places.size());
  std::vector<Reading> readings;
  for (int height = min_side; height <= max_side; ++height) {
    const Grid grid{cells / height, height};
    if (palette.set.grid == Grid{} ? grid.width < height : grid != palette.set.grid) continue;
    for (const auto& [token, count] : palette.counts) {
      if (grid.cells() != cells || count != 2 * (grid.width + height)) continue;
      if (palette.grey_is_known && token != palette.likely_grey) continue;
      for (const std::string& sides : orders) {
        const Puzzle puzzle{"", grid, palette.pieces(sides, token), palette.set.pins};
        if (fits_rim(puzzle.pieces, grid))
          readings.push_back({puzzle, sides, token, ColourPlaces(puzzle.pieces)});
      }
    }
  }
  return readings;
}

/// Names the piece at fault, if it alone puts colours of the rim inside, or inner ones on the rim.
[[noreturn]] void refuse_unfitting(const Palette& palette, const std::vector<std::string>& orders) {
  std::array<int, 5> with_greys{};
  for (const std::string& sides : orders) {
    std::vector<Sides> pieces = palette.pieces(sides, palette.likely_grey);
    std::vector<std::string> suspects;
    with_greys = {};
    for (std::size_t piece = 0; piece < pieces.size(); ++piece) {
      const Sides own = std::exchange(pieces[piece], {});
      if (ColourPlaces(pieces).mixed == 0) suspects.push_back(palette.set.places[piece]);
      pieces[piece] = own;
      ++with_greys[std::ranges::count(own, grey)];
    }
    if (suspects.size() == 1 && pieces.size() > 1)
      refuse("{}: this piece has a grey side too many or too few to fit the rim", suspects[0]);
  }
  refuse(
      "its {} pieces make no board: with {} as grey, {} have two grey sides and {} have one; is it "
      "cut short, or are --grey, --sides or --columns wrong?",
      palette.set.places.size(), excerpt(palette.likely_grey), with_greys[2], with_greys[1]);
}

/// Keeps the readings that the pieces themselves speak for.
void weigh_colours(std::vector<Reading>& readings, const std::string& likely_grey) {
  prefer(readings, [](const Reading& each) { return is_official(each.puzzle); });
  prefer(readings, [](const Reading& each) { return each.colours.unpaired == 0; });
  // A board of two rows has no inner colours.
  prefer(readings, [](const Reading& each) {
    const Grid grid = each.puzzle.grid;
    return each.colours.mixed == 0 && std::min(grid.width, grid.height) > min_side;
  });
  // A mistyped side or two leave it nearly so.
  prefer(readings, [](const Reading& each) { return each.colours.unpaired <= 4; });
  prefer(readings, [&](const Reading& each) { return each.grey == likely_grey; });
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

void PieceSet::add(const std::string& place, const std::vector<std::string_view>& fields) {
  if (places.size() == std::size_t{max_side} * max_side)
    refuse("{}: it is past the limit of {} pieces", place, places.size());
  places.push_back(place);
  for (const std::size_t index : side_fields) {
    const std::string_view field = trim(fields[index]).empty() ? "-1" : trim(fields[index]);
    const auto number = is_binary(field) ? to_number<int>(field, 2) : whole_number(field);
    tokens.push_back(number ? std::to_string(*number) : lower_case(field));
  }
}

int PieceSet::odd_colours() const {
  const std::vector<Reading> readings =
      readings_of(Palette(*this, -1), side_orders_of(stated_order));
  return readings.empty() ? max_colour : readings[0].colours.odd;
}

Puzzle PieceSet::puzzle(const ReadOptions& options) const {
  if (grid != Grid{}) require_size(grid, places.size());
  const Palette palette(*this, all_stated ? -1 : options.grey);
  if (all_stated && palette.in_numbers)
    return {"", grid, palette.pieces("urdl", palette.likely_grey), pins};
  const auto orders = side_orders_of(options.sides.empty() ? stated_order : options.sides);
  std::vector<Reading> readings = readings_of(palette, orders);
  if (readings.empty()) refuse_unfitting(palette, orders);
  weigh_colours(readings, palette.likely_grey);
  const auto& [puzzle, sides, as_grey, colours] = readings[0];
  const std::string_view by_hand = whole_number(as_grey) ? "--grey" : "a 0 in its place";
  if (readings.back().grey != as_grey)
    refuse("grey could be {} or {}; say which with {}", excerpt(as_grey),
           excerpt(readings.back().grey), by_hand);
  if (readings.size() > 1)
    refuse("its side order could be {} or {}, which are different puzzles; say which with --sides",
           sides, readings[1].sides);
  if (orders.size() > 1 && colours.unpaired > 0 &&
      ColourPlaces(palette.pieces("ulrd", as_grey)).unpaired == 0)
    refuse("its first and last sides seem opposite; name them, as in --columns up,left,right,down");
  if (is_official(puzzle)) {
    options.warn(fmt::format(
        "this is the official set, with side order {} and {} as grey; a piece list pins no clues",
        sides, excerpt(as_grey)));
    return puzzle;
  }
  if (grid == Grid{} && puzzle.grid.width != puzzle.grid.height) {
    // Without its last piece, a 16x16 set has the rim of a 17x15 one.
    const std::string size = fmt::format("{} {}", puzzle.grid.width, puzzle.grid.height);
    if (colours.odd > 0)
      refuse(
          "its {} pieces look cut short: some colours have no partner. If it is whole, begin it "
          "with the line '{}'",
          places.size(), size);
    options.warn(
        fmt::format("assumed the width and height {}; a first line with both settles it", size));
  }
  if (as_grey != palette.likely_grey)
    options.warn(fmt::format("assumed that {} is grey; {} settles it", excerpt(as_grey), by_hand));
  if (orders.size() > 1)
    options.warn(fmt::format("assumed the side order {}{}; --sides settles it", sides,
                             sides == "urdl" ? ", and not its mirror image uldr" : ""));
  return puzzle;
}

}  // namespace e2lab
