#include <algorithm>

#include "src/beam/steps.hpp"

// Which cells to come a step looks at. A cell is worth a look once two of its seams are known.

namespace e2lab {

kernels::BeamLook BeamSteps::look(int depth, int target, std::span<const Cell::Seam> seams,
                                  Step& step) {
  const Cell& cell = cells_[target];
  const bool paired = seams.size() > 1;
  const std::array sides{seams[0].side, paired ? seams[1].side : -1};
  std::shared_ptr<const FitTable>& kept = fit_tables_[{cell.kind, sides}];
  const auto& table = step.fit_tables.emplace_back(
      kept ? kept
           : std::make_shared<FitTable>(puzzle_, placements_[cell.outward], cell.kind, sides));
  if (cell.kind.comes_often()) kept = table;

  // Grey's tally serves as a byte that is always zero.
  kernels::BeamLook look{table->levels(),
                         table->pieces(),
                         root_unused_.size(),
                         -1,
                         {seams[0].at, paired ? seams[1].at : common_.tally_at}};
  if (seams[0].depth == depth) {
    const auto& slots = cells_[depth].kind.side_of_slot;
    look.slot = static_cast<int>(std::ranges::find(slots, opposite(seams[0].side)) - slots.begin());
  }
  return look;
}

void BeamSteps::add_looks(int depth, Step& step) {
  // The varying seams of a cell that are known after the step at `until`, the latest first.
  const auto known = [&](int target, int until) {
    std::vector<Cell::Seam> seams = cells_[target].varying;
    std::erase_if(seams, [&](const Cell::Seam& seam) { return seam.depth > until; });
    std::ranges::sort(seams, std::greater{}, &Cell::Seam::depth);
    return seams;
  };
  const auto needed = [&](int target) -> std::size_t {
    return cells_[target].kind.fixed_colour == Sides{} ? 2 : 1;
  };
  // A lasting look goes by the first seams that are known, and ends where a look at the next cell
  // takes over.
  const auto lasting = [&](int target) {
    std::vector<Cell::Seam> seams = known(target, target - 2);
    if (seams.size() < needed(target)) return decltype(seams)();
    seams.erase(seams.begin(), seams.end() - static_cast<std::ptrdiff_t>(needed(target)));
    return seams;
  };

  kernels::BeamStep& tables = step.tables;
  for (const int target : cells_[depth].later_neighbours) {
    if (const auto seams = lasting(target); !seams.empty() && seams[0].depth == depth)
      tables.begun_looks[tables.begun++] = look(depth, target, seams, step);
  }
  if (depth + 2 < std::ssize(cells_)) {
    if (const auto seams = lasting(depth + 2); !seams.empty())
      tables.ended_look = look(depth, depth + 2, seams, step);
  }
  if (const auto seams = known(depth + 1, depth); seams.size() >= needed(depth + 1))
    tables.next_look = look(depth, depth + 1, seams, step);
}

}  // namespace e2lab
