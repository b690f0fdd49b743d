#include "batch/run/pipeline.hpp"

#include <tbb/flow_graph.h>

#include <list>

#include "batch/run/job_groups.hpp"
#include "batch/run/row_store.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

/// Runs that share the lanes all end together, and a stop or a kill before then loses them all. So
/// those that would make it later than this wait their turn.
constexpr double most_shared_seconds = 4;

/// Jobs that begin together, and hold their memory until the last has ended.
struct Batch {
  std::vector<Job> jobs;  // one that has finished loses its puzzle
  std::size_t memory = 0;
  int tasks = 0;
  bool lacked_memory = false;
};

/// What one thread takes: a batch to begin, or some of the runs of one that has begun.
struct Task {
  std::shared_ptr<Batch> batch;
  std::optional<RunGroup> runs;
};

/// Decides which thread runs what. A thread with no task leaves the graph, and helps the searches
/// that can use it.
class Scheduler {
 public:
  Scheduler(JobSource& source, const Machine& machine, RowStore& store, int threads)
      : source_(source),
        machine_(machine),
        store_(store),
        threads_(source.one_at_a_time() ? 1 : threads),
        idle_(threads_ - 1) {}

  void run() {
    workers_.try_put({});
    graph_.wait_for_all();
    if (error_) std::rethrow_exception(error_);
  }

 private:
  void work() {
    guard([&] {
      while (std::optional<Task> task = take()) {
        carry_out(*task);
        task->runs.reset();
        give_back(task->batch);
      }
    });
  }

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

  std::optional<Task> take() {
    std::unique_lock lock(mutex_);
    // One thread at a time fetches ahead, with no lock held, so that the others need not wait.
    while (!halted_ && !exhausted_ && !fetching_ && std::ssize(ready_) < 2 * threads_ - 1) {
      fetching_ = true;
      lock.unlock();
      const std::shared_ptr<Batch> batch = fetch();
      lock.lock();
      fetching_ = false;
      exhausted_ = !batch;
      if (batch) ready_.push_back({batch});
      if (ready_.size() > 1) wake_one();
    }
    if (halted_ || ready_.empty() || !(ready_.front().runs || admit(*ready_.front().batch))) {
      ++idle_;
      return std::nullopt;
    }
    Task task = std::move(ready_.front());
    ready_.pop_front();
    if (!ready_.empty()) wake_one();
    return task;
  }

  std::shared_ptr<Batch> fetch() {
    std::vector<Job> jobs = groups_.next();
    if (jobs.empty()) return nullptr;
    const Job& first = jobs.front();
    const std::size_t memory =
        first.search ? first.most_memory
                     : Engine(machine_).memory(*first.recipe, first.spec(), jobs.size());
    return std::make_shared<Batch>(Batch{std::move(jobs), std::min(memory, machine_.room())});
  }

  /// A batch that needs all the room runs alone.
  bool admit(Batch& batch) {
    if (batches_ > 0 && batch.memory >= machine_.room() - memory_taken_) return false;
    memory_taken_ += batch.memory;
    ++batches_;
    batch.tasks = 1;
    return true;
  }

  void wake_one() {
    if (idle_ == 0) return;
    --idle_;
    workers_.try_put({});
  }

  void give_back(const std::shared_ptr<Batch>& batch) {
    const std::scoped_lock lock(mutex_);
    if (--batch->tasks > 0) return;
    memory_taken_ -= batch->memory;
    --batches_;
    if (!std::exchange(batch->lacked_memory, false)) return;
    std::erase_if(batch->jobs, [](const Job& job) { return job.puzzle == nullptr; });
    if (batch->jobs.empty()) return;
    // It may have been the others' memory that was in the way, so it tries once more, alone.
    if (!source_.one_at_a_time() && std::exchange(batch->memory, machine_.room()) < machine_.room())
      return ready_.push_front({batch});
    if (!source_.survives_lack_of_memory()) throw std::bad_alloc();
  }

  void carry_out(Task& task) {
    const Job& first = task.batch->jobs.front();
    try {
      at_place(task.batch->jobs.size() == 1 ? first.record.describe()
                                            : fmt::format("variant '{}'", first.record.variant),
               [&] {
                 if (!task.runs) task.runs = begin(*task.batch);
                 if (task.runs) run_and_divide(task);
               });
    } catch (const std::bad_alloc&) {
      const std::scoped_lock lock(mutex_);
      task.batch->lacked_memory = true;
    }
  }

  std::optional<RunGroup> begin(Batch& batch) {
    const Job& first = batch.jobs.front();
    Machine machine = machine_;
    machine.host_memory = std::min(machine.host_memory, first.most_memory);
    if (first.search) {
      Record row = first.search(machine);
      guard([&] { store_.deliver(first, std::move(row)); });
      return std::nullopt;
    }
    std::vector<RunSpec> specs(batch.jobs.size());
    std::ranges::transform(batch.jobs, specs.begin(), &Job::spec);
    return Engine(machine).open_group(
        *first.recipe, specs, [this, &batch](std::size_t run, RunResult result) {
          guard([&] {
            Catalog more;
            Record row = source_.row_of(batch.jobs[run], std::move(result), machine_, more);
            store_.deliver(batch.jobs[run], std::move(row), std::move(more));
          });
          batch.jobs[run].puzzle = nullptr;
        });
  }

  void run_and_divide(Task& task) {
    const auto seconds_left = std::make_shared<std::atomic<double>>(0);
    if (task.runs->loop.size() > 1) {
      const std::scoped_lock lock(mutex_);
      std::erase_if(divisible_, [](const auto& ended) { return ended.use_count() == 1; });
      divisible_.push_back(seconds_left);
    }
    task.runs->run([&](RepairLoop& loop) {
      *seconds_left = loop.size() > 1 ? loop.seconds_left() : 0;
      // With some to spare, so that a wavering pace does not peel off one run after another.
      const bool too_long = loop.runs_within(most_shared_seconds) < loop.size();
      if (!too_long && (*seconds_left == 0 || idle_ == 0 || !exhausted_)) return;
      const std::scoped_lock lock(mutex_);
      // Smaller groups fill the lanes less well, so an idle thread halves only what would end last.
      const auto ends_later = [&](const auto& other) {
        return other.use_count() > 1 && *other > 1.1 * *seconds_left;
      };
      if (!too_long && std::ranges::count_if(divisible_, ends_later) >= idle_) return;
      const std::size_t kept =
          too_long ? loop.runs_within(0.75 * most_shared_seconds) : chunks_of(loop.size(), 2);
      ready_.push_front({task.batch, RunGroup{loop.split(loop.size() - kept), task.runs->finish}});
      ++task.batch->tasks;
      wake_one();
    });
  }

  JobSource& source_;
  const Machine& machine_;
  RowStore& store_;
  const int threads_;
  JobGroups groups_{Engine(machine_), !source_.one_at_a_time(), [this] { return source_.next(); }};

  std::mutex mutex_;
  std::deque<Task> ready_;
  std::list<std::shared_ptr<std::atomic<double>>> divisible_;  // the seconds that each has left
  std::size_t memory_taken_ = 0;
  int batches_ = 0;
  bool fetching_ = false;
  std::atomic<bool> exhausted_ = false;
  std::atomic<int> idle_;

  std::atomic<bool> halted_ = false;
  std::atomic<bool> failed_ = false;
  std::exception_ptr error_;
  tbb::flow::graph graph_;
  tbb::flow::function_node<tbb::flow::continue_msg> workers_{
      graph_, tbb::flow::unlimited, [this](tbb::flow::continue_msg) { work(); }};
};

}  // namespace

void run_pipeline(JobSource& source, const Machine& machine, const Destination& destination) {
  RowStore store(source, machine, destination);
  const auto work = [&] {
    with_threads(machine.threads,
                 [&](int threads) { Scheduler(source, machine, store, threads).run(); });
  };
  source.begin(store.writer ? store.writer->catalog() : Catalog());
  store.writer ? store.writer->publishing(work) : work();
}

}  // namespace e2lab
