#include "batch/run/flow.hpp"

#include <tbb/flow_graph.h>
#include <tbb/global_control.h>
#include <tbb/task_arena.h>

#include <memory>
#include <mutex>

#include "src/util/error.hpp"

namespace e2lab {
namespace {

struct Ticket {
  Job job;
  std::optional<Record> result;
};
using TicketPointer = std::shared_ptr<Ticket>;

/// Keeps errors out of the graph, where they would cancel the writing of finished runs.
class FirstError {
 public:
  template <class Work>
  void guard(const Work& work) {
    try {
      work();
    } catch (const Interrupted&) {
      return;
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failed_.exchange(true)) error_ = std::current_exception();
    }
  }
  [[nodiscard]] bool failed() const { return failed_; }
  void rethrow() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  std::mutex mutex_;
  std::atomic<bool> failed_ = false;
  std::exception_ptr error_;
};

Record run_in_flow(const Job& job, const Machine& machine) {
  const auto run = [&] {
    return at_place(job.record.describe(), [&] { return run_job(job, machine).record; });
  };
  // Idle cores would make a timed beam at the end of a grid stronger than its siblings.
  const bool timed_beam = job.budget.timed() && !job.replay && job.recipe->takes_board();
  return timed_beam ? tbb::task_arena(1).execute(run) : run();
}

}  // namespace

void with_threads(int threads, const std::function<void()>& work) {
  const tbb::global_control limit(tbb::global_control::max_allowed_parallelism, threads);
  tbb::task_arena(threads).execute(work);
}

void run_flow(const Machine& machine, const std::function<std::optional<Job>()>& next,
              const std::function<void(const Job&, const Record&)>& write) {
  namespace flow = tbb::flow;
  FirstError error;
  const auto halted = [&] { return error.failed() || (machine.stop != nullptr && *machine.stop); };
  with_threads(machine.threads, [&] {
    flow::graph graph;
    flow::input_node<TicketPointer> source(graph, [&](tbb::flow_control& control) {
      std::optional<Job> job;
      if (!halted()) error.guard([&] { job = next(); });
      if (job) return std::make_shared<Ticket>(Ticket{std::move(*job)});
      control.stop();
      return TicketPointer();
    });
    flow::limiter_node<TicketPointer> limiter(graph, 4 * static_cast<std::size_t>(machine.threads));
    flow::function_node<TicketPointer, TicketPointer> runs(
        graph, machine.threads, [&](const TicketPointer& ticket) {
          if (!halted()) error.guard([&] { ticket->result = run_in_flow(ticket->job, machine); });
          return ticket;
        });
    // Its priority has a finished run written before that thread starts the next.
    flow::function_node<TicketPointer, flow::continue_msg> writer(
        graph, flow::serial,
        [&](const TicketPointer& ticket) {
          if (ticket->result) error.guard([&] { write(ticket->job, *ticket->result); });
          return flow::continue_msg();
        },
        flow::node_priority_t{1});
    flow::make_edge(source, limiter);
    flow::make_edge(limiter, runs);
    flow::make_edge(runs, writer);
    flow::make_edge(writer, limiter.decrementer());
    source.activate();
    graph.wait_for_all();
  });
  error.rethrow();
}

}  // namespace e2lab
