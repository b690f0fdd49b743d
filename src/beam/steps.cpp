#include "src/beam/steps.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <utility>

namespace e2lab {
namespace {

// The padding after the header holds a byte that is always zero and one that takes any write.
constexpr int zero_byte = offsetof(kernels::BeamState, breaks) + 2;
constexpr int spare_byte = zero_byte + 1;
static_assert(spare_byte < sizeof(kernels::BeamState));

/// Close to normal: the sum of four uniform bytes, scaled.
double gaussian(Random& random) {
  const std::uint64_t bits = random.bits();
  const auto sum =
      static_cast<int>((bits & 255) + (bits >> 8 & 255) + (bits >> 16 & 255) + (bits >> 24 & 255));
  return (sum - 510) / 147.8;
}

}  // namespace

BeamSteps::BeamSteps(const Puzzle& puzzle, const Board& start, const std::vector<int>& order,
                     Guidance guidance)
    : puzzle_(puzzle), guidance_(guidance), candidates_(4 * puzzle.pieces.size()) {
  step_.colours = puzzle.colours() + 1;
  step_.break_cost = to_key(guidance_.break_cost);
  step_.few_pieces = puzzle.pieces.size() <= 256;
  find_placements(start);

  root_open_.resize(step_.colours);
  for (int cell = 0; cell < puzzle.grid.cells(); ++cell) {
    for (int side = 0; side < 4 && start[cell] != no_piece; ++side) {
      const int other = puzzle.grid.neighbour(cell, side);
      if (other >= 0 && start[other] == no_piece) ++root_open_[puzzle.sides(start[cell])[side]];
    }
  }
  // Sides that face a cell outside `order` stay open to the end.
  int left_open = 0;
  for (const int cell : order) {
    for (int side = 0; side < 4; ++side) {
      const int other = puzzle.grid.neighbour(cell, side);
      if (other >= 0 && start[other] == no_piece && std::ranges::count(order, other) == 0)
        ++left_open;
    }
  }
  const int frontier = describe_cells(start, order, 0);
  const int most_unused = std::ranges::max(root_unused_);
  estimate_.emplace(most_unused, std::ranges::max(root_open_) + frontier + left_open,
                    guidance_.slack, guidance_.focus);

  step_.wide_tally = (most_unused + 1) * estimate_->row > 0xFFFF;
  step_.used_at = sizeof(kernels::BeamState);
  step_.tally_at = step_.used_at + 4 * static_cast<int>(root_used_.size());
  const int frontier_at = step_.tally_at + step_.colours * (step_.wide_tally ? 4 : 2);
  step_.state_bytes = static_cast<std::size_t>(frontier_at + frontier + 31) / 32 * 32;
  step_.release = estimate_->release.data();
  step_.candidates = candidates_.data();
  describe_cells(start, order, frontier_at);
}

// Equal pieces are offered one at a time, and equal rotations once, or copies would fill the beam.
void BeamSteps::find_placements(const Board& start) {
  root_used_.assign(std::max<std::size_t>(8, (puzzle_.pieces.size() + 31) / 32), ~0U);
  root_unused_.resize(step_.colours);
  next_twin_.resize(puzzle_.pieces.size());
  std::map<Sides, int> latest_copy;
  for (const int piece : puzzle_.unused_pieces(start)) {
    const Sides& base = puzzle_.pieces[piece];
    next_twin_[piece] = static_cast<std::int16_t>(piece);
    const auto [copy, first] = latest_copy.try_emplace(smallest_turn(base), piece);
    if (first) {
      root_used_[piece / 32] &= ~(1U << (piece % 32));
    } else {
      next_twin_[std::exchange(copy->second, piece)] = static_cast<std::int16_t>(piece);
      step_.next_twin = next_twin_.data();
    }
    for (int turns = 0; turns < 4 && (turns == 0 || turned(base, turns) != base); ++turns) {
      const Sides sides = turned(base, turns);
      placements_[grey_sides(sides)].push_back(code_of(piece, turns));
      candidates_[code_of(piece, turns)].tile = packed(sides);
    }
    for (const Colour colour : base) root_unused_[colour] += colour == grey ? 0 : 1;
  }
}

int BeamSteps::describe_cells(const Board& start, const std::vector<int>& order, int frontier_at) {
  const Grid grid = puzzle_.grid;
  std::vector<int> depth_of(grid.cells(), -1);
  for (int depth = 0; depth < std::ssize(order); ++depth) depth_of[order[depth]] = depth;
  std::vector<int> vacant;
  int bytes = 0;
  // One more than the cells: the last step prepares for a cell that faces nothing.
  cells_.assign(order.size() + 1, Cell{{0, 0, {zero_byte, zero_byte}, {}}});
  for (int depth = 0; depth < std::ssize(order); ++depth) {
    Cell& cell = cells_[depth];
    cell.outward = grid.outward_sides(order[depth]);
    cell.store_at.fill(spare_byte);
    for (int side = 0; side < 4; ++side) {
      const int other = grid.neighbour(order[depth], side);
      if (other < 0) continue;
      if (start[other] != no_piece) {
        cell.facing.fixed |= std::uint32_t{puzzle_.sides(start[other])[opposite(side)]}
                             << (8 * side);
      } else if (depth_of[other] >= 0 && depth_of[other] < depth) {
        vacant.push_back(cells_[depth_of[other]].store_at[opposite(side)]);
        cell.facing.at[cell.facing.varying] = vacant.back();
        cell.facing.shift[cell.facing.varying++] = 8 * side;
      } else {
        cell.opens[side] = true;
        continue;
      }
      cell.seam_mask |= 0x80U << (8 * side);
    }
    for (int side = 0; side < 4; ++side) {
      if (!cell.opens[side] || depth_of[grid.neighbour(order[depth], side)] < 0) continue;
      if (vacant.empty()) vacant.push_back(frontier_at + bytes++);
      cell.store_at[side] = vacant.back();
      vacant.pop_back();
    }
  }
  return bytes;
}

void BeamSteps::write_root(std::uint8_t* state) const {
  std::memset(state, 0, step_.state_bytes);
  std::memcpy(state + step_.used_at, root_used_.data(), 4 * root_used_.size());
  std::vector<int> open = root_open_;
  for (int side = 0; side < 4; ++side) --open[cells_[0].facing.fixed >> (8 * side) & 0xFF];
  for (int colour = 1; colour < step_.colours; ++colour) {
    const int tally = root_unused_[colour] * estimate_->row + open[colour];
    if (step_.wide_tally) {
      reinterpret_cast<std::uint32_t*>(state + step_.tally_at)[colour] = tally;
    } else {
      reinterpret_cast<std::uint16_t*>(state + step_.tally_at)[colour] = tally;
    }
  }
}

const kernels::BeamStep& BeamSteps::prepare(int depth, Random& random) {
  const Cell& cell = cells_[depth];
  step_.trail_index = depth % kernels::trail_length;
  step_.facing = cell.facing;
  step_.seam_mask = cell.seam_mask;
  step_.next_facing = cells_[depth + 1].facing;
  step_.next_seam_mask = cells_[depth + 1].seam_mask;
  for (int side = 0; side < 4; ++side) {
    // Grey keeps the tally 0, at which the gain is 0.
    const bool outward = (cell.outward >> side & 1) != 0;
    step_.store_at[side] = cell.store_at[side];
    step_.tally_move[side] = outward ? 0 : (cell.opens[side] ? 1 : 0) - estimate_->row;
    step_.gain[side] = (cell.opens[side] ? estimate_->opens : estimate_->closes).data();
  }
  list_candidates(cell, random);
  return step_;
}

void BeamSteps::list_candidates(const Cell& cell, Random& random) {
  const std::vector<Code>& codes = placements_[cell.outward];
  const int colours = step_.colours;
  const int firsts = colours * colours;
  const int seconds = firsts + colours;
  const auto lists_of = [&](Code code) {
    const auto shown = [&](int i) {
      return i < cell.facing.varying
                 ? static_cast<int>(candidates_[code].tile >> cell.facing.shift[i] & 0xFF)
                 : 0;
    };
    return std::array{shown(0) * colours + shown(1), firsts + shown(0), seconds + shown(1)};
  };

  lists_.assign(seconds + colours, {});
  for (const Code code : codes) {
    kernels::BeamCandidate& candidate = candidates_[code];
    candidate.bonus = static_cast<std::int32_t>(key_unit * guidance_.noise * gaussian(random));
    for (int side = 0; side < 4; ++side) {
      int moved = 0;
      for (int earlier = 0; earlier < side; ++earlier) {
        const bool same =
            ((candidate.tile >> (8 * side) ^ candidate.tile >> (8 * earlier)) & 0xFF) == 0;
        moved += same ? step_.tally_move[earlier] : 0;
      }
      candidate.repeat[side] = static_cast<std::int16_t>(moved);
    }
    for (const int list : lists_of(code)) ++lists_[list].count;
  }
  std::uint32_t first = 0;
  for (kernels::ListSpan& list : lists_) {
    list.first = first;
    first += std::exchange(list.count, 0);
  }
  entries_.resize(first + kernels::list_slack);
  for (const Code code : codes) {
    for (const int list : lists_of(code)) {
      // With no varying colour the list by first colour holds every candidate already.
      if (list >= seconds && cell.facing.varying == 0) continue;
      entries_[lists_[list].first + lists_[list].count++] =
          code | (list >= seconds ? kernels::second_only_flag : 0);
    }
  }
  step_.entries = entries_.data();
  step_.by_both = lists_.data();
  step_.by_first = &lists_[firsts];
  step_.by_second = &lists_[seconds];
  step_.all = {0, static_cast<std::uint32_t>(codes.size())};
}

}  // namespace e2lab
