#include "batch/run/grid.hpp"

#include <numeric>

#include "batch/run/flow.hpp"
#include "batch/run/host.hpp"
#include "batch/store/writer.hpp"
#include "src/util/error.hpp"

namespace e2lab {

Backlog::Backlog(Plan& plan, Shard shard)
    : plan_(plan), wanted_(plan.axes().size()), missing_(plan.variants().size()) {
  for (std::uint64_t index = 0; index < wanted_.size(); ++index) {
    const Axes::Point point = plan.axes().point(index);
    if (!plan.axes().holds(point) || !shard.holds(point)) continue;
    wanted_[index] = true;
    ++missing_[point.variant];
    ++planned_;
  }
}

void Backlog::strike(const Record& record) {
  const auto index = plan_.axes().index_of(record);
  if (!index || !wanted_[*index]) return;
  const Axes::Point point = plan_.axes().point(*index);
  if (record.given != plan_.given(point))
    refuse("its run of {} began from another frame or board than this command's; use another file",
           record.describe());
  wanted_[*index] = false;
  --missing_[point.variant];
}

std::optional<Job> Backlog::next() {
  while (cursor_ < wanted_.size() && !wanted_[cursor_]) ++cursor_;
  if (cursor_ == wanted_.size()) return std::nullopt;
  return plan_.job(plan_.axes().point(cursor_++));
}

std::uint64_t Backlog::missing() const { return std::reduce(missing_.begin(), missing_.end()); }

void run_grid(Plan& plan, Shard shard, const std::string& path, const Machine& machine,
              const std::string& command, const GridListener& listener) {
  const std::atomic<bool> never = false;
  const std::atomic<bool>& stop = machine.stop != nullptr ? *machine.stop : never;
  Backlog backlog(plan, shard);
  Catalog catalog = plan.catalog();
  catalog.launches.push_back(launch_on(machine, command, plan.axes().json()));
  StoreWriter writer(path, catalog, [&](const Record& record) {
    if (stop) throw Interrupted();
    at_place(path, [&] { backlog.strike(record); });
  });
  listener.begun(backlog);
  writer.publish_in_background();
  try {
    run_flow(
        machine, [&] { return backlog.next(); },
        [&](const Job& job, const Record& record) {
          writer.add(record);
          listener.stored(job, record);
          writer.throw_if_publishing_failed();
        });
  } catch (const InputError&) {
    writer.finish(stop);
    throw;
  }
  writer.finish(stop);
}

}  // namespace e2lab
