#include "batch/run/flow.hpp"

#include <tbb/flow_graph.h>
#include <tbb/task_arena.h>

#include <memory>
#include <mutex>

#include "batch/run/job_groups.hpp"
#include "batch/run/memory_gate.hpp"
#include "src/util/error.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

/// A group of jobs on its way through the graph.
struct Ticket {
  std::vector<Job> jobs;
  std::size_t memory = 0;
  bool admitted = false;
  std::vector<std::optional<Record>> results;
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

void run_in_flow(Ticket& ticket, const Engine& engine) {
  const Job& job = ticket.jobs.front();
  std::vector<RunSpec> specs;
  specs.reserve(ticket.jobs.size());
  for (const Job& each : ticket.jobs) specs.push_back(each.spec());
  ticket.results.resize(specs.size());
  const auto keep = [&](std::size_t run, RunResult result) {
    ticket.results[run] = ticket.jobs[run].finished(std::move(result), engine.machine());
  };
  const auto run = [&] {
    at_place(
        specs.size() == 1 ? job.record.describe() : fmt::format("variant '{}'", job.record.variant),
        [&] { engine.run_group(*job.recipe, specs, {keep}); });
  };
  // Idle cores would make a timed beam at the end of a grid stronger than its siblings.
  const bool timed_beam = job.budget.timed() && !job.replay && job.recipe->has(Trait::uses_threads);
  return timed_beam ? tbb::task_arena(1).execute(run) : run();
}

/// False if the run ran out of memory beside others, and should try again alone.
bool try_run(Ticket& ticket, const Engine& engine) {
  try {
    run_in_flow(ticket, engine);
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
  // Each ticket takes one away until it has run, and the threads count once no more will come.
  IdleThreads idle;
  Machine sharing = machine;
  sharing.idle = &idle;
  const Engine engine(sharing);
  JobGroups groups(engine, next);
  with_threads(machine.threads, [&](int threads) {
    flow::graph graph;
    bool exhausted = false;
    flow::input_node<TicketPointer> source(graph, [&](tbb::flow_control& control) {
      TicketPointer ticket;
      error.guard([&] {
        std::vector<Job> jobs = halted() ? std::vector<Job>() : groups.next();
        if (jobs.empty()) return;
        const std::size_t memory = engine.memory(*jobs[0].recipe, jobs[0].spec(), jobs.size());
        ticket = std::make_shared<Ticket>(Ticket{std::move(jobs), memory});
      });
      if (ticket) {
        idle.add(-1);
      } else {
        control.stop();
        if (!std::exchange(exhausted, true)) idle.add(threads);
      }
      return ticket;
    });
    flow::limiter_node<TicketPointer> limiter(graph, 4 * static_cast<std::size_t>(threads));
    // Its priority has a finished run written before that thread starts the next.
    flow::function_node<TicketPointer, flow::continue_msg> writer(
        graph, flow::serial,
        [&](const TicketPointer& ticket) {
          for (std::size_t run = 0; run < ticket->results.size(); ++run) {
            if (const auto& result = ticket->results[run])
              error.guard([&] { write(ticket->jobs[run], *result); });
          }
          return flow::continue_msg();
        },
        flow::node_priority_t{1});
    flow::function_node<TicketPointer> runs(graph, threads, [&](const TicketPointer& ticket) {
      const std::size_t memory = ticket->memory;
      if (!std::exchange(ticket->admitted, true) && !gate.enter(ticket, memory)) return;
      bool done = true;
      if (!halted()) error.guard([&] { done = try_run(*ticket, engine); });
      if (done) idle.add(1);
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
