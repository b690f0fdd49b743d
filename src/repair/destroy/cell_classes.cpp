#include "src/repair/destroy/cell_classes.hpp"

#include <cmath>

namespace e2lab {

CellClasses::CellClasses(std::shared_ptr<const WeightTable> table, const WorkBoard& board)
    : slots_(board.free_slots()),
      places_(board.slots()),
      classes_(board.slots()),
      table_(std::move(table)),
      heaviest_(INT32_MAX / board.context().puzzle.grid.cells()) {
  // All begin in class 0, and the first `follow` moves them.
  std::ranges::fill(urn_.ends, static_cast<std::int16_t>(slots_.size()));
  for (std::size_t place = 0; place < slots_.size(); ++place)
    places_[slots_[place]] = static_cast<std::int16_t>(place);
  slots_.push_back(kernels::block);  // for an empty hole to read
  set_moment({});
}

void CellClasses::set_moment(Moment moment) {
  const float* weights = table_->row(moment) + 1;
  const double most = *std::max_element(weights, weights + table_->conflicts.count);
  for (int each = 0; each < kernels::cell_classes; ++each) {
    const double weight = weights[each * table_->conflicts.stride];
    urn_.weights[each] = weight > 0 ? static_cast<int>(std::lround(weight / most * heaviest_)) : 0;
  }
  add_up();
}

void CellClasses::move_changed_cells(WorkBoard& board) {
  const std::uint8_t* conflicts = board.conflicts();
  std::uint8_t* classes = classes_.data();
  std::int16_t* slots = slots_.data();
  std::int16_t* places = places_.data();
  std::array<std::int16_t, cell_list_room> changed;
  const int count = board.list_recounted(classes, changed.data());
  for (const std::int16_t slot : std::span(changed).first(count)) {
    const int target = conflicts[slot];
    int at = std::exchange(classes[slot], target);
    const int up = target > at ? 1 : 0;
    const int step = 2 * up - 1;
    int place = places[slot];
    // It goes to that end of its class, and the border with the next class moves past it.
    do {
      std::int16_t& end = urn_.ends[at - 1 + up];
      end = static_cast<std::int16_t>(end - step);
      const int border = end - 1 + up;
      places[slots[place] = slots[border]] = static_cast<std::int16_t>(place);
      slots[place = border] = slot;
    } while ((at += step) != target);
    places[slot] = static_cast<std::int16_t>(place);
  }
  add_up();
}

void CellClasses::add_up() {
  weighty_ = 0;
  for (int each = 0, first = 0, sum = 0; each < kernels::cell_classes; first = urn_.ends[each++]) {
    const int cells = urn_.ends[each] - first;
    shares_[each] = sum += cells * urn_.weights[each];
    weighty_ += urn_.weights[each] > 0 ? cells : 0;
  }
}

}  // namespace e2lab
