#include "batch/run/flow.hpp"

#include "batch/run/grid.hpp"
#include "batch/run/memory_gate.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

using Outcomes = std::map<std::string, std::uint64_t>;

Outcomes outcomes_of(std::size_t jobs, const Machine& machine) {
  Study study = read_study(study_source("repair-study"));
  study.rules = {Rules::legal, Rules::study};
  Plan plan(study, {200}, {});
  Backlog backlog(plan, {});
  Outcomes outcomes;
  std::size_t started = 0;
  run_flow(
      machine, [&] { return started++ < jobs ? backlog.next() : std::nullopt; },
      [&](const Job& job, const Record& record) {
        EXPECT_TRUE(outcomes.emplace(record.describe(), record.outcome()).second);
        EXPECT_TRUE(record.rules == "study" || is_legal(*job.puzzle, record.board));
      });
  return outcomes;
}

TEST(Flow, BoardsAreTheSameOnAnyInstructionSetAndThreads) {
  for (const std::size_t jobs : {0, 1, 3, 45}) {
    const Outcomes expected = outcomes_of(jobs, {&kernels::scalar_kernels, 1});
    ASSERT_EQ(expected.size(), jobs);
    for (const kernels::Kernels* table : kernels::available_kernels()) {
      for (const int threads : {1, 2, 8})
        EXPECT_EQ(outcomes_of(jobs, {table, threads}), expected) << table->name << ", " << threads;
    }
  }
}

TEST(Flow, RunsThatDoNotFitTogetherAllFinish) {
  Plan plan(read_study({"study", "seeds = '1-12'\nvariants = ['cas', 'random-destroy']"}), {100},
            {});
  Backlog backlog(plan, {});
  int written = 0;
  run_flow(
      {.kernels = &kernels::best_kernels(), .threads = 4, .host_memory = 500'000},
      [&] { return backlog.next(); }, [&](const Job&, const Record&) { ++written; });
  EXPECT_EQ(written, 24);
}

TEST(MemoryGate, AdmitsWhatFitsAndLetsAGiantRunAlone) {
  MemoryGate<char> gate(100);
  EXPECT_TRUE(gate.enter('a', 40) && gate.enter('b', 40));
  EXPECT_FALSE(gate.enter('c', 40) || gate.enter('d', 500) || gate.enter('e', 0));
  EXPECT_THAT(gate.leave(40), testing::ElementsAre('c'));
  EXPECT_THAT(gate.leave(40), testing::IsEmpty());
  EXPECT_THAT(gate.leave(40), testing::ElementsAre('d'));
  EXPECT_THAT(gate.leave(500), testing::ElementsAre('e'));
}

TEST(Flow, RunsThatFinishedBeforeAnErrorAreWritten) {
  // These runs do not wait for others to share a vector with.
  Plan plan(read_study({"study", "seeds = '1-99'\nvariants = 'repair-exact'"}), {10}, {});
  Backlog backlog(plan, {});
  int started = 0;
  int written = 0;
  const auto next = [&] {
    if (++started > 50) refuse("no more");
    return backlog.next();
  };
  EXPECT_EQ(refusal_of([&] {
              run_flow({&kernels::best_kernels(), 2}, next,
                       [&](const Job&, const Record&) { ++written; });
            }),
            "no more");
  EXPECT_GE(written, 40);  // the rest were waiting to start
}

}  // namespace
}  // namespace e2lab
