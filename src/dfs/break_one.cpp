#include "src/dfs/break_one.hpp"

#include <algorithm>
#include <bit>

#include "src/puzzle/score.hpp"

namespace e2lab {
namespace {

// Above an entry's code: its matches, then a bit for the side that it breaks, if any.
constexpr int gain_shift = kernels::code_bits;
constexpr int break_shift = gain_shift + 3;
constexpr int gain_of(std::uint32_t entry) { return static_cast<int>(entry >> gain_shift & 7U); }

// A mode is the set of sides that may break, or this when no allowance is left.
constexpr int strict_mode = 16;
constexpr kernels::ListSpan unbuilt = {~0U, 0};

int allowance_at(int depth, int cells) {
  constexpr std::array schedule = {201, 206, 211, 216, 221, 225, 229, 233, 237, 239, 241};
  return static_cast<int>(
      std::ranges::count_if(schedule, [&](int at) { return at * cells <= depth * 256; }));
}

}  // namespace

BreakOneSearch::BreakOneSearch(const Puzzle& puzzle, Rules rules, const kernels::Kernels& kernels)
    : puzzle_(puzzle),
      rules_(rules),
      kernels_(kernels),
      colours_(puzzle.colours() + 1),
      entries_(kernels::list_slack),
      stack_(2 * puzzle.pieces.size() * (puzzle.pieces.size() + 1) + kernels::list_slack),
      board_(puzzle.pinned_board()),
      shown_(puzzle.edges(board_)),
      has_break_(board_.size() + 1),
      score_(score(puzzle.grid, shown_)),
      best_board_(board_),
      best_score_(score_),
      deepest_(static_cast<int>(puzzle.pins.size())) {
  shown_.emplace_back();
  for (int code = 0; code < 4 * puzzle.grid.cells(); ++code) sides_.push_back(puzzle.sides(code));
  for (const Pin& pin : puzzle.pins)
    used_[piece_of(pin.code) / 32] |= 1U << (piece_of(pin.code) % 32);
  describe_levels();
  if (!levels_.empty()) enter(levels_[0], stack_.data());
}

void BreakOneSearch::describe_levels() {
  const Grid grid = puzzle_.grid;
  for (int cell = 0; cell < grid.cells(); ++cell) {
    if (board_[cell] != no_piece) continue;
    Level level{cell,
                {},
                allowance_at(deepest_ + static_cast<int>(levels_.size()), grid.cells()),
                {grid.outward_sides(cell), 0, {}}};
    for (int side = 0; side < 4; ++side) {
      const int other = grid.neighbour(cell, side);
      level.neighbour[side] = other < 0 ? grid.cells() : other;
      if (other < 0 || (other > cell && board_[other] == no_piece)) continue;
      level.surroundings.placed |= 1 << side;
      if (other > cell) level.surroundings.pinned[side] = shown_[other][opposite(side)];
    }
    const auto size = static_cast<std::size_t>(strict_mode + 1) * colours_ * colours_;
    level.lists = lists_.try_emplace(level.surroundings, size, unbuilt).first->second.data();
    levels_.push_back(level);
  }
}

// The entry for a placement, or -1 if it is not allowed.
int BreakOneSearch::rate(const Surroundings& around, const Sides& facing, int mode,
                         int code) const {
  const Sides& sides = sides_[code];
  if (mode == strict_mode && (sides[0] != facing[0] || sides[3] != facing[3])) return -1;
  const int greys = grey_sides(sides);
  const int must_be_grey = around.outward | (around.placed & grey_sides(facing));
  if ((must_be_grey & ~greys) != 0 || (rules_ == Rules::legal && greys != around.outward))
    return -1;
  int gain = 0;
  int broken = 0;
  for (int side = 0; side < 4; ++side) {
    if (sides[side] == grey || facing[side] == grey) continue;
    if (sides[side] == facing[side]) {
      ++gain;
    } else {
      broken |= 1 << side;
    }
  }
  if ((broken & (broken - 1)) != 0 || (broken & ~mode) != 0) return -1;
  return code | gain << gain_shift | broken << break_shift;
}

kernels::ListSpan BreakOneSearch::build_list(const Surroundings& around, Colour up, Colour left,
                                             int mode) {
  const Sides facing = {up, around.pinned[1], around.pinned[2], left};
  entries_.resize(entries_.size() - kernels::list_slack);
  const auto first = static_cast<std::uint32_t>(entries_.size());
  for (int code = 0; code < std::ssize(sides_); ++code) {
    if (const int entry = rate(around, facing, mode, code); entry >= 0) entries_.push_back(entry);
  }
  const auto count = static_cast<std::uint32_t>(entries_.size()) - first;
  entries_.resize(entries_.size() + kernels::list_slack);
  return {first, count};
}

inline void BreakOneSearch::enter(Level& level, std::uint32_t* room) {
  const Colour up = shown_[level.neighbour[0]][2];
  const Colour left = shown_[level.neighbour[3]][1];
  int mode = strict_mode;
  if (breaks_ < level.allowance) {
    mode = level.surroundings.placed;
    for (int side = 0; side < 4; ++side) mode &= ~(has_break_[level.neighbour[side]] << side);
  }
  kernels::ListSpan& list = level.lists[(mode * colours_ + up) * colours_ + left];
  if (list.first == unbuilt.first) list = build_list(level.surroundings, up, left, mode);
  level.next = room;
  level.end = room + kernels_.list_unused(used_.data(), board_.size() <= 256, &entries_[list.first],
                                          static_cast<int>(list.count), room);
}

inline void BreakOneSearch::mark_break(const Level& level, std::uint32_t entry, int change) {
  const std::uint32_t side = entry >> break_shift;
  if (side == 0) return;
  breaks_ += change;
  has_break_[level.cell] += change;
  has_break_[level.neighbour[std::countr_zero(side)]] += change;
}

bool BreakOneSearch::search(std::uint64_t nodes) {
  const auto toggle_used = [&](std::uint32_t code) {
    used_[code >> 7U] ^= 1U << (code >> 2U & 31U);
  };
  const int perfect = puzzle_.grid.max_score();
  for (; nodes > 0; --nodes) {
    while (level_ == levels_.size() || levels_[level_].next == levels_[level_].end) {
      if (level_ == 0 || best_score_ == perfect) return false;
      const Level& above = levels_[--level_];
      const std::uint32_t entry = above.next[-1];
      toggle_used(entry & kernels::code_mask);
      mark_break(above, entry, -1);
      score_ -= gain_of(entry);
      board_[above.cell] = no_piece;
    }
    Level& level = levels_[level_++];
    const std::uint32_t entry = *level.next++;
    const std::uint32_t code = entry & kernels::code_mask;
    toggle_used(code);
    mark_break(level, entry, 1);
    score_ += gain_of(entry);
    board_[level.cell] = static_cast<Code>(code);
    shown_[level.cell] = sides_[code];
    deepest_ = std::max(deepest_, static_cast<int>(puzzle_.pins.size() + level_));
    if (score_ > best_score_) {
      best_score_ = score_;
      best_board_ = board_;
    }
    if (level_ < levels_.size()) enter(levels_[level_], level.end);
  }
  return true;
}

}  // namespace e2lab
