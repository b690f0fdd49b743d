#include "src/repair/destroy/weighted_cells.hpp"
#include <numeric>

namespace e2lab {

static_assert(kernels::weight_groups == 1 + conflict_counts);

WeightedCells::WeightedCells(const Choice& choice, const WorkBoard& board)
    : table_(WeightTable::shared(choice, board.context().puzzle.grid)),
      slots_(2 * board.free_slots().size() + kernels::list_slack) {
  urn_.slots = slots_.data();
  if (!table_->follows_place()) return;
  chances_.resize(slots_.size());
  urn_.chances = chances_.data();
  for (Group& group : groups_)
    group.chances.resize(board.slot_of(board.context().puzzle.grid.cells() - 1) + 1);
}

void WeightedCells::begin_step(int step) {
  step_ = step;
  weighed_ = weighed_ && !table_->follows_progress();
}

void WeightedCells::weigh_groups(const WorkBoard& board) {
  for (int number = 0; number < kernels::weight_groups; ++number) {
    const auto weight = [&](int cell) {
      const double base = table_->least(step_, cell);
      return number == 0 ? base : table_->at(step_, cell, number - 1) - base;
    };
    Group& group = groups_[number];
    group.highest = table_->follows_place() ? 0 : weight(0);
    group.weighty = group.highest > 0 ? board.movable() : SlotSet{};
    if (!table_->follows_place() || (number > 0 && !table_->follows_conflicts())) continue;
    for (const std::int16_t slot : board.free_slots())
      group.highest = std::max(group.highest, weight(board.cell_of(slot)));
    for (const std::int16_t slot : board.free_slots()) {
      const double own = weight(board.cell_of(slot));
      if (own == 0) continue;
      group.weighty.add(slot);
      group.chances[slot] = static_cast<std::uint32_t>(own / group.highest * UINT32_MAX);
    }
  }
  const auto has_base = [&](int slot) { return groups_[0].weighty.has(slot); };
  note_listed(0, 0, std::ranges::copy_if(board.free_slots(), slots_.data(), has_base).out);
}

void WeightedCells::note_listed(int group, std::size_t first, const std::int16_t* end) {
  listed_ = static_cast<int>(end - slots_.data());
  urn_.spans[group] = first << 16U | (listed_ - first);
  if (urn_.chances == nullptr) return;
  for (auto place = static_cast<int>(first); place < listed_; ++place)
    chances_[place] = groups_[group].chances[slots_[place]];
}

void WeightedCells::list_excesses(const WorkBoard& board) {
  listed_ = static_cast<int>(urn_.spans[0]);
  std::array<double, kernels::weight_groups> up_to{listed_ * groups_[0].highest};
  for (int number = 1; number < kernels::weight_groups; ++number) {
    const Group& group = groups_[number];
    const int first = listed_;
    std::int16_t* end = &slots_[first];
    if (group.highest > 0) end = board.list_conflicted(number - 1, group.weighty, end);
    note_listed(number, first, end);
    up_to[number] = up_to[number - 1] + (listed_ - first) * group.highest;
  }
  for (int number = 0; number + 1 < kernels::weight_groups && listed_ > 0; ++number)
    urn_.last_tickets[number] = static_cast<std::int32_t>(
        static_cast<std::int64_t>(up_to[number] / up_to.back() * 0x1p31) - 1);
}

int WeightedCells::draw_by_walk(WorkBoard& board, Random& random, int size, int wanted,
                                std::int16_t* drawn) const {
  SlotSet taken;
  for (int i = 0; i < size; ++i) taken.add(drawn[i]);
  const std::uint8_t* conflicts = board.conflicts().count;
  std::array<std::int16_t, kernels::max_cells> slots;
  std::array<double, kernels::max_cells> weights;
  int count = 0;
  for (const std::int16_t slot : std::span(slots_).first(listed_)) {
    if (taken.has(slot)) continue;
    taken.add(slots[count] = slot);
    weights[count++] = table_->at(step_, board.cell_of(slot), conflicts[slot]);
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

int WeightedCells::draw(WorkBoard& board, Random& random, int wanted, std::int16_t* drawn) {
  const bool changed = table_->follows_conflicts() && board.recounted_since(listed_at_);
  if (!weighed_) weigh_groups(board);
  if (!std::exchange(weighed_, true) || changed) list_excesses(board);
  wanted = std::min(wanted, listed_);
  int size = 0;
  for (int rounds = 2 + wanted; size < wanted && rounds > 0; --rounds)
    size = board.context().kernels.draw_weighted(urn_, random.bits(), size, wanted, drawn);
  return size == wanted ? size : draw_by_walk(board, random, size, wanted, drawn);
}

}  // namespace e2lab
