#include "batch/run/row_store.hpp"

#include "batch/host/host.hpp"

namespace e2lab {

RowStore::RowStore(JobSource& source, const Machine& machine, const Destination& destination)
    : source_(source) {
  if (destination.path.empty()) return;
  Catalog catalog = source.catalog();
  catalog.launches.push_back(launch_on(machine, destination.command, source.plan()));
  std::map<std::string, int> revisions;
  for (const VariantEntry& variant : catalog.variants) revisions[variant.name] = variant.revision;
  std::uint64_t outdated = 0;
  const auto found = [&](const Record& record) {
    count(record);
    const auto own = revisions.find(record.variant);
    outdated += own != revisions.end() && own->second != record.revision ? 1 : 0;
    at_place(destination.path, [&] { source.found(record); });
  };
  writer.emplace(destination.path, catalog, found, destination.options);
  if (outdated > 0)
    destination.options.warn(
        fmt::format("{} runs in {} are of another revision of an operator. They stay, apart, and "
                    "do not count as done",
                    outdated, destination.path));
}

void RowStore::deliver(Job job, Record record, Catalog more) {
  // A slow disk or reader must hold up the runs in the end, or their rows would fill the memory.
  constexpr std::size_t most_waiting = 256;
  std::string entry = writer ? journal_entry(record) : "";
  std::unique_lock lock(mutex_);
  taken_.wait(lock, [&] { return waiting_.size() < most_waiting; });
  waiting_.push_back({std::move(job), std::move(record), std::move(more), std::move(entry)});
  if (std::exchange(storing_, true)) return;
  std::exception_ptr error;
  // It returns the result: GCC 12 drops the first value of a variable that a throwing call would
  // have overwritten, and a row that was not stored would seem to be.
  const auto attempt = [&]<class Work>(const Work& work) {
    try {
      return work();
    } catch (...) {
      if (!error) error = std::current_exception();
      return std::invoke_result_t<Work>();
    }
  };
  while (!waiting_.empty()) {
    const std::vector<Row> rows = std::exchange(waiting_, {});
    lock.unlock();
    taken_.notify_all();
    for (const Row& row : rows) {
      const std::optional<std::uint64_t> number = attempt([&] { return add(row); });
      attempt([&] { source_.finished(row.job, row.record, number); });
    }
    lock.lock();
  }
  storing_ = false;
  if (error) std::rethrow_exception(error);
  if (writer) writer->throw_if_publishing_failed();
}

std::optional<std::uint64_t> RowStore::add(const Row& row) {
  if (!writer) return std::nullopt;
  if (const auto same = told_by_board_.find(row.record.run_id); same != told_by_board_.end())
    return same->second;
  if (!row.more.variants.empty()) writer->extend_catalog(row.more);
  writer->add_entry(row.entry);
  return count(row.record);
}

std::uint64_t RowStore::count(const Record& record) {
  if (record.traits().told_by == RowKind::ToldBy::board)
    told_by_board_.emplace(record.run_id, rows_);
  return rows_++;
}

}  // namespace e2lab
