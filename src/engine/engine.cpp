#include "src/engine/engine.hpp"

#include <algorithm>
#include <functional>
#include <stdexcept>

#include "src/puzzle/generate.hpp"
#include "src/puzzle/score.hpp"
#include "src/repair/loop/speculation.hpp"
#include "src/start/operators.hpp"
#include "src/util/buffer.hpp"
#include "src/util/parallel.hpp"

namespace e2lab {
namespace {

/// A grid that is cut short should still be balanced, so long runs go in smaller groups.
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

/// One run, from its start operator to its result.
struct Member {
  /// Leaves `loop` empty if none follows.
  void open(const Recipe& recipe, const RunSpec& spec, Machine machine, std::size_t place) {
    // More threads would give it no more processor time, and only this one can read its clock.
    const bool keeps_to_one_thread =
        spec.budget.timed() && !spec.anytime && !spec.replay && recipe.has(Trait::uses_threads);
    if (keeps_to_one_thread) machine.threads = 1;
    Clock& clock = context.emplace(spec, machine, recipe.loops()).clock;
    clock.stop().throw_if_requested();
    const auto start = [&](int /*threads*/) {
      result.opening = std::visit([&](const auto& op) { return op.open(*context); },
                                  make_operator<Start>(recipe[Axis::start]));
    };
    keeps_to_one_thread ? with_threads(1, start) : start(machine.threads);
    result.start_score = score(spec.puzzle->grid, spec.puzzle->edges(result.opening.board));
    if (!recipe.loops()) {
      result.loop = {result.opening.board, {{0, clock.wall_seconds(), result.start_score}}};
      return;
    }
    // The clock stands still while the operators are made: their tables serve every run of the
    // variant, and would fall to whichever came first.
    clock.set_share(0);
    result.start_cpu_seconds = clock.cpu_seconds();
    loop = std::make_unique<Speculation>(*context, recipe.used(), result.opening, place);
  }

  RunResult finish(const Recipe& recipe) {
    if (loop) result.loop = loop->run.take_result();
    rescore(*context, recipe, result);
    result.seconds = context->clock.wall_seconds();
    result.cpu_seconds = context->clock.cpu_seconds();
    result.tape = context->clock.tape();
    return std::move(result);
  }

  std::optional<Context> context;
  std::unique_ptr<Speculation> loop;
  RunResult result;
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
  for (std::size_t first = 0, end = 0; first < specs.size(); first = end) {
    const std::size_t most = std::min(specs.size(), first + group_size(recipe, specs[first]));
    for (++end; end < most && alike(specs[first], specs[end]);) ++end;
    open_group(recipe, specs.subspan(first, end - first), [&](std::size_t run, RunResult result) {
      finished(first + run, std::move(result));
    }).run([](RepairLoop&) {});
  }
}

RunGroup Engine::open_group(const Recipe& recipe, std::span<const RunSpec> specs,
                            Finished finished) const {
  const auto members = std::make_shared<std::vector<Member>>(specs.size());
  RepairLoop::Runs runs;
  for (std::size_t run = 0; Member & member : *members) {
    member.open(recipe, specs[run], machine_, run);
    member.loop ? runs.push_back(member.loop.get()) : finished(run, member.finish(recipe));
    ++run;
  }
  return {RepairLoop(std::move(runs)),
          [members, &recipe, finished = std::move(finished)](Speculation& run) {
            finished(run.member, (*members)[run.member].finish(recipe));
          }};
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
