#include <deque>
#include <thread>

#include "kernels/lane_refill.hpp"

#include "src/repair/loop/loop.hpp"
#include "src/repair/loop/speculation.hpp"
#include "tests/kernels/emulated_lanes.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

auto course_of(const RunResult& result) {
  const LoopResult& loop = result.loop;
  std::vector<std::pair<std::uint64_t, int>> events;
  events.reserve(loop.events.size());
  for (const Event& event : loop.events) events.emplace_back(event.iteration, event.score);
  return std::tuple(loop.iterations, loop.accepted, loop.lifted, loop.restarts, events, loop.board);
}

std::vector<RunSpec> specs_for(const Puzzle& puzzle, Rules rules, Budget budget, int runs) {
  std::vector<RunSpec> specs;
  specs.reserve(runs);
  for (int run = 0; run < runs; ++run)
    specs.push_back({&puzzle, rules, budget, static_cast<std::uint64_t>(run)});
  return specs;
}

std::vector<RunResult> results_of(const Machine& machine, const std::string& recipe,
                                  const std::vector<RunSpec>& specs) {
  std::vector<RunResult> results(specs.size());
  Engine(machine).run_group(Recipe(recipe), specs, {[&](std::size_t run, RunResult result) {
                              results[run] = std::move(result);
                            }});
  return results;
}

void expect_like_plain(const std::vector<Machine>& machines, const std::string& recipe,
                       const std::vector<RunSpec>& specs) {
  const auto plain =
      results_of({.kernels = &kernels::best_kernels(), .form = LoopForm::plain}, recipe, specs);
  for (const Machine& machine : machines) {
    const auto results = results_of(machine, recipe, specs);
    for (std::size_t run = 0; run < specs.size(); ++run) {
      ASSERT_EQ(course_of(results[run]), course_of(plain[run]))
          << recipe << " on " << machine.kernels->name << ", " << specs[run].puzzle->name << ", "
          << name_of(specs[run].rules) << ", run " << run << " of " << specs.size();
    }
  }
}

std::vector<Machine> every_table(LoopForm form) {
  std::vector<Machine> machines;
  for (const kernels::Kernels* table : kernels::available_kernels()) {
    if (table->lanes > 0) machines.push_back({.kernels = table, .form = form});
  }
  return machines;
}

/// Few colours give many ties, and pieces that are equal or symmetric.
std::vector<Puzzle> lane_puzzles() {
  return {instance(3),         made_up(2, 2, 2),      made_up(2, 9, 3, 1),
          made_up(7, 5, 2, 4), made_up(32, 8, 63, 9), made_up(3, 30, 6)};
}

TEST(Lanes, EveryOperatorGivesWhatThePlainLoopGives) {
  Random random(1);
  for (const Puzzle& puzzle : lane_puzzles()) {
    for (const Rules rules : {Rules::legal, Rules::study}) {
      for (const OperatorInfo* destroy : operators_of(Axis::destroy)) {
        for (const OperatorInfo* repair : operators_of(Axis::repair)) {
          const std::array accepts = {
              "not-worse",      "strict",
              "anneal(1, 0.2)", "late(7)",
              "threshold",      "record",
              "deluge(20)",     "formula(exp((score + gain - best) / (1.1 - progress)))"};
          const std::array restarts = {"none", "kick(13, 4)", "revert(9)"};
          ASSERT_EQ(accepts.size(), operators_of(Axis::accept).size());
          ASSERT_EQ(restarts.size(), operators_of(Axis::restart).size());
          expect_like_plain(
              every_table(LoopForm::lanes),
              fmt::format("destroy={}; repair={}; accept={}; restart={}", destroy->name,
                          repair->name, accepts[random.below(accepts.size())],
                          restarts[random.below(3)]),
              specs_for(puzzle, rules, {150}, 1 + random.below(5)));
        }
      }
    }
  }
}

TEST(Lanes, HoldAnyNumberOfRunsThatEndAtDifferentTimes) {
  const Puzzle puzzle = instance(0);
  for (const int runs : {1, 15, 33, 64, 70}) {
    for (const char* recipe :
         {"destroy=random", "destroy=mismatched; repair=jitter; accept=anneal"})
      expect_like_plain(every_table(LoopForm::lanes), recipe,
                        specs_for(puzzle, Rules::legal, {900, 0, 385, 200}, runs));
  }
}

TEST(Lanes, HolesThatAreTooLargeTakeTheirTurnAlone) {
  const Puzzle puzzle = instance(1);
  for (const char* recipe : {"destroy=random-range(1, 70); accept=anneal(30, 5)",
                             "destroy=random-range(3, 20); repair=jitter; accept=anneal(9, 1)",
                             "destroy=component(5); repair=jitter; accept=late"})
    expect_like_plain(every_table(LoopForm::lanes), recipe,
                      specs_for(puzzle, Rules::study, {500}, 2));
}

TEST(Lanes, HolesThatAreSortedBySizeKeepTheirTurns) {
  const Puzzle puzzle = instance(1);
  for (const char* recipe : {"destroy=component; accept=strict",
                             "destroy=adaptive(0.05); accept=late; restart=kick(300)",
                             "destroy=random-range(1, 60); accept=strict"}) {
    for (const int runs : {1, 20})
      expect_like_plain(every_table(LoopForm::lanes), recipe,
                        specs_for(puzzle, Rules::study, {1500}, runs));
  }
}

TEST(Lanes, HolesThatAreListedAnewOutlastTheirBatch) {
  const Puzzle puzzle = instance(1);
  for (const char* destroy :
       {"weighted(50, 1 + row * progress)", "window(7, 7, conflicts)", "scattered(40)",
        "adaptive(pool=[related(45), weighted(40, conflicts^4), window])"}) {
    for (const int runs : {1, 5})
      expect_like_plain(every_table(LoopForm::lanes),
                        fmt::format("destroy={}; accept=strict", destroy),
                        specs_for(puzzle, Rules::legal, {1500}, runs));
  }
}

TEST(Lanes, DrawByWeightAndRememberAsThePlainLoopDoes) {
  for (const char* destroy :
       {"weighted(11)", "weighted(4, conflicts^4)", "weighted(60, progress + conflicts)",
        "weighted(3 + 200 * min(stall, 0.1), 1)", "window(weight=age)",
        "adaptive(pool=[random(3), weighted(6), weighted(5, 1 / (1 + near)), related(4, age)])"}) {
    for (const Puzzle& puzzle : {instance(1), made_up(16, 16, 2), made_up(8, 8, 3, 5)}) {
      expect_like_plain(
          every_table(LoopForm::lanes),
          fmt::format("destroy={}; repair=in-order; accept=formula(exp(gain / (0.4 + 9 * stall))); "
                      "restart=kick(90, 5)",
                      destroy),
          specs_for(puzzle, puzzle.pins.empty() ? Rules::study : Rules::legal, {700}, 5));
    }
  }
}

TEST(Lanes, ARunMayChangeFormAtAnyTime) {
  const Puzzle puzzle = instance(2);
  for (const char* recipe : {"destroy=random; restart=kick", "destroy=mismatched"}) {
    for (const int runs : {1, 9})
      expect_like_plain(every_table(LoopForm::fastest), recipe,
                        specs_for(puzzle, Rules::legal, {20'000}, runs));
  }
}

TEST(Lanes, SixtyFourWorkOnAnyMachine) {
  kernels::Kernels emulated = kernels::scalar_kernels;
  emulated.refill_lanes = kernels::refill_lanes<EmulatedLanes>;
  emulated.lanes = EmulatedLanes::count;
  const Puzzle puzzle = instance(4);
  for (const Rules rules : {Rules::legal, Rules::study}) {
    for (const char* recipe :
         {"destroy=random-range", "repair=jitter", "destroy=weighted(7); repair=in-order"}) {
      for (const int runs : {1, 64})
        expect_like_plain({{.kernels = &emulated, .form = LoopForm::lanes}}, recipe,
                          specs_for(puzzle, rules, {12}, runs));
    }
  }
}

TEST(Lanes, AGroupThatIsSplitAmongThreadsGivesTheSame) {
  const Puzzle puzzle = instance(5);
  const auto specs = specs_for(puzzle, Rules::legal, {.iterations = 30'000, .stall = 1000}, 13);
  const auto alone = results_of({&kernels::best_kernels()}, "accept=anneal", specs);
  const Recipe recipe("accept=anneal");
  // It is split from the start, or once the first run has stalled.
  for (const std::size_t finished_before : {0, 1}) {
    std::atomic<std::size_t> finished = 0;
    RunGroup group = Engine({&kernels::best_kernels()})
                         .open_group(recipe, specs, [&](std::size_t run, const RunResult& result) {
                           ++finished;
                           EXPECT_EQ(course_of(result), course_of(alone[run]));
                         });
    std::vector<std::jthread> others;
    group.run([&](RepairLoop& loop) {
      if (finished < finished_before || loop.size() < 2) return;
      others.emplace_back([part = RunGroup{loop.split(loop.size() / 2), group.finish}]() mutable {
        part.run([](RepairLoop&) {});
      });
    });
    EXPECT_GT(others.size(), 1U);
    others.clear();
    EXPECT_EQ(finished, specs.size());
  }
}

TEST(Lanes, RunsThatShareACoreShareItsTime) {
  const Puzzle puzzle = instance(0);
  const Stopwatch wall;
  const double cpu_before = cpu_seconds_here();
  const auto results = results_of({&kernels::best_kernels()}, "destroy=random",
                                  specs_for(puzzle, Rules::legal, {5000}, 16));
  double total = 0;
  double cpu_total = 0;
  for (const RunResult& result : results) {
    total += result.seconds;
    cpu_total += result.cpu_seconds;
    EXPECT_GT(result.cpu_seconds, result.start_cpu_seconds);
    EXPECT_LE(result.loop.events.back().seconds, result.seconds);
  }
  EXPECT_LE(total, wall.seconds());
  EXPECT_LE(cpu_total, cpu_seconds_here() - cpu_before);
}

TEST(Lanes, RunsThatWouldEndTooLateTogetherAreSplitAndGiveTheSameBoards) {
  const Puzzle puzzle = instance(0);
  const Machine machine{&kernels::best_kernels()};
  const Recipe recipe("destroy=random; accept=anneal");
  const auto specs = specs_for(puzzle, Rules::legal, {3000}, 6);
  const auto expected = results_of(machine, recipe.text(), specs);
  std::deque<Context> contexts;
  std::deque<Speculation> runs;
  RepairLoop::Runs all;
  for (const RunSpec& spec : specs) {
    all.push_back(&runs.emplace_back(contexts.emplace_back(spec, machine), recipe.used(),
                                     expected[all.size()].opening, all.size()));
  }
  std::deque<RepairLoop> loops = {RepairLoop(all)};
  const auto divide = [&](RepairLoop& loop) {
    EXPECT_EQ(loop.runs_within(1e9), loop.size());
    if (const std::size_t fit = loop.runs_within(1e-9); fit < loop.size())
      loops.push_back(loop.split(loop.size() - fit));
  };
  std::size_t ended = 0;
  const auto compare = [&](Speculation& each) {
    EXPECT_EQ(each.run.take_result().board, expected[ended++].loop.board);
  };
  std::size_t parts = 0;
  for (; !loops.empty(); loops.pop_front(), ++parts) loops.front().run({compare, divide});
  EXPECT_EQ(parts, specs.size());
  EXPECT_EQ(ended, specs.size());
}

TEST(CpuTime, ARunIsChargedForTheThreadsThatHelpIt) {
  const auto own_seconds = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  };
  on_threads(4, [&] {
    const double before = cpu_seconds_here();
    for_each_chunk(64, [&](std::size_t /*chunk*/) {
      for (const double until = own_seconds() + 0.002; own_seconds() < until;) {
      }
    });
    EXPECT_GE(cpu_seconds_here() - before, 64 * 0.002);
  });
}

}  // namespace
}  // namespace e2lab
