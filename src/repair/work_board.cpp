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
      conflicts_(std::make_unique<Conflicts>()),
      blocks_((context.puzzle.grid.height * (context.puzzle.grid.width + 1) + block - 1) / block),
      stride_(context.puzzle.grid.width + 1),
      shaped_(context.rules == Rules::legal),
      tiles_(4 * board.size()),
      places_(board.size()) {
  const Grid grid = context.puzzle.grid;
  planes_->stride = stride_;
  planes_->shaped = shaped_;
  std::ranges::fill(planes_->tile, kernels::empty_tile);
  std::ranges::fill(planes_->code, no_piece);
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
  const std::uint64_t before = changes_;
  for (std::size_t cell = 0; cell < board.size(); ++cell) {
    if (planes_->code[slots_[cell]] != board[cell]) put(slots_[cell], board[cell]);
  }
  changes_ = before + 1;  // all of it is one change
}

void WorkBoard::copy_to(Board& board) const {
  board.resize(slots_.size());
  for (std::size_t cell = 0; cell < board.size(); ++cell) board[cell] = planes_->code[slots_[cell]];
}

void WorkBoard::renew_tiles() {
  for (const std::int16_t slot : free_slots_) planes_->tile[slot] = tiles_[planes_->code[slot]];
  stale_tiles_ = false;
}

void WorkBoard::put(int slot, Code code) {
  if (stale_tiles_) renew_tiles();
  const std::uint32_t& shown = planes_->tile[slot];
  const std::uint32_t facing = kernels::facing_tile(&shown, stride());
  if (planes_->code[slot] != no_piece) score_ -= kernels::matches(shown, facing);
  show(slot, tile(code));
  if (code != no_piece) score_ += kernels::matches(shown, facing);
  planes_->code[slot] = code;
  ++changes_;
}

inline void WorkBoard::show(int slot, std::uint32_t tile) {
  std::uint32_t* shown = &planes_->tile[slot];
  kernels::recount(&conflicts_->count[slot], stride_, *shown & ~kernels::empty_tile,
                   tile & ~kernels::empty_tile,
                   kernels::facing_tile(shown, stride_) & ~kernels::empty_tile);
  *shown = tile;
}

int WorkBoard::draw(const Urn& urn, std::uint64_t noise, std::int16_t* drawn) {
  const std::int16_t* slots = urn.slots;
  const int count = urn.count;
  if (urn.groups == 0 && urn.classes == nullptr) {
    std::copy_n(slots, count, drawn);
    return count;
  }
  // The swaps of Fisher and Yates are done on a list of places, which is then put back in order.
  std::int16_t* places = places_.data();
  std::array<std::int32_t, kernels::max_cells + 16> targets;
  if (urn.classes == nullptr) {
    kernels_.draw_targets(urn, noise, targets.data());
#pragma GCC unroll 4
    for (int i = 0; i < count; ++i) drawn[i] = slots[std::exchange(places[targets[i]], places[i])];
  } else {
    const kernels::ClassUrn classes = *urn.classes;
    std::array<int, kernels::cell_classes> firsts;
    std::array<std::int32_t, kernels::cell_classes> shares;
    for (int each = 0, first = 0, sum = 0; each < kernels::cell_classes;
         first = classes.ends[each++]) {
      firsts[each] = first;
      shares[each] = sum += (classes.ends[each] - first) * classes.weights[each];
    }
    for (int i = 0; i < count; ++i) {
      std::uint32_t bits = kernels::draw_word(kernels::draw_counter(noise, i));
      const std::uint32_t chosen = kernels::take_class(classes.weights, shares.data(), 1, bits);
      const int first = firsts[chosen]++;
      targets[i] = first + static_cast<int>(kernels::scale_below<std::uint32_t>(
                               bits, classes.ends[chosen] - first));
      drawn[i] = slots[std::exchange(places[targets[i]], places[first])];
    }
  }
#pragma GCC unroll 4
  for (int i = 0; i < count; ++i) places[targets[i]] = static_cast<std::int16_t>(targets[i]);
  return count;
}

void WorkBoard::commit(const Hole& hole, int gain) {
  Code* codes = planes_->code;
  std::array<kernels::Placement, kernels::max_cells + 1> moved;
  int count = 0;
  for (const kernels::Placement& each : std::span(hole.fill).first(hole.size)) {
    moved[count] = each;
    count += codes[each.slot] != each.code ? 1 : 0;
  }
  if (count == 0) return;
  // The conflicts follow one tile at a time, so the old ones go back first.
  for (const auto [slot, code] : std::span(moved).first(count))
    planes_->tile[slot] = tiles_[std::exchange(codes[slot], code)];
  for (const auto [slot, code] : std::span(moved).first(count)) show(slot, tiles_[code]);
  score_ += gain;
  ++changes_;
}

}  // namespace e2lab
