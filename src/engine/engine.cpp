#include "src/engine/engine.hpp"

#include <algorithm>
#include <functional>
#include <stdexcept>

#include "src/puzzle/generate.hpp"
#include "src/puzzle/score.hpp"
#include "src/repair/loop/loop.hpp"
#include "src/repair/loop/speculation.hpp"
#include "src/start/operators.hpp"
#include "src/util/buffer.hpp"
#include "src/util/idle_threads.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

/// Runs that share the lanes all end together, and a stop or a kill before then loses them all. So
/// those that would make it later than this wait their turn.
constexpr double most_shared_seconds = 4;
/// Far more than fits that time only leaves a grid that is cut short less balanced.
constexpr std::uint64_t most_group_iterations = std::uint64_t{1} << 27U;

void rescore(const Context& context, const Recipe& recipe, RunResult& result) {
  const Puzzle& puzzle = context.puzzle;
  const Board& board = result.loop.board;
  const Edges edges = puzzle.edges(board);
  result.score = score(puzzle.grid, edges);
  result.rim_faults = rim_faults(puzzle.grid, edges);
  if (result.score != result.loop.events.back().score || std::ranges::count(board, no_piece) > 0 ||
      !piece_problems(puzzle, board).empty() ||
      (context.rules == Rules::legal && result.rim_faults > 0)) {
    throw std::logic_error("a run's board failed the canonical check: " + recipe.text());
  }
}

/// Runs that share a vector, from their start operators to their results.
class Group {
 public:
  Group(const Machine& machine, const Recipe& recipe, std::span<const RunSpec> specs,
        const Engine::Finished& finished)
      : machine_(machine),
        recipe_(recipe),
        specs_(specs),
        finished_(finished),
        members_(specs.size()) {}

  void run(std::size_t first, std::size_t end) {
    spawn_ = nullptr;
    if (machine_.idle == nullptr || end - first == 1) return run_part(first, end);
    with_tasks([&](const Spawn& spawn) {
      spawn_ = &spawn;
      run_part(first, end);
    });
  }

 private:
  struct Member {
    std::optional<Context> context;
    std::unique_ptr<Speculation> loop;
    RunResult result;
  };

  bool claim_thread() { return machine_.idle != nullptr && machine_.idle->claim(); }

  void hand_over(std::function<void()> work) {
    (*spawn_)([this, work = std::move(work)] {
      work();
      machine_.idle->add(1);
    });
  }

  void run_part(std::size_t first, std::size_t end) {
    RepairLoop::Runs runs;
    for (std::size_t run = first; run < end; ++run) {
      while (end - run > 1 && claim_thread()) {
        const std::size_t middle = std::max(run + 1, (first + end) / 2);
        hand_over([this, middle, end] { run_part(middle, end); });
        end = middle;
      }
      if (Speculation* loop = open(run)) runs.push_back(loop);
    }
    if (!runs.empty()) run_loop(RepairLoop(std::move(runs)));
  }

  void run_loop(const RepairLoop& whole) {
    std::vector<RepairLoop> waiting = {whole};
    const auto take_waiting = [&] {
      RepairLoop loop = std::move(waiting.back());
      waiting.pop_back();
      return loop;
    };
    std::optional<IdleThreads::Bid> bid;
    if (spawn_ != nullptr) bid.emplace(*machine_.idle);
    const auto seconds_to_share = [&](const RepairLoop& loop) {
      double seconds = loop.seconds_left();
      for (const RepairLoop& each : waiting) seconds += each.seconds_left();
      return waiting.empty() && loop.size() == 1 ? 0 : seconds;
    };
    const auto divide = [&](RepairLoop& loop) {
      while (bid && bid->claim(seconds_to_share(loop)))
        hand_over([this, part = waiting.empty() ? loop.split(loop.size() / 2) : take_waiting()] {
          run_loop(part);
        });
      // With some to spare, so that a wavering pace does not peel off one run after another.
      if (loop.size() > 1 && loop.runs_within(most_shared_seconds) < loop.size())
        waiting.push_back(loop.split(loop.size() - loop.runs_within(0.75 * most_shared_seconds)));
    };
    while (!waiting.empty())
      take_waiting().run({[this](Speculation& loop) { finish(loop.member); }, divide});
  }

  /// Returns null if no loop follows, and the run is finished.
  Speculation* open(std::size_t run) {
    Member& member = members_[run];
    const RunSpec& spec = specs_[run];
    // More threads would give it no more processor time, and only this one can read its clock.
    const bool keeps_to_one_thread =
        spec.budget.timed() && !spec.anytime && !spec.replay && recipe_.has(Trait::uses_threads);
    Machine machine = machine_;
    if (keeps_to_one_thread) machine.threads = 1;
    Context& context = member.context.emplace(spec, machine, recipe_.loops());
    context.clock.stop().throw_if_requested();
    RunResult& result = member.result;
    const auto start = [&](int /*threads*/) {
      result.opening = std::visit([&](const auto& op) { return op.open(context); },
                                  make_operator<Start>(recipe_[Axis::start]));
    };
    keeps_to_one_thread ? with_threads(1, start) : start(machine.threads);
    result.start_score = score(context.puzzle.grid, context.puzzle.edges(result.opening.board));
    if (!context.loops) {
      result.loop = {result.opening.board, {{0, context.clock.wall_seconds(), result.start_score}}};
      finish(run);
      return nullptr;
    }
    // The clock stands still while the operators are made: their tables serve every run of the
    // variant, and would fall to whichever came first.
    context.clock.set_share(0);
    result.start_cpu_seconds = context.clock.cpu_seconds();
    member.loop = std::make_unique<Speculation>(context, recipe_.used(), result.opening, run);
    return member.loop.get();
  }

  void finish(std::size_t run) {
    Member& member = members_[run];
    if (member.loop) member.result.loop = member.loop->run.take_result();
    rescore(*member.context, recipe_, member.result);
    member.result.seconds = member.context->clock.wall_seconds();
    member.result.cpu_seconds = member.context->clock.cpu_seconds();
    member.result.tape = member.context->clock.tape();
    finished_(run, std::move(member.result));
  }

  const Machine& machine_;
  const Recipe& recipe_;
  std::span<const RunSpec> specs_;
  const Engine::Finished& finished_;
  std::vector<Member> members_;
  const Spawn* spawn_ = nullptr;
};

}  // namespace

RunResult Engine::run(const Recipe& recipe, const RunSpec& spec) const {
  RunResult result;
  run_group(recipe, {&spec, 1},
            [&](std::size_t, RunResult finished) { result = std::move(finished); });
  return result;
}

void Engine::run_group(const Recipe& recipe, std::span<const RunSpec> specs,
                       const Finished& finished) const {
  Group group(machine_, recipe, specs, finished);
  for (std::size_t first = 0, end = 0; first < specs.size(); first = end) {
    const std::size_t most = std::min(specs.size(), first + group_size(recipe, specs[first]));
    for (++end; end < most && alike(specs[first], specs[end]);) ++end;
    group.run(first, end);
  }
}

std::size_t Engine::group_size(const Recipe& recipe, const RunSpec& spec) const {
  // A start that is a search of its own can take any time and memory, and would hold up the rest.
  const Choice& start = recipe[Axis::start];
  if (!recipe.loops() || spec.budget.timed() || start.info->shorten != nullptr ||
      recipe.memory(spec, SIZE_MAX) > huge_page ||
      !lane_mode(recipe[Axis::repair], spec.puzzle->grid, *machine_.kernels))
    return 1;
  return std::clamp<std::uint64_t>(most_group_iterations / (spec.budget.iterations + 1), 1,
                                   machine_.kernels->lanes);
}

std::size_t Engine::memory(const Recipe& recipe, const RunSpec& spec, std::size_t runs) const {
  constexpr std::size_t loop_bytes = 80'000;
  return runs * (recipe.memory(spec, machine_.memory()) + (recipe.loops() ? loop_bytes : 0));
}

bool Engine::alike(const RunSpec& one, const RunSpec& other) {
  return one.rules == other.rules && one.budget == other.budget &&
         one.puzzle->grid == other.puzzle->grid;
}

std::string engine_signature() {
  const Puzzle puzzle = generate_puzzle({8, 8}, 9, 1, 1).puzzle;
  std::uint64_t signature = 0;
  for (const char* recipe : {"start=greedy", "destroy=adaptive; repair=jitter; accept=anneal",
                             "start=cas(8); destroy=none", "start=guided(8); destroy=none"}) {
    const RunSpec spec{&puzzle, Rules::legal, {.iterations = 50}};
    for (const Code code : Engine({&kernels::scalar_kernels}).run(Recipe(recipe), spec).loop.board)
      signature = combine(signature, code);
  }
  for (const Axis axis : all_axes) {
    for (const OperatorInfo* info : operators_of(axis))
      signature = combine(signature, info->revision);
  }
  return fmt::format("{:016x}", signature);
}

}  // namespace e2lab
