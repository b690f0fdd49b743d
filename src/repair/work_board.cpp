#include "src/repair/work_board.hpp"

#include <algorithm>

#include "kernels/tile.hpp"

namespace e2lab {
using kernels::block;

WorkBoard::WorkBoard(const Context& context, const Board& board, const Board& frozen)
    : context_(context),
      planes_(std::make_unique<kernels::BoardPlanes>()),
      conflicts_(std::make_unique<kernels::ConflictMap>()),
      tiles_(4 * board.size()),
      blocks_((context.puzzle.grid.height * (context.puzzle.grid.width + 1) + block - 1) / block) {
  const Grid grid = context.puzzle.grid;
  const int stride = planes_->stride = grid.width + 1;
  planes_->shaped = context.rules == Rules::legal;
  std::ranges::fill(planes_->tile, kernels::empty_tile);
  for (int code = 0; code < std::ssize(tiles_); ++code)
    tiles_[code] = packed(context.puzzle.sides(code));
  for (int cell = 0; cell < grid.cells(); ++cell) {
    const int slot = slots_.emplace_back(block + cell + cell / grid.width);
    if (planes_->shaped) planes_->shape[slot] = grid.outward_sides(cell);
    if (frozen[cell] == no_piece) {
      movable_[slot] = 1;
      free_slots_.push_back(slots_.back());
    }
    if (frozen[cell] == no_piece || !planes_->shaped)
      choosable_[slot / block] |= 1ULL << (slot % block);
    for (const int near : {slot - stride, slot, slot + stride}) {
      blocks_near_[slot] |= (1U << (near / block) >> 1U) & ((1U << blocks_) - 1);
    }
  }
  load(board);
}

int WorkBoard::cell_of(int slot) const { return slot - block - (slot - block) / stride(); }

void WorkBoard::load(const Board& board) {
  for (std::size_t cell = 0; cell < board.size(); ++cell) {
    planes_->tile[slots_[cell]] = tile(board[cell]);
    write(*planes_, slots_[cell], board[cell], tile(board[cell]) & ~kernels::empty_tile);
  }
  score_ = context_.kernels.score_seams(*planes_, blocks_);
  stale_blocks_ = (1U << blocks_) - 1;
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
  stale_blocks_ |= blocks_near_[slot];
}

void WorkBoard::commit(const Hole& hole, int gain) {
  kernels::BoardPlanes& planes = *planes_;
  std::uint32_t touched = 0;
  for (int i = 0, size = hole.size; i < size; ++i) {
    const auto [slot, code] = hole.fill[i];
    touched |= blocks_near_[slot] & -static_cast<std::uint32_t>(planes.code[slot] != code);
    write(planes, slot, code, planes.tile[slot]);
  }
  stale_blocks_ |= touched;
  score_ += gain;
}

void WorkBoard::recount() {
  context_.kernels.count_conflicts(*planes_, stale_blocks_, *conflicts_);
  stale_blocks_ = 0;
  ++recounts_;
}

std::int16_t* WorkBoard::list_conflicted(int count, std::int16_t* out) const {
  return out + context_.kernels.list_slots(conflicts_->with_count[count - 1], &choosable_[1],
                                           blocks_, out);
}

}  // namespace e2lab
