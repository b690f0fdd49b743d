#include "batch/run/grid.hpp"

#include <algorithm>
#include <numeric>

#include "batch/host/host.hpp"
#include "batch/run/flow.hpp"
#include "batch/store/writer.hpp"
#include "src/util/error.hpp"

namespace e2lab {

Backlog::Backlog(Plan& plan, Shard shard)
    : plan_(plan), wanted_(plan.space().size()), missing_(plan.variants().size()) {
  for (std::uint64_t index = 0; index < wanted_.size(); ++index) {
    const RunSpace::Point point = plan.space().point(index);
    if (!plan.space().holds(point) || !shard.holds(point)) continue;
    wanted_[index] = true;
    ++missing_[point.variant];
    ++planned_;
  }
}

void Backlog::strike(const Record& record) {
  const auto index = plan_.space().index_of(record);
  if (!index) {
    const RunSpace& space = plan_.space();
    const std::size_t variant =
        std::ranges::find(space.variants, record.variant) - space.variants.begin();
    if (variant < space.variants.size() && space.revisions[variant] != record.revision)
      ++of_other_revisions_;
  }
  if (!index || !wanted_[*index]) return;
  const RunSpace::Point point = plan_.space().point(*index);
  if (record.given != plan_.given(point))
    refuse("its run of {} began from another frame or board than this command's; use another file",
           record.describe());
  wanted_[*index] = false;
  --missing_[point.variant];
}

std::optional<Job> Backlog::next() {
  while (cursor_ < wanted_.size() && !wanted_[cursor_]) ++cursor_;
  if (cursor_ == wanted_.size()) return std::nullopt;
  return plan_.job(plan_.space().point(cursor_++));
}

std::uint64_t Backlog::missing() const { return std::reduce(missing_.begin(), missing_.end()); }

void run_grid(Plan& plan, Shard shard, const std::string& path, const Machine& machine,
              const std::string& command, const GridListener& listener) {
  Backlog backlog(plan, shard);
  Catalog catalog = plan.catalog();
  catalog.launches.push_back(launch_on(machine, command, plan.space().json()));
  const auto strike = [&](const Record& record) {
    if (machine.stopped()) throw Interrupted();
    at_place(path, [&] { backlog.strike(record); });
  };
  StoreWriter writer(path, catalog, strike, {listener.warn, machine.stop});
  listener.begun(backlog);
  writer.publishing([&] {
    run_flow(
        machine, [&] { return backlog.next(); },
        [&](const Job& job, const Record& record) {
          writer.add(record);
          listener.stored(job, record);
          writer.throw_if_publishing_failed();
        });
  });
}

}  // namespace e2lab
