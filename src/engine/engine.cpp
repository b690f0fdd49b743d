#include "src/engine/engine.hpp"

#include <algorithm>
#include <functional>
#include <stdexcept>

#include "src/puzzle/score.hpp"
#include "src/repair/loop/loop.hpp"
#include "src/repair/loop/repair_run.hpp"
#include "src/start/operators.hpp"
#include "src/util/buffer.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

/// A group's results come at its end, so a kill must not cost much more than a minute of them.
constexpr std::uint64_t most_group_iterations = std::uint64_t{1} << 31U;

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
        const Engine::GroupListener& listener)
      : machine_(machine),
        recipe_(recipe),
        specs_(specs),
        listener_(listener),
        members_(specs.size()) {}

  void run(std::size_t first, std::size_t end) {
    if (machine_.idle == nullptr || end - first == 1) return run_part(first, end);
    with_tasks([&](const Spawn& spawn) {
      spawn_ = &spawn;
      run_part(first, end);
    });
  }

 private:
  struct Member {
    std::optional<Context> context;
    std::unique_ptr<RepairRun> loop;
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
      if (RepairRun* loop = open(run)) runs.push_back(loop);
    }
    if (!runs.empty()) run_loop(RepairLoop(std::move(runs)));
  }

  void run_loop(RepairLoop loop) {
    loop.run({[this](RepairRun& run) { finish(run); }, [this] { return claim_thread(); },
              [this](const RepairLoop& half) { hand_over([this, half] { run_loop(half); }); }});
  }

  /// Returns null if no loop follows, and the run is finished.
  RepairRun* open(std::size_t run) {
    if (machine_.stopped()) throw Interrupted();
    Member& member = members_[run];
    OnBest on_best;
    if (listener_.new_best) on_best = std::bind_front(listener_.new_best, run);
    Context& context = member.context.emplace(specs_[run], machine_, recipe_.loops(), on_best);
    RunResult& result = member.result;
    result.opening = std::visit([&](const auto& start) { return start.open(context); },
                                make_operator<Start>(recipe_[Axis::start]));
    result.start_score = score(context.puzzle.grid, context.puzzle.edges(result.opening.board));
    if (!context.loops) {
      result.loop = {result.opening.board, {{0, context.clock.seconds(), result.start_score}}};
      if (on_best) on_best(result.loop.events.front(), result.loop.board);
      finish(run);
      return nullptr;
    }
    member.loop =
        std::make_unique<RepairRun>(context,
                                    LoopChoices{recipe_[Axis::destroy], recipe_[Axis::repair],
                                                recipe_[Axis::accept], recipe_[Axis::restart]},
                                    result.opening, run);
    context.clock.set_share(0);
    return member.loop.get();
  }

  void finish(RepairRun& loop) {
    members_[loop.number].result.loop = loop.take_result();
    finish(loop.number);
  }

  void finish(std::size_t run) {
    Member& member = members_[run];
    rescore(*member.context, recipe_, member.result);
    member.result.seconds = member.context->clock.seconds();
    member.result.tape = member.context->clock.tape();
    listener_.finished(run, std::move(member.result));
  }

  const Machine& machine_;
  const Recipe& recipe_;
  std::span<const RunSpec> specs_;
  const Engine::GroupListener& listener_;
  std::vector<Member> members_;
  const Spawn* spawn_ = nullptr;
};

}  // namespace

RunResult Engine::run(const Recipe& recipe, const RunSpec& spec, const OnBest& on_best) const {
  RunResult result;
  GroupListener listener{[&](std::size_t, RunResult finished) { result = std::move(finished); }};
  if (on_best)
    listener.new_best = [&](std::size_t, const Event& event, const Board& board) {
      on_best(event, board);
    };
  run_group(recipe, {&spec, 1}, listener);
  return result;
}

void Engine::run_group(const Recipe& recipe, std::span<const RunSpec> specs,
                       const GroupListener& listener) const {
  Group group(machine_, recipe, specs, listener);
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

}  // namespace e2lab
