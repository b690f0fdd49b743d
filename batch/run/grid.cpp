#include "batch/run/grid.hpp"

#include "src/util/error.hpp"

namespace e2lab {

GridSource::GridSource(Plan& plan, Shard shard)
    : plan_(plan), wanted_(plan.space().size()), missing_(plan.variants().size()) {
  for (std::uint64_t index = 0; index < wanted_.size(); ++index) {
    const RunSpace::Point point = plan.space().point(index);
    if (!plan.space().holds(point) || !shard.holds(point)) continue;
    wanted_[index] = true;
    ++missing_[point.variant];
    ++planned_;
  }
}

bool GridSource::strike(const Record& record) {
  const auto index = plan_.space().index_of(record);
  if (!index || !wanted_[*index]) return false;
  const RunSpace::Point point = plan_.space().point(*index);
  if (record.given != plan_.job(point).record.given)
    refuse("its run of {} began from another frame or board than this command's; use another file",
           record.describe());
  wanted_[*index] = false;
  --missing_[point.variant];
  return true;
}

std::optional<Job> GridSource::next() {
  while (cursor_ < wanted_.size() && !wanted_[cursor_]) ++cursor_;
  if (cursor_ == wanted_.size()) return std::nullopt;
  return plan_.job(plan_.space().point(cursor_++));
}

}  // namespace e2lab
