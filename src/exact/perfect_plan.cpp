#include "src/exact/perfect_plan.hpp"

#include <algorithm>
#include <cstring>

namespace e2lab {
namespace {

constexpr std::uint64_t all_pieces = ~std::uint64_t{0};

}  // namespace

PerfectPlan::PerfectPlan(const Region& region, Scan scan)
    : order(region.cells), colours_(region.puzzle->colours() + 1), pieces_(region.pieces) {
  const Puzzle& puzzle = *region.puzzle;
  const Grid grid = puzzle.grid;
  const bool by_columns = (scan.turn & 4) != 0;
  near_side_ = (by_columns ? 0 : 3) ^ ((scan.turn & 1) != 0 ? 2 : 0);
  far_side_ = (by_columns ? 3 : 0) ^ ((scan.turn & 2) != 0 ? 2 : 0);
  const auto place_of = [&](int cell) {
    return by_columns ? cell / grid.width : cell % grid.width;
  };
  std::ranges::sort(order, {}, [&](int cell) {
    const int line = by_columns ? cell % grid.width : cell / grid.width;
    return std::pair((scan.turn & 2) != 0 ? -line : line,
                     (scan.turn & 1) != 0 ? -place_of(cell) : place_of(cell));
  });
  if (scan.corner >= 0) std::iter_swap(pieces_.begin(), std::ranges::find(pieces_, scan.corner));

  // After the bits comes a byte that stays zero, for a far seam that does not vary.
  const int zero_at = static_cast<int>(pieces_.size() + 63) / 64 * 8;
  const int line_length = by_columns ? grid.height : grid.width;
  record_bytes = static_cast<std::size_t>(zero_at + 1 + line_length + 31) / 32 * 32;
  tabulate_pieces(puzzle);

  std::vector<bool> open(grid.cells());
  for (const int cell : order) open[cell] = true;
  for (const int cell : order) {
    const auto varies = [&](int side) {
      return grid.neighbour(cell, side) >= 0 && open[grid.neighbour(cell, side)];
    };
    Sides fixed{};
    for (int side = 0; side < 4; ++side) {
      if (const int other = grid.neighbour(cell, side); other >= 0)
        fixed[side] = puzzle.sides(region.board[other])[opposite(side)];
    }
    const Lists& lists =
        lists_for({grid.outward_sides(cell), fixed, varies(near_side_), varies(far_side_)});
    const int frontier_at = zero_at + 1 + place_of(cell);
    if (!steps.empty()) {
      kernels::PerfectStep& before = steps.back();
      const int previous = order[steps.size() - 1];
      const bool far_is_carried = grid.neighbour(cell, far_side_) == previous;
      if (grid.neighbour(cell, near_side_) == previous) before.candidates = candidates_[1].data();
      if (far_is_carried) before.candidates = candidates_[2].data();
      if (varies(far_side_) && !far_is_carried) before.next_far_at = frontier_at;
      before.next_fits = lists.fits.data();
      before.unseen = pieces_.size() > 64 ? all_pieces : 0;
    }
    // Until a next cell says otherwise, every state goes on.
    steps.push_back({record_bytes, pieces_.size() <= 256, lists.spans.data(), lists.entries.data(),
                     candidates_[0].data(), taking_.data(), frontier_at, zero_at, &all_pieces,
                     all_pieces, 0});
    longest_list.push_back(lists.longest);
  }
  if (scan.corner >= 0) steps[grid.width == grid.height ? 0 : line_length - 1].required = 1;
}

void PerfectPlan::tabulate_pieces(const Puzzle& puzzle) {
  const std::size_t words = record_bytes / 8;
  const std::vector<int> twins = next_twins(puzzle, pieces_);
  root_.resize(words);
  place_of_piece_.resize(puzzle.pieces.size());
  taking_ = Buffer<std::uint8_t>(pieces_.size() * record_bytes);
  std::fill_n(taking_.data(), pieces_.size() * record_bytes, 0);
  for (int place = 0; place < std::ssize(pieces_); ++place) {
    place_of_piece_[pieces_[place]] = place;
    auto* taking = reinterpret_cast<std::uint64_t*>(&taking_[place * record_bytes]);
    taking[place / 64] += std::uint64_t{1} << (place % 64);
    if (const int twin = twins[place]; twin >= 0) {
      root_[twin / 64] += std::uint64_t{1} << (twin % 64);
      taking[twin / 64] -= std::uint64_t{1} << (twin % 64);
    }
    const Sides& base = puzzle.pieces[pieces_[place]];
    for (int turns = 0; turns < 4; ++turns) {
      const Sides sides = turned(base, turns);
      sides_.push_back(turns < distinct_rotations(base) ? sides : Sides{});
      const Colour stored = sides[opposite(far_side_)];
      candidates_[0].push_back({0, stored});
      candidates_[1].push_back(
          {static_cast<std::uint16_t>(sides[opposite(near_side_)] * colours_), stored});
      candidates_[2].push_back({stored, stored});
    }
  }
}

const PerfectPlan::Lists& PerfectPlan::lists_for(const Kind& kind) {
  Lists& lists = lists_[kind];
  if (!lists.spans.empty()) return lists;
  const auto& [outward, fixed, near_varies, far_varies] = kind;
  std::vector<std::pair<int, int>> fitting;
  for (int code = 0; code < std::ssize(sides_); ++code) {
    const Sides& sides = sides_[code];
    bool fits = grey_sides(sides) == outward;
    for (int side = 0; side < 4; ++side)
      fits = fits && (fixed[side] == grey || fixed[side] == sides[side]);
    if (fits)
      fitting.emplace_back(
          (near_varies ? sides[near_side_] * colours_ : 0) + (far_varies ? sides[far_side_] : 0),
          code);
  }
  std::ranges::sort(fitting);
  lists.spans.resize(near_varies ? colours_ * colours_ : colours_);
  lists.fits.resize(lists.spans.size());
  for (const auto& [facing, code] : fitting) {
    kernels::ListSpan& span = lists.spans[facing];
    if (span.count++ == 0) span.first = static_cast<std::uint32_t>(lists.entries.size());
    lists.entries.push_back(code);
    lists.fits[facing] |= std::uint64_t{1} << (piece_of(code) % 64);
    lists.longest = std::max(lists.longest, static_cast<int>(span.count));
  }
  lists.entries.resize(lists.entries.size() + kernels::list_slack);
  return lists;
}

void PerfectPlan::follow(std::span<const Code> path, const kernels::PerfectLayer& layer,
                         std::size_t place) const {
  std::uint8_t* record = layer.records + place * record_bytes;
  std::memcpy(record, root_.data(), record_bytes);
  int facing = 0;
  for (std::size_t depth = 0; depth < path.size(); ++depth) {
    const kernels::PerfectStep& step = steps[depth];
    const int piece = place_of_piece_[piece_of(path[depth])];
    const kernels::PerfectCandidate& candidate =
        step.candidates[code_of(piece, rotation_of(path[depth]))];
    const auto* taking = reinterpret_cast<const std::uint64_t*>(&taking_[piece * record_bytes]);
    facing = candidate.carried + record[step.next_far_at];
    for (std::size_t word = 0; word * 64 < pieces_.size(); ++word)
      reinterpret_cast<std::uint64_t*>(record)[word] += taking[word];
    record[step.store_at] = candidate.stored;
  }
  layer.facing[place] = static_cast<std::uint16_t>(facing);
}

}  // namespace e2lab
