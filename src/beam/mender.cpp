#include "src/beam/mender.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "src/beam/guided_beam.hpp"
#include "src/beam/schedule.hpp"
#include "src/puzzle/score.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

constexpr std::size_t most_tries_at_once = 128;
constexpr std::size_t most_lifted = 80;
constexpr std::size_t boards_of_a_try = 4;

// A board's first try is cheap, as most gains move only a few pieces. Later ones reach further.
constexpr int first_try_width = 128;
constexpr int later_try_width = 512;
constexpr double share_of_neighbours = 0.4;
constexpr double share_of_other_cells = 0.02;

// A board's promise is its score less these, in tenths of an edge.
constexpr int cost_of_twice_the_tries = 5;
constexpr int cost_of_drift = 3;

}  // namespace

Mender::Mender(const Puzzle& puzzle, Board start, const kernels::Kernels& kernels, Random random)
    : puzzle_(puzzle),
      start_(std::move(start)),
      kernels_(kernels),
      random_(random),
      bound_(score_bound(puzzle)) {}

std::vector<int> Mender::loose_broken_cells(const Board& board) const {
  std::vector<int> cells = broken_cells(puzzle_, board, 1);
  std::erase_if(cells, [&](int cell) { return start_[cell] != no_piece; });
  return cells;
}

void Mender::add(Board board, const Candidate* parent) {
  const int own_score = score(puzzle_.grid, puzzle_.edges(board));
  const int drift = parent == nullptr || own_score > parent->score ? 0 : parent->drift + 1;
  if (own_score > best_score_) {
    best_ = board;
    best_score_ = own_score;
    has_hope_ = own_score < bound_ && !loose_broken_cells(board).empty();
  }
  enqueue({std::move(board), own_score, drift});
}

void Mender::enqueue(Candidate candidate) {
  const auto doublings = static_cast<int>(std::bit_width(static_cast<unsigned>(candidate.tries)));
  const int promise =
      10 * candidate.score - cost_of_twice_the_tries * doublings - cost_of_drift * candidate.drift;
  waiting_.emplace(promise, std::move(candidate));
  if (waiting_.size() > most_boards) waiting_.erase(std::prev(waiting_.end()));
}

std::vector<int> Mender::cells_to_lift(const std::vector<int>& broken, bool is_first_try) {
  const Grid grid = puzzle_.grid;
  std::vector<double> chance(grid.cells(), share_of_other_cells);
  for (int side = 0; side < 4 && !is_first_try; ++side) {
    for (const int cell : broken) {
      if (const int other = grid.neighbour(cell, side); other >= 0)
        chance[other] = share_of_neighbours;
    }
  }
  for (const int cell : broken) chance[cell] = 1;
  std::vector<int> cells;
  for (int cell = 0; cell < grid.cells(); ++cell) {
    if (start_[cell] == no_piece && random_.fraction() < chance[cell]) cells.push_back(cell);
  }
  random_.shuffle(cells);
  if (cells.size() > most_lifted) {
    std::ranges::stable_sort(cells, {}, [grid, centre = cells.front()](int cell) {
      return std::abs(cell % grid.width - centre % grid.width) +
             std::abs(cell / grid.width - centre / grid.width);
    });
    cells.resize(most_lifted);
  }
  return cells;
}

Mender::Try Mender::next_try() {
  while (true) {
    Candidate candidate = std::move(waiting_.extract(waiting_.begin()).mapped());
    const std::vector<int> broken = loose_broken_cells(candidate.board);
    const bool is_first = candidate.tries++ == 0;
    if (is_first) {
      Board rest = candidate.board;
      for (const int cell : broken) rest[cell] = no_piece;
      const std::uint64_t hash = std::accumulate(rest.begin(), rest.end(), 0ULL, combine);
      // Boards that differ only in their broken cells would have the same tries.
      if (!tried_.insert(hash).second && !waiting_.empty()) continue;
    }
    enqueue(candidate);
    return {std::move(candidate), most_known_first(puzzle_.grid, cells_to_lift(broken, is_first)),
            is_first ? first_try_width : later_try_width, Random(random_.bits())};
  }
}

void Mender::carry_out(Try& attempt) const {
  Board lifted = attempt.of.board;
  for (const int cell : attempt.order) lifted[cell] = no_piece;
  // With so few pieces, nothing is gained by using some of them up early.
  const BeamOptions options{.focus = 0,
                            .shake = 0,
                            .foresight = attempt.width == first_try_width ? 0.0 : 1.0,
                            .prices = std::string(no_prices)};
  GuidedBeam beam(puzzle_, lifted, attempt.order, options, kernels_, attempt.random);
  while (beam.cells_left() > 0) beam.advance(attempt.width);
  for (const std::size_t state : beam.best_by_key(boards_of_a_try))
    attempt.boards.push_back(beam.board(state));
}

void Mender::transfer(const Transfer& move) {
  const auto move_all = [&](auto&... values) { (move(&values, sizeof values), ...); };
  const auto move_board = [&](Board& board) {
    board.resize(start_.size());
    move(board.data(), board.size() * sizeof(Code));
  };
  std::vector<std::uint64_t> hashes(tried_.begin(), tried_.end());
  std::vector<Candidate> candidates;
  for (const auto& [promise, candidate] : waiting_) candidates.push_back(candidate);
  std::size_t hash_count = hashes.size();
  std::size_t candidate_count = candidates.size();
  move_all(random_, tries_, work_, best_score_, has_hope_, hash_count, candidate_count);
  move_board(best_);

  hashes.resize(hash_count);
  move(hashes.data(), hash_count * sizeof hashes[0]);
  tried_.insert(hashes.begin(), hashes.end());
  candidates.resize(candidate_count);
  for (Candidate& candidate : candidates) {
    move_board(candidate.board);
    move_all(candidate.score, candidate.drift, candidate.tries);
  }
  // Only now, as a save may fail halfway.
  waiting_.clear();
  for (Candidate& candidate : candidates) enqueue(std::move(candidate));
}

void Mender::advance() {
  std::vector<Try> tries(std::clamp<std::size_t>(tries_ / 8, 1, most_tries_at_once));
  std::ranges::generate(tries, [this] { return next_try(); });
  for_each_chunk(tries.size(), [&](std::size_t index) { carry_out(tries[index]); });
  tries_ += tries.size();
  for (Try& attempt : tries) {
    work_ += (attempt.width + table_states) * attempt.order.size();
    for (Board& board : attempt.boards) {
      if (board != attempt.of.board) add(std::move(board), &attempt.of);
    }
  }
}

}  // namespace e2lab
