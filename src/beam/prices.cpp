#include "src/beam/prices.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <numeric>

#include "kernels/planes.hpp"
#include "src/formats/official.hpp"
#include "src/puzzle/builtin.hpp"
#include "src/util/embedded.hpp"
#include "src/util/error.hpp"
#include "src/util/random.hpp"

namespace e2lab {
namespace {

constexpr std::string_view price_digits =
    "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr double price_step = 0.025;
constexpr double price_a_side = 0.2;

/// The pieces in an order that their numbers and rotations do not change.
struct SortedPieces {
  explicit SortedPieces(std::vector<Sides> pieces) : order(pieces.size()) {
    for (Sides& sides : pieces) sides = smallest_turn(sides);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](int piece) { return pieces[piece]; });
    std::uint64_t hash = 0;
    for (const int piece : order) hash = combine(hash, packed(pieces[piece]));
    prefix = short_hash(hash) + ':';
  }

  std::vector<int> order;
  std::string prefix;
};

/// Empty unless the text is for these pieces.
std::vector<double> read_prices(const std::vector<Sides>& pieces, std::string_view text) {
  const SortedPieces sorted(pieces);
  if (!text.starts_with(sorted.prefix)) return {};
  text.remove_prefix(sorted.prefix.size());
  if (text.size() != pieces.size() ||
      text.find_first_not_of(price_digits) != std::string_view::npos)
    return {};
  std::vector<double> prices(pieces.size());
  for (std::size_t i = 0; i < text.size(); ++i)
    prices[sorted.order[i]] = price_step * static_cast<double>(price_digits.find(text[i]));
  return prices;
}

/// Where a colour lies.
struct ColourSpread {
  std::bitset<kernels::max_cells> pieces;
  int sides = 0;
  bool on_rim = false;
};

std::vector<Colour> colours_to_use_up(const Puzzle& puzzle) {
  std::vector<ColourSpread> spreads(puzzle.colours() + 1);
  for (std::size_t piece = 0; piece < puzzle.pieces.size(); ++piece) {
    const Sides& sides = puzzle.pieces[piece];
    for (int side = 0; side < 4; ++side) {
      ColourSpread& spread = spreads[sides[side]];
      spread.pieces.set(piece);
      ++spread.sides;
      spread.on_rim = spread.on_rim || sides[(side + 1) % 4] == grey;
    }
  }
  std::vector<Colour> rim;
  std::vector<Colour> inner;
  for (int colour = 1; colour < std::ssize(spreads); ++colour) {
    if (spreads[colour].sides == 0) continue;
    (spreads[colour].on_rim ? rim : inner).push_back(static_cast<Colour>(colour));
  }

  std::vector<Colour> best;
  double fewest = 1;
  for (const Colour outer : rim) {
    for (auto one = inner.begin(); one != inner.end(); ++one) {
      for (auto other = one + 1; other != inner.end(); ++other) {
        const auto& [a, b, c] = std::tie(spreads[outer], spreads[*one], spreads[*other]);
        const double pieces_a_side = static_cast<double>((a.pieces | b.pieces | c.pieces).count()) /
                                     (a.sides + b.sides + c.sides);
        if (pieces_a_side < fewest) {
          fewest = pieces_a_side;
          best = {outer, *one, *other};
        }
      }
    }
  }
  return best;
}

/// Empty unless the pieces are the official ones.
std::vector<double> official_prices(const Puzzle& puzzle) {
  const std::string_view table = trim(embedded_text("official-prices.txt"));
  if (auto prices = read_prices(puzzle.pieces, table); !prices.empty()) return prices;
  // A user's file may number the official colours in its own way.
  const auto colours = match_colours(puzzle.pieces, official_puzzle().pieces);
  return colours ? read_prices(recoloured(puzzle.pieces, *colours), table) : std::vector<double>();
}

}  // namespace

std::vector<double> prices_by_colour(const Puzzle& puzzle) {
  const std::vector<Colour> colours = colours_to_use_up(puzzle);
  std::vector<double> prices;
  for (const Sides& sides : puzzle.pieces) {
    const auto priced = std::ranges::count_if(
        sides, [&](Colour colour) { return std::ranges::count(colours, colour) > 0; });
    prices.push_back(price_a_side * static_cast<double>(priced));
  }
  return prices;
}

std::string prices_text(const std::vector<Sides>& pieces, const std::vector<double>& prices) {
  const SortedPieces sorted(pieces);
  const double least = std::ranges::min(prices);
  std::string text = sorted.prefix;
  for (const int piece : sorted.order) {
    const auto steps = static_cast<std::size_t>(std::lround((prices[piece] - least) / price_step));
    text += price_digits[std::min(steps, price_digits.size() - 1)];
  }
  return text;
}

std::vector<double> prices_of(const Puzzle& puzzle, std::string_view text) {
  if (text == no_prices) return {};
  if (text == built_in_prices) {
    std::vector<double> learned = official_prices(puzzle);
    return learned.empty() ? prices_by_colour(puzzle) : learned;
  }
  std::vector<double> prices = read_prices(puzzle.pieces, text);
  if (prices.empty()) {
    refuse(
        "prices '{}' are not those of the pieces of '{}'; give auto, none, or all that `e2lab "
        "learn` printed for it",
        excerpt(text), puzzle.name);
  }
  return prices;
}

}  // namespace e2lab
