#include "src/repair/work_board.hpp"

#include <algorithm>
#include <numeric>

#include "kernels/tile.hpp"

namespace e2lab {
using kernels::block;

WorkBoard::WorkBoard(const Context& context, const Board& board, const Board& frozen)
    : context_(context),
      kernels_(context.kernels),
      planes_(std::make_unique<kernels::BoardPlanes>()),
      conflicts_(std::make_unique<kernels::ConflictMap>()),
      blocks_((context.puzzle.grid.height * (context.puzzle.grid.width + 1) + block - 1) / block),
      tiles_(4 * board.size()),
      places_(board.size()) {
  const Grid grid = context.puzzle.grid;
  planes_->stride = grid.width + 1;
  planes_->shaped = context.rules == Rules::legal;
  std::ranges::fill(planes_->tile, kernels::empty_tile);
  for (int code = 0; code < std::ssize(tiles_); ++code)
    tiles_[code] = packed(context.puzzle.sides(code));
  for (int cell = 0; cell < grid.cells(); ++cell) {
    const int slot = slots_.emplace_back(block + cell + cell / grid.width);
    if (planes_->shaped) planes_->shape[slot] = grid.outward_sides(cell);
    if (frozen[cell] == no_piece) {
      movable_.add(slot);
      free_slots_.push_back(slots_.back());
    } else {
      frozen_.add(slot);
    }
    if (frozen[cell] == no_piece || !planes_->shaped) choosable_.add(slot);
  }
  std::iota(places_.begin(), places_.end(), 0);
  load(board);
}

int WorkBoard::cell_of(int slot) const { return slot - block - (slot - block) / stride(); }

void WorkBoard::load(const Board& board) {
  for (std::size_t cell = 0; cell < board.size(); ++cell) {
    planes_->tile[slots_[cell]] = tile(board[cell]);
    write(*planes_, slots_[cell], board[cell], tile(board[cell]) & ~kernels::empty_tile);
  }
  score_ = kernels_.score_seams(*planes_, blocks_);
  stale_blocks_ = ~0U;
  ++changes_;
}

void WorkBoard::copy_to(Board& board) const {
  board.resize(slots_.size());
  for (std::size_t cell = 0; cell < board.size(); ++cell) board[cell] = planes_->code[slots_[cell]];
}

void WorkBoard::put(int slot, Code code) {
  std::uint32_t& shown = planes_->tile[slot];
  const std::uint32_t facing = kernels::facing_tile(&shown, stride());
  if (planes_->code[slot] != no_piece) score_ -= kernels::matches(shown, facing);
  shown = tile(code);
  if (code != no_piece) score_ += kernels::matches(shown, facing);
  write(*planes_, slot, code, shown & ~kernels::empty_tile);
  stale_blocks_ |= blocks_near(slot, stride());
  ++changes_;
}

void WorkBoard::draw(const Urn& urn, std::uint64_t noise, Hole& hole) {
  if (urn.groups == 0) {
    std::copy_n(urn.slots, hole.size = urn.count, hole.slot);
    return;
  }
  std::array<std::int32_t, kernels::max_cells + 16> targets;
  kernels_.draw_targets(urn, noise, targets.data());
  const std::int16_t* slots = urn.slots;
  const int count = hole.size = urn.count;
  // The swaps are done on a list of places, which is then put back in order.
  std::int16_t* places = places_.data();
#pragma GCC unroll 4
  for (int i = 0; i < count; ++i)
    hole.slot[i] = slots[std::exchange(places[targets[i]], places[i])];
#pragma GCC unroll 4
  for (int i = 0; i < count; ++i) places[targets[i]] = static_cast<std::int16_t>(targets[i]);
}

void WorkBoard::commit(const Hole& hole, int gain) {
  kernels::BoardPlanes& planes = *planes_;
  const int stride = planes.stride;
  std::uint32_t touched = 0;
  for (int i = 0, size = hole.size; i < size; ++i) {
    const auto [slot, code] = hole.fill[i];
    touched |= blocks_near(slot, stride) & -static_cast<std::uint32_t>(planes.code[slot] != code);
    write(planes, slot, code, planes.tile[slot]);
  }
  stale_blocks_ |= touched;
  changes_ += touched != 0 ? 1 : 0;
  score_ += gain;
}

void WorkBoard::recount() {
  kernels_.count_conflicts(*planes_, stale_blocks_ >> 1U & ((1U << blocks_) - 1), *conflicts_);
  stale_blocks_ = 0;
}

std::int16_t* WorkBoard::list_conflicted(int count, const SlotSet& among, std::int16_t* out) const {
  const auto& sets = conflicts_->with_count;
  if (count > 0) return out + kernels_.list_slots(sets[count - 1], among.blocks(), blocks_, out);
  std::array<std::uint64_t, kernels::board_blocks> sound;
  for (int i = 0; i < blocks_; ++i) sound[i] = ~(sets[0][i] | sets[1][i] | sets[2][i] | sets[3][i]);
  return out + kernels_.list_slots(sound.data(), among.blocks(), blocks_, out);
}

int WorkBoard::frozen_with(int count) const {
  return planes_->shaped
             ? 0
             : kernels_.count_slots(conflicts_->with_count[count - 1], frozen_.blocks(), blocks_);
}

}  // namespace e2lab
