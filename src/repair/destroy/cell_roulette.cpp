#include "src/repair/destroy/cell_roulette.hpp"

#include <cmath>
#include <numeric>

namespace e2lab {
namespace {

constexpr unsigned known_bits = 12;

}  // namespace

CellRoulette::CellRoulette(std::shared_ptr<const WeightTable> table, const Choice& choice,
                           const WorkBoard& board)
    : table_(std::move(table)),
      follows_board_(table_->conflicts.stride + table_->ages.stride + table_->nears.stride > 0),
      place_keys_(kernels::board_slots) {
  const Grid grid = board.context().puzzle.grid;
  inputs_.conflicts_stride = table_->conflicts.stride;
  inputs_.age_stride = table_->ages.stride;
  inputs_.near_stride = table_->nears.stride;
  std::ranges::copy(board.planes().code, inputs_.code);
  std::ranges::fill(inputs_.age, kernels::most_age);
  std::ranges::fill(inputs_.near, kernels::most_near);
  for (const std::int16_t slot : board.free_slots()) {
    const int cell = board.cell_of(slot);
    inputs_.key[slot] = 1;
    inputs_.is_free[slot] = UINT16_MAX;
    place_keys_[slot] = cell * table_->cells.stride;
    inputs_.row[slot] = static_cast<std::uint8_t>(cell / grid.width);
    inputs_.column[slot] = static_cast<std::uint8_t>(cell % grid.width);
  }
  roulette_.sectors = (board.slot_of(grid.cells() - 1) - kernels::block) / kernels::sector + 1;
  std::ranges::fill(roulette_.sector_sums, INFINITY);
  if (table_->is_whole()) return;
  formula_.emplace(choice);
  known_.resize(std::size_t{1} << known_bits);
}

void CellRoulette::follow(WorkBoard& board) {
  if (!follows_board_ || !board.changed_since(followed_at_)) return;
  board.context().kernels.key_cells(board.planes().code, board.conflicts(), board.blocks(),
                                    inputs_);
  weighed_ = false;
}

[[gnu::noinline]] float CellRoulette::weight_at(std::size_t slot) {
  const std::uint32_t key = inputs_.key[slot] + place_keys_[slot];
  if (table_->is_whole()) return table_->row(moment_)[key];
  const int row = table_->row_number(moment_);
  Known& known = known_[key * 0x9E3779B9U >> (32 - known_bits)];
  if (known.key != key || known.row != row)
    known = {key, row, table_->weigh(*formula_, moment_, key)};
  return known.weight;
}

template <class Weigh>
void CellRoulette::add_up(const Weigh& weigh) {
  using kernels::sector;
  // Three sectors side by side, as each sum waits for the one before.
  constexpr int abreast = 3;
  for (std::size_t first = 0, end = roulette_.sectors * std::size_t{sector}; first < end;
       first += std::size_t{abreast} * sector) {
    std::array<float, abreast> sums{};
#pragma GCC unroll 16
    for (std::size_t i = 0; i < sector; ++i) {
      for (std::size_t k = 0; k < abreast; ++k) {
        const std::size_t at = first + k * sector + i;
        roulette_.slot_sums[at] = sums[k] += weigh(kernels::block + at);
      }
    }
  }
  float total = 0;
  for (int each = 0; each < roulette_.sectors; ++each)
    roulette_.sector_sums[each] = total += roulette_.slot_sums[(each + 1) * sector - 1];
}

int CellRoulette::draw(const WorkBoard& board, Random& random, int wanted, std::int16_t* drawn) {
  if (!std::exchange(weighed_, true)) {
    const float* row = table_->is_whole() ? table_->row(moment_) : nullptr;
    if (row == nullptr) {
      add_up([&](std::size_t slot) { return weight_at(slot); });
    } else if (table_->cells.stride == 0) {
      add_up([&](std::size_t slot) { return row[inputs_.key[slot]]; });
    } else {
      add_up([&](std::size_t slot) { return row[inputs_.key[slot] + place_keys_[slot]]; });
    }
  }
  if (roulette_.sector_sums[roulette_.sectors - 1] == 0) return 0;
  const int size = board.context().kernels.spin_roulette(roulette_, random.bits(), wanted, drawn);
  return size == wanted ? size : draw_by_walk(board, random, size, wanted, drawn);
}

int CellRoulette::draw_by_walk(const WorkBoard& board, Random& random, int size, int wanted,
                               std::int16_t* drawn) {
  SlotSet taken;
  for (int i = 0; i < size; ++i) taken.add(drawn[i]);
  std::array<std::int16_t, kernels::max_cells> slots;
  std::array<double, kernels::max_cells> weights;
  int count = 0;
  for (const std::int16_t slot : board.free_slots()) {
    slots[count] = slot;
    weights[count] = taken.has(slot) ? 0 : weight_at(slot);
    count += weights[count] > 0 ? 1 : 0;
  }
  for (; size < wanted && count > 0; ++size) {
    double spin =
        random.fraction() * std::accumulate(weights.begin(), weights.begin() + count, 0.0);
    int at = 0;
    while (at + 1 < count && (spin -= weights[at]) >= 0) ++at;
    --count;
    drawn[size] = std::exchange(slots[at], slots[count]);
    weights[at] = weights[count];
  }
  return size;
}

}  // namespace e2lab
