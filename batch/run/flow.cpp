#include "batch/run/flow.hpp"

#include <tbb/flow_graph.h>
#include <tbb/task_arena.h>

#include <memory>
#include <mutex>

#include "batch/run/memory_gate.hpp"
#include "src/util/error.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

struct Ticket {
  Job job;
  std::size_t memory = 0;
  bool admitted = false;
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
    return at_place(job.record.describe(), [&] { return run_job(job, machine); });
  };
  // Idle cores would make a timed beam at the end of a grid stronger than its siblings.
  const bool timed_beam = job.budget.timed() && !job.replay && job.recipe->has(Trait::uses_threads);
  return timed_beam ? tbb::task_arena(1).execute(run) : run();
}

/// False if the run ran out of memory beside others, and should try again alone.
bool try_run(Ticket& ticket, const Machine& machine) {
  try {
    ticket.result = run_in_flow(ticket.job, machine);
    return true;
  } catch (const std::bad_alloc&) {
    if (std::exchange(ticket.memory, SIZE_MAX) == SIZE_MAX) throw;
    return false;
  }
}

}  // namespace

void run_flow(const Machine& machine, const std::function<std::optional<Job>()>& next,
              const std::function<void(const Job&, const Record&)>& write) {
  namespace flow = tbb::flow;
  FirstError error;
  const auto halted = [&] { return error.failed() || machine.stopped(); };
  MemoryGate<TicketPointer> gate(machine.host_memory);
  with_threads(machine.threads, [&](int threads) {
    flow::graph graph;
    flow::input_node<TicketPointer> source(graph, [&](tbb::flow_control& control) {
      TicketPointer ticket;
      error.guard([&] {
        std::optional<Job> job = halted() ? std::nullopt : next();
        if (!job) return;
        const std::size_t memory = job->recipe->memory(job->spec(), machine.memory());
        ticket = std::make_shared<Ticket>(Ticket{std::move(*job), memory});
      });
      if (!ticket) control.stop();
      return ticket;
    });
    flow::limiter_node<TicketPointer> limiter(graph, 4 * static_cast<std::size_t>(threads));
    // Its priority has a finished run written before that thread starts the next.
    flow::function_node<TicketPointer, flow::continue_msg> writer(
        graph, flow::serial,
        [&](const TicketPointer& ticket) {
          if (ticket->result) error.guard([&] { write(ticket->job, *ticket->result); });
          return flow::continue_msg();
        },
        flow::node_priority_t{1});
    flow::function_node<TicketPointer> runs(graph, threads, [&](const TicketPointer& ticket) {
      const std::size_t memory = ticket->memory;
      if (!std::exchange(ticket->admitted, true) && !gate.enter(ticket, memory)) return;
      bool done = true;
      if (!halted()) error.guard([&] { done = try_run(*ticket, machine); });
      for (const TicketPointer& waiting : gate.leave(memory)) runs.try_put(waiting);
      ticket->admitted = done;
      done ? writer.try_put(ticket) : runs.try_put(ticket);
    });
    flow::make_edge(source, limiter);
    flow::make_edge(limiter, runs);
    flow::make_edge(writer, limiter.decrementer());
    source.activate();
    graph.wait_for_all();
  });
  error.rethrow();
}

}  // namespace e2lab
