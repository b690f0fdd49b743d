#include "batch/run/pipeline.hpp"

#include <mutex>
#include <thread>

#include "batch/run/grid.hpp"
#include "batch/run/time_left.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

using Outcomes = std::map<std::string, std::uint64_t>;

/// The first jobs of a plan. After them it ends, or fails.
class FirstJobs : public GridSource {
 public:
  FirstJobs(Plan& plan, std::size_t jobs, bool fails = false)
      : GridSource(plan), left_(jobs), fails_(fails) {}

  std::optional<Job> next() override {
    if (left_ == 0 && fails_) refuse("no more");
    if (left_ == 0) return std::nullopt;
    --left_;
    return GridSource::next();
  }
  void finished(const Job& job, const Record& record, std::optional<std::uint64_t>) override {
    EXPECT_TRUE(outcomes.emplace(record.describe(), record.outcome()).second);
    EXPECT_TRUE(record.rules == "study" || is_legal(*job.puzzle, record.board));
  }

  Outcomes outcomes;

 private:
  std::size_t left_;
  bool fails_;
};

Outcomes outcomes_of(std::size_t jobs, const Machine& machine) {
  Study study = read_study(study_source("repair-study"));
  study.rules = {Rules::legal, Rules::study};
  Plan plan(study, {200}, {});
  FirstJobs source(plan, jobs);
  run_pipeline(source, machine);
  return source.outcomes;
}

TEST(Pipeline, BoardsAreTheSameOnAnyInstructionSetAndThreads) {
  for (const std::size_t jobs : {0, 1, 3, 45}) {
    const Outcomes expected = outcomes_of(jobs, {&kernels::scalar_kernels, 1});
    ASSERT_EQ(expected.size(), jobs);
    for (const kernels::Kernels* table : kernels::available_kernels()) {
      for (const int threads : {1, 2, 8})
        EXPECT_EQ(outcomes_of(jobs, {table, threads}), expected) << table->name << ", " << threads;
    }
  }
}

TEST(Pipeline, RunsThatDoNotFitTogetherAllFinish) {
  Plan plan(read_study({"study", "seeds = '1-12'\nvariants = ['cas', 'random-destroy']"}), {100},
            {});
  FirstJobs source(plan, 99);
  run_pipeline(source, {.kernels = &kernels::best_kernels(), .threads = 4, .host_memory = 500'000});
  EXPECT_EQ(source.outcomes.size(), 24U);
}

/// Jobs that only hold their memory for a moment.
class HeldMemory : public JobSource {
 public:
  std::optional<Job> next() override {
    if (sizes.empty()) return std::nullopt;
    const std::size_t bytes = sizes.back();
    sizes.pop_back();
    return Job{
        .puzzle = &official_puzzle(), .most_memory = bytes, .search = [=, this](const Machine&) {
          const std::size_t with_it = held += bytes;
          EXPECT_TRUE(with_it <= 100 || with_it == bytes) << with_it;
          std::this_thread::sleep_for(std::chrono::milliseconds(2));
          held -= bytes;
          return Record{};
        }};
  }
  void finished(const Job&, const Record&, std::optional<std::uint64_t>) override { ++done; }

  std::vector<std::size_t> sizes;
  std::atomic<std::size_t> held = 0;
  int done = 0;
};

TEST(Pipeline, AdmitsWhatFitsAndLetsAGiantRunAlone) {
  HeldMemory source;
  Random random(1);
  for (int job = 0; job < 60; ++job)
    source.sizes.push_back(job % 7 == 0 ? 500 : 1 + random.below(60));
  run_pipeline(source, {.kernels = &kernels::best_kernels(), .threads = 8, .host_memory = 100});
  EXPECT_EQ(source.done, 60);
}

TEST(Pipeline, GroupsThatIdleThreadsDivideGiveTheSameRows) {
  Plan plan(read_study({"study", "seeds = '1-20'\nvariants = 'accept-anneal'"}), {20'000}, {});
  FirstJobs alone(plan, 20);
  FirstJobs divided(plan, 20);
  run_pipeline(alone, {&kernels::best_kernels(), 1});
  run_pipeline(divided, {&kernels::best_kernels(), 8});
  EXPECT_EQ(divided.outcomes, alone.outcomes);
}

TEST(Pipeline, RunsThatFinishedBeforeAnErrorAreWritten) {
  // These runs do not wait for others to share a vector with.
  Plan plan(read_study({"study", "seeds = '1-99'\nvariants = 'repair-exact'"}), {10}, {});
  FirstJobs source(plan, 50, true);
  EXPECT_EQ(refusal_of([&] { run_pipeline(source, {&kernels::best_kernels(), 2}); }), "no more");
  EXPECT_GE(source.outcomes.size(), 40U);  // the rest were waiting to start
}

TEST(TimeLeft, CountsEachVariantAtItsOwnCostAndGuessesAtNone) {
  Plan plan(read_study({"study", "seeds = '1-10'\nvariants = ['random-destroy', 'band-destroy']"}),
            {100}, {});
  TimeLeft left(plan, GridSource(plan), {&kernels::best_kernels()});
  left.note({.variant = "random-destroy", .cpu_seconds = 1});
  left.note({.variant = "random-destroy", .cpu_seconds = 3});
  EXPECT_TRUE(std::isnan(left.core_seconds()));
  left.try_variants(never_stop);
  EXPECT_GT(left.core_seconds(), 8 * 2);
  left.note({.variant = "band-destroy", .cpu_seconds = 100});
  EXPECT_DOUBLE_EQ(left.core_seconds(), 8 * 2 + 9 * 100);
}

}  // namespace
}  // namespace e2lab
