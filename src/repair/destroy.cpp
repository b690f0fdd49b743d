#include "src/repair/destroy.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace e2lab {
namespace {

constexpr int room = kernels::max_cells + 8;

Parameter cell_count(std::string_view name, int fallback) {
  return {name, Parameter::cells, static_cast<double>(fallback), 1, kernels::max_cells};
}

/// Whether the conflict counts have changed since `seen`, which it brings up to date.
bool recounted(WorkBoard& board, std::uint64_t& seen) {
  board.conflicts();
  return std::exchange(seen, board.recounts()) != board.recounts();
}

}  // namespace

const OperatorInfo& MismatchedDestroy::info() {
  static const OperatorInfo info{
      "mismatched", "the k cells with most conflicts", {cell_count("k", 12)}};
  return info;
}

MismatchedDestroy::MismatchedDestroy(const Choice& choice, const WorkBoard& /*board*/)
    : wanted_(choice.whole("k")), ranked_(room), tied_until_(wanted_) {}

void MismatchedDestroy::rank(const WorkBoard& board) {
  taken_ = 0;
  for (int count = 4; count > 0 && taken_ < wanted_; --count) {
    const auto end =
        static_cast<std::int16_t>(board.list_conflicted(count, &ranked_[taken_]) - ranked_.data());
    for (; taken_ < std::min<int>(end, wanted_); ++taken_) tied_until_[taken_] = end;
  }
}

void MismatchedDestroy::choose(WorkBoard& board, Random& random, Hole& hole) {
  if (recounted(board, ranked_at_)) rank(board);
  Random local = random;
  for (int i = 0; i < taken_; ++i)
    std::swap(ranked_[i], ranked_[i + local.below(tied_until_[i] - i)]);
  random = local;
  board.open(hole, ranked_.data(), taken_);
}

const OperatorInfo& RandomDestroy::info() {
  static const OperatorInfo info{"random", "k free cells, uniformly", {cell_count("k", 12)}};
  return info;
}

void RandomDestroy::draw(int wanted, Random& random, Hole& hole) {
  const auto count = static_cast<int>(slots_.size());
  const int size = hole.size = std::min(wanted, count);
  Random local = random;
  for (int i = 0; i < size; ++i) {
    hole.slot[i] = slots_[i] = std::exchange(slots_[i + local.below(count - i)], slots_[i]);
  }
  random = local;
}

const OperatorInfo& RandomRangeDestroy::info() {
  static const OperatorInfo info{"random-range",
                                 "from min to max free cells, uniformly",
                                 {cell_count("min", 6), cell_count("max", 12)}};
  return info;
}

const OperatorInfo& BandDestroy::info() {
  static const OperatorInfo info{
      "band", "the adjacent rows with most conflicts", {{"rows", Parameter::rows, 2, 1, max_side}}};
  return info;
}

BandDestroy::BandDestroy(const Choice& choice, const WorkBoard& board)
    : grid_(board.context().puzzle.grid), rows_(std::min(choice.whole("rows"), grid_.height)) {
  for (int cell = 0; cell < grid_.cells(); ++cell)
    slots_.push_back(static_cast<std::int16_t>(board.slot_of(cell)));
}

void BandDestroy::choose(WorkBoard& board, Random& /*random*/, Hole& hole) {
  if (recounted(board, summed_at_)) {
    for (int y = 0; y < grid_.height; ++y) {
      const std::uint8_t* row = board.conflicts().count + board.slot_of(y * grid_.width);
      above_[y + 1] = std::accumulate(row, row + grid_.width, above_[y]);
    }
  }
  int top = 0;
  for (int y = 1; y + rows_ <= grid_.height; ++y) {
    if (above_[y + rows_] - above_[y] > above_[top + rows_] - above_[top]) top = y;
  }
  board.open(hole, slots_.data() + std::ptrdiff_t{top} * grid_.width, rows_ * grid_.width);
}

const OperatorInfo& ComponentDestroy::info() {
  static const OperatorInfo info{"component",
                                 "up to max connected conflicted cells, and their neighbours",
                                 {cell_count("max", 16)}};
  return info;
}

ComponentDestroy::ComponentDestroy(const Choice& choice, const WorkBoard& board)
    : most_(choice.whole("max")),
      conflicted_(room),
      queue_(room),
      available_(kernels::board_slots) {
  for (int slot = 0; slot < kernels::board_slots; ++slot)
    available_[slot] = board.choosable(slot) ? 1 : 0;
}

void ComponentDestroy::choose(WorkBoard& board, Random& random, Hole& hole) {
  if (recounted(board, listed_at_)) {
    std::int16_t* end = conflicted_.data();
    for (int count = 1; count <= 4; ++count) end = board.list_conflicted(count, end);
    conflicted_count_ = static_cast<int>(end - conflicted_.data());
  }
  hole.size = 0;
  if (conflicted_count_ == 0) return;

  const std::uint8_t* conflicts = board.conflicts().count;
  std::uint8_t* available = available_.data();
  std::int16_t* queue = queue_.data();
  const std::array steps = {-board.stride(), 1, board.stride(), -1};
  const int most = most_;
  int size = 0;
  const auto offer = [&](int slot, int wanted) {
    const int taken = available[slot] & wanted;
    queue[size] = static_cast<std::int16_t>(slot);
    available[slot] ^= taken;
    size += taken;
  };
  offer(conflicted_[random.below(conflicted_count_)], 1);
  for (int head = 0; head < size && size < most; ++head) {
    const int slot = queue[head];
    for (const int step : steps) offer(slot + step, conflicts[slot + step] != 0 ? 1 : 0);
  }
  for (; size > most; --size) available[queue[size - 1]] = 1;
  for (int head = 0, core = size; head < core; ++head) {
    const int slot = queue[head];
    for (const int step : steps) offer(slot + step, 1);
  }
  for (int i = 0; i < size; ++i) available[queue[i]] = 1;
  board.open(hole, queue, size);
}

const OperatorInfo& ScatteredDestroy::info() {
  static const OperatorInfo info{
      "scattered", "k free cells, no two adjacent, conflicted ones first", {cell_count("k", 24)}};
  return info;
}

ScatteredDestroy::ScatteredDestroy(const Choice& choice, const WorkBoard& board)
    : wanted_(choice.whole("k")), slots_(board.free_slots()) {}

void ScatteredDestroy::choose(WorkBoard& board, Random& random, Hole& hole) {
  const std::uint8_t* conflicts = board.conflicts().count;
  std::array<bool, kernels::board_slots> barred{};
  random.shuffle(slots_);
  hole.size = 0;
  for (const bool conflicted : {true, false}) {
    for (const std::int16_t slot : slots_) {
      if (hole.size == wanted_) return;
      if (barred[slot] || (conflicts[slot] != 0) != conflicted) continue;
      hole.slot[hole.size++] = slot;
      for (const int step : {-board.stride(), 1, board.stride(), -1}) barred[slot + step] = true;
    }
  }
}

const OperatorInfo& AdaptiveDestroy::info() {
  static const OperatorInfo info{"adaptive",
                                 "random, mismatched, band or component, by a roulette that learns",
                                 {{"reaction", Parameter::real, 0.001, 0, 1}}};
  return info;
}

AdaptiveDestroy::AdaptiveDestroy(const Choice& choice, const WorkBoard& board)
    : reaction_(choice.real("reaction")) {
  for (const OperatorInfo* member : infos_of<Member>()) {
    members_.push_back(
        make_operator<Member>(parse_choice(member->name, "destroy", {member}), board));
  }
}

void AdaptiveDestroy::choose(WorkBoard& board, Random& random, Hole& hole) {
  double spin = random.fraction() * std::accumulate(weights_.begin(), weights_.end(), 0.0);
  for (drawn_ = 0; drawn_ + 1 < weights_.size() && spin >= weights_[drawn_]; ++drawn_)
    spin -= weights_[drawn_];
  std::visit([&](auto& member) { member.choose(board, random, hole); }, members_[drawn_]);
}

void AdaptiveDestroy::learn(Outcome outcome) {
  // A rejection still earns a little, so that no operator dies out.
  constexpr std::array<double, 4> rewards = {0.02, 1, 10, 30};
  weights_[drawn_] += reaction_ * (rewards[static_cast<std::size_t>(outcome)] - weights_[drawn_]);
}

const OperatorInfo& NoDestroy::info() {
  static const OperatorInfo info{"none", "no repair loop: the start board is the result", {}};
  return info;
}

}  // namespace e2lab
