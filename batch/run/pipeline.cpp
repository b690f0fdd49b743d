#include "batch/run/pipeline.hpp"

#include <tbb/flow_graph.h>

#include <memory>
#include <mutex>
#include <unordered_map>

#include "batch/host/host.hpp"
#include "batch/run/job_groups.hpp"
#include "batch/run/memory_gate.hpp"
#include "batch/store/writer.hpp"
#include "src/util/error.hpp"
#include "src/util/idle_threads.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

/// The results file, if there is one, and the number of each row.
class RowStore {
 public:
  RowStore(JobSource& source, const Machine& machine, const Destination& destination) {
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

  std::optional<std::uint64_t> add(const Record& record, const std::string& entry,
                                   const Catalog& more) {
    if (!writer) return std::nullopt;
    if (const auto same = told_by_board_.find(record.run_id); same != told_by_board_.end())
      return same->second;
    if (!more.variants.empty()) writer->extend_catalog(more);
    writer->add_entry(entry);
    return count(record);
  }

  std::optional<StoreWriter> writer;

 private:
  std::uint64_t count(const Record& record) {
    if (record.traits().told_by == RowKind::ToldBy::board)
      told_by_board_.emplace(record.run_id, rows_);
    return rows_++;
  }

  std::uint64_t rows_ = 0;
  /// Only such a row's result says whether the file has it already, so no source can tell before.
  std::unordered_map<std::int64_t, std::uint64_t> told_by_board_;
};

/// Jobs that share the lanes, on their way through the graph.
struct JobGroup {
  std::vector<Job> jobs;
  std::size_t memory = 0;
  bool admitted = false;
};

class Flow {
 public:
  Flow(JobSource& source, const Machine& machine, RowStore& store)
      : source_(source), machine_(machine), store_(store) {
    machine_.idle = &idle_;
  }

  // A fixed number of tokens go round: each fetches a group, runs it, and goes back for the next.
  void run(int threads) {
    namespace flow = tbb::flow;
    using Pointer = std::shared_ptr<JobGroup>;
    MemoryGate<Pointer> gate(machine_.room());
    flow::graph graph;
    std::function<void(const Pointer&)> start;
    bool exhausted = false;
    flow::function_node<flow::continue_msg> fetch(graph, flow::serial, [&](flow::continue_msg) {
      Pointer group;
      guard([&] { group = next_group(); });
      // Each group takes a thread away until it has run, and the threads count once none will come.
      idle_.add(group ? -1 : (std::exchange(exhausted, true) ? 0 : threads));
      if (group) start(group);
    });
    flow::function_node<Pointer> runs(graph, threads, [&](const Pointer& group) {
      const std::size_t memory = group->memory;
      if (!std::exchange(group->admitted, true) && !gate.enter(group, memory)) return;
      bool done = true;
      if (!halted_) guard([&] { done = try_run(*group); });
      for (const Pointer& waiting : gate.leave(memory)) start(waiting);
      group->admitted = done;
      if (!done) return start(group);
      idle_.add(1);
      fetch.try_put({});
    });
    start = [&](const Pointer& group) { runs.try_put(group); };
    for (int token = source_.one_at_a_time() ? 1 : 2 * threads; token > 0; --token)
      fetch.try_put({});
    graph.wait_for_all();
    if (error_) std::rethrow_exception(error_);
  }

 private:
  /// Keeps errors out of the graph, where they would cancel runs that are about to be stored.
  template <class Work>
  void guard(const Work& work) {
    try {
      work();
    } catch (const Interrupted&) {
      halted_ = true;
    } catch (...) {
      halted_ = true;
      if (!failed_.exchange(true)) error_ = std::current_exception();
    }
  }

  std::shared_ptr<JobGroup> next_group() {
    std::vector<Job> jobs = halted_ ? std::vector<Job>() : groups_.next();
    if (jobs.empty()) return nullptr;
    const Job& first = jobs.front();
    const std::size_t memory =
        first.search ? first.most_memory
                     : Engine(machine_).memory(*first.recipe, first.spec(), jobs.size());
    return std::make_shared<JobGroup>(JobGroup{std::move(jobs), memory});
  }

  /// False if it ran out of memory beside others, and should try again alone.
  bool try_run(JobGroup& group) {
    try {
      run_jobs(group.jobs);
      return true;
    } catch (const std::bad_alloc&) {
      std::erase_if(group.jobs, [](const Job& job) { return job.puzzle == nullptr; });
      if (group.jobs.empty()) return true;
      if (!source_.one_at_a_time() && std::exchange(group.memory, SIZE_MAX) != SIZE_MAX)
        return false;
      const std::scoped_lock lock(mutex_);
      if (source_.survives_lack_of_memory()) return true;
      throw;
    }
  }

  /// A job that has finished loses its puzzle, so that no second try runs it again.
  void run_jobs(std::vector<Job>& jobs) {
    const Job& first = jobs.front();
    Machine machine = machine_;
    machine.host_memory = std::min(machine.host_memory, first.most_memory);
    if (first.search)
      return deliver(first,
                     at_place(first.record.describe(), [&] { return first.search(machine); }));
    std::vector<RunSpec> specs;
    specs.reserve(jobs.size());
    for (const Job& job : jobs) specs.push_back(job.spec());
    const auto finished = [&](std::size_t run, RunResult result) {
      guard([&] {
        Catalog more;
        const Record record = source_.row_of(jobs[run], std::move(result), machine_, more);
        deliver(jobs[run], record, more);
      });
      jobs[run].puzzle = nullptr;
    };
    at_place(jobs.size() == 1 ? first.record.describe()
                              : fmt::format("variant '{}'", first.record.variant),
             [&] { Engine(machine).run_group(*first.recipe, specs, finished); });
  }

  /// On the run's own thread, so that a row never waits for another thread to be free.
  void deliver(const Job& job, const Record& record, const Catalog& more = {}) {
    const std::string entry = store_.writer ? journal_entry(record) : "";
    const std::scoped_lock lock(mutex_);
    std::optional<std::uint64_t> row;
    guard([&] { row = store_.add(record, entry, more); });
    source_.finished(job, record, row);
    if (store_.writer) store_.writer->throw_if_publishing_failed();
  }

  JobSource& source_;
  Machine machine_;
  RowStore& store_;
  IdleThreads idle_;
  std::mutex mutex_;  // for the source and the store
  JobGroups groups_{Engine(machine_), !source_.one_at_a_time(), [this] {
                      const std::scoped_lock lock(mutex_);
                      return source_.next();
                    }};
  std::atomic<bool> halted_ = false;
  std::atomic<bool> failed_ = false;
  std::exception_ptr error_;
};

}  // namespace

void run_pipeline(JobSource& source, const Machine& machine, const Destination& destination) {
  RowStore store(source, machine, destination);
  const auto work = [&] {
    with_threads(machine.threads, [&](int threads) { Flow(source, machine, store).run(threads); });
  };
  source.begin(store.writer ? store.writer->catalog() : Catalog());
  store.writer ? store.writer->publishing(work) : work();
}

}  // namespace e2lab
