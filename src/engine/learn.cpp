#include "src/engine/learn.hpp"

#include <bit>
#include <cmath>
#include <deque>
#include <numeric>

#include "src/beam/guided_beam.hpp"

namespace e2lab {
namespace {

constexpr int lessons = 20;
constexpr double learning_rate = 0.4;
constexpr int lesson_width = 1024;
/// A layer is judged every so many cells, by its descendants a horizon later.
constexpr int judging_gap = 8;
constexpr int horizon = 56;
constexpr int final_winners = 64;
constexpr std::size_t neighbours_a_side = 8;

/// For each piece: how much more often states with descendants had placed it than their neighbours
/// in rank, and the variance of that by chance.
struct Evidence {
  explicit Evidence(std::size_t pieces) : excess(pieces), variance(pieces) {}
  std::vector<double> excess;
  std::vector<double> variance;
};

/// Follows one beam, and gathers its evidence.
class Observer {
 public:
  explicit Observer(std::size_t pieces)
      : evidence(pieces), words_(chunks_of(pieces, 64)), placed_(words_) {}

  void follow(const GuidedBeam& beam, int depth) {
    const Origins origins = beam.origins();
    std::vector<std::uint64_t> placed(origins.size * words_);
    for (std::size_t state = 0; state < origins.size; ++state) {
      const int piece = piece_of(origins.codes[state]);
      std::copy_n(&placed_[origins.parents[state] * words_], words_, &placed[state * words_]);
      placed[state * words_ + piece / 64] |= 1ULL << (piece % 64);
    }
    placed_ = std::move(placed);
    for (Waiting& layer : waiting_) {
      std::vector<std::uint32_t> ancestors(origins.size);
      for (std::size_t state = 0; state < origins.size; ++state)
        ancestors[state] = layer.ancestors[origins.parents[state]];
      layer.ancestors = std::move(ancestors);
    }
    if (beam.cells_left() == 0) {
      for (; !waiting_.empty(); waiting_.pop_front())
        judge(waiting_.front(), beam.best_by_key(final_winners));
    } else if (depth % judging_gap == 0) {
      const std::vector<std::size_t> ranked = beam.best_by_key(beam.size());
      if (waiting_.size() == horizon / judging_gap) {
        judge(waiting_.front(), ranked);
        waiting_.pop_front();
      }
      Waiting& layer = waiting_.emplace_back(
          Waiting{ranked, placed_, std::vector<std::uint32_t>(ranked.size())});
      std::iota(layer.ancestors.begin(), layer.ancestors.end(), 0);
    }
  }

  Evidence evidence;

 private:
  /// An earlier layer that has yet to be judged.
  struct Waiting {
    std::vector<std::size_t> ranked;
    std::vector<std::uint64_t> placed;
    std::vector<std::uint32_t> ancestors;  ///< in it, of each present state
  };

  void judge(const Waiting& layer, const std::vector<std::size_t>& survivors) {
    std::vector<double> shares(layer.ranked.size());
    for (const std::size_t state : survivors)
      shares[layer.ancestors[state]] += 1 / static_cast<double>(survivors.size());
    for (std::size_t rank = 0; rank < shares.size(); ++rank) {
      const std::size_t own = layer.ranked[rank];
      // As many above as below, so that their keys are as good on average.
      const std::size_t reach = std::min({neighbours_a_side, rank, shares.size() - 1 - rank});
      if (shares[own] == 0 || reach == 0) continue;
      for (std::size_t other = rank - reach; other <= rank + reach; ++other)
        compare(&layer.placed[own * words_], &layer.placed[layer.ranked[other] * words_],
                shares[own] / static_cast<double>(2 * reach));
    }
  }

  void compare(const std::uint64_t* own, const std::uint64_t* other, double weight) {
    for (std::size_t word = 0; word < words_; ++word) {
      for (std::uint64_t bits = own[word] ^ other[word]; bits != 0; bits &= bits - 1) {
        const int bit = std::countr_zero(bits);
        evidence.excess[64 * word + bit] += (own[word] >> bit & 1U) != 0 ? weight : -weight;
        evidence.variance[64 * word + bit] += weight / 2;
      }
    }
  }

  std::size_t words_;
  std::vector<std::uint64_t> placed_;  // a bit for each piece, for each state
  std::deque<Waiting> waiting_;
};

Evidence observe_beam(const Machine& machine, const Puzzle& puzzle, const BeamOptions& options,
                      Random random) {
  machine.stop->throw_if_requested();
  const Board start = puzzle.pinned_board();
  GuidedBeam beam(puzzle, start, fill_order(puzzle.grid, start, options.order()), options,
                  *machine.kernels, random);
  Observer observer(puzzle.pieces.size());
  for (int depth = 1; beam.cells_left() > 0; ++depth) {
    beam.advance(options.width);
    observer.follow(beam, depth);
  }
  return observer.evidence;
}

/// Each cell takes a piece of its own shape, so only the differences within a shape count. Without
/// the others, the letters of the text go further.
std::string levelled_text(const Puzzle& puzzle, std::vector<double> prices) {
  std::array<double, 5> least;
  least.fill(INFINITY);
  const auto least_for = [&](std::size_t piece) -> double& {
    return least[std::ranges::count(puzzle.pieces[piece], grey)];
  };
  for (std::size_t piece = 0; piece < prices.size(); ++piece)
    least_for(piece) = std::min(least_for(piece), prices[piece]);
  for (std::size_t piece = 0; piece < prices.size(); ++piece) prices[piece] -= least_for(piece);
  return prices_text(puzzle.pieces, prices);
}

}  // namespace

std::string learn_prices(const Machine& machine, const Puzzle& puzzle, int beams,
                         std::uint64_t seed) {
  std::vector<double> prices = prices_by_colour(puzzle);
  std::vector<double> sums(prices.size());
  for (int lesson = 0; lesson < lessons; ++lesson) {
    // A strong shake gives each beam an opening of its own, or the prices would learn just one.
    const BeamOptions options{
        .width = lesson_width, .shake = 1, .prices = levelled_text(puzzle, prices)};
    std::vector<Evidence> found((beams + lesson) / lessons, Evidence(0));
    for_each_chunk(found.size(), [&](std::size_t beam) {
      found[beam] =
          observe_beam(machine, puzzle, options, Random(combine(combine(seed, lesson), beam)));
    });
    for (std::size_t piece = 0; piece < prices.size(); ++piece) {
      double excess = 0;
      double variance = 5;  // so that a piece that seldom differs does not leap
      for (const Evidence& each : found) {
        excess += each.excess[piece];
        variance += each.variance[piece];
      }
      prices[piece] += learning_rate * excess / variance;
      // The mean of the later lessons is steadier than the last.
      if (lesson >= lessons / 2) sums[piece] += prices[piece] * 2 / lessons;
    }
  }
  return levelled_text(puzzle, sums);
}

}  // namespace e2lab
