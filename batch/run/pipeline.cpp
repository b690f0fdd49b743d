#include "batch/run/pipeline.hpp"

#include <tbb/flow_graph.h>
#include <tbb/task_arena.h>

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
    const auto found = [&](const Record& record) {
      count(record);
      at_place(destination.path, [&] { source.found(record); });
    };
    writer.emplace(destination.path, catalog, found, destination.options);
  }

  std::optional<std::uint64_t> add(const Record& record, const std::string& entry,
                                   const Catalog& more) {
    if (!writer) return std::nullopt;
    if (const auto same = attempts_.find(record.run_id); same != attempts_.end())
      return same->second;
    if (!more.variants.empty()) writer->extend_catalog(more);
    writer->add_entry(entry);
    return count(record);
  }

  std::optional<StoreWriter> writer;

 private:
  std::uint64_t count(const Record& record) {
    if (record.kind == row_kind::attempt) attempts_.emplace(record.run_id, rows_);
    return rows_++;
  }

  std::uint64_t rows_ = 0;
  /// Only an attempt's result says whether the file has it already, so no source can tell before.
  std::unordered_map<std::int64_t, std::uint64_t> attempts_;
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
    MemoryGate<Pointer> gate(machine_.shares_memory ? machine_.memory() : machine_.host_memory);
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
    const std::size_t memory =
        Engine(machine_).memory(*jobs[0].recipe, jobs[0].spec(), jobs.size());
    return std::make_shared<JobGroup>(JobGroup{std::move(jobs), memory});
  }

  /// False if it ran out of memory beside others, and should try again alone.
  bool try_run(JobGroup& group) {
    try {
      run_jobs(group.jobs);
      return true;
    } catch (const std::bad_alloc&) {
      std::erase_if(group.jobs, [](const Job& job) { return job.recipe == nullptr; });
      if (group.jobs.empty()) return true;
      if (!source_.one_at_a_time() && std::exchange(group.memory, SIZE_MAX) != SIZE_MAX)
        return false;
      const std::scoped_lock lock(mutex_);
      if (source_.survives_lack_of_memory()) return true;
      throw;
    }
  }

  /// A job that has finished loses its recipe, so that no second try runs it again.
  void run_jobs(std::vector<Job>& jobs) {
    const Job& first = jobs.front();
    const Recipe& recipe = *first.recipe;
    Machine machine = machine_;
    machine.host_memory = std::min(machine.host_memory, first.most_memory);
    std::vector<RunSpec> specs;
    specs.reserve(jobs.size());
    for (const Job& job : jobs) specs.push_back(job.spec());
    const auto finished = [&](std::size_t run, RunResult result) {
      guard([&] { deliver(jobs[run], std::move(result)); });
      jobs[run].recipe = nullptr;
    };
    const auto run = [&] {
      at_place(jobs.size() == 1 ? first.record.describe()
                                : fmt::format("variant '{}'", first.record.variant),
               [&] {
                 first.search ? finished(0, first.search(machine))
                              : Engine(machine).run_group(recipe, specs, finished);
               });
    };
    // Idle cores would make a timed beam at the end of a grid stronger than its siblings.
    const bool keeps_to_one_thread = first.budget.timed() && !first.replay &&
                                     recipe.has(Trait::uses_threads) && !source_.one_at_a_time();
    keeps_to_one_thread ? tbb::task_arena(1).execute(run) : run();
  }

  /// On the run's own thread, so that a row never waits for another thread to be free.
  void deliver(const Job& job, RunResult result) {
    Catalog more;
    const Record record = source_.row_of(job, std::move(result), machine_, more);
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
