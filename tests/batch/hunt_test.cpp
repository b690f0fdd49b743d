#include "batch/run/hunt.hpp"

#include <cstring>

#include "batch/store/round_file.hpp"
#include "src/engine/hunt_rounds.hpp"
#include "src/engine/solve.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

/// Saves at every offer, and stops the run at one of them.
class StoppingFile : public RoundFile {
 public:
  StoppingFile(const std::string& results, int offers, std::vector<std::string>& warnings,
               std::string identity = "a round")
      : RoundFile(
            results, 1,
            {std::move(identity), 0, [&](const std::string& text) { warnings.push_back(text); }}),
        offers_left(offers) {}

  void offer(const Contents& contents, bool last) override {
    RoundFile::offer(contents, last);
    if (--offers_left == 0) stop.request();
  }

  int offers_left;
  Stop stop;
};

class SavedRound : public testing::Test {
 protected:
  /// Nothing if it was stopped.
  std::optional<Board> run(StoppingFile& file) {
    trial_.spec.checkpoint = &file;
    trial_.machine.stop = &file.stop;
    try {
      const RunResult result = trial_.run(recipe_);
      cpu_seconds_ = result.cpu_seconds;
      return result.loop.board;
    } catch (const Interrupted&) {
      return std::nullopt;
    }
  }

  std::string recipe_ = "start=guided(2000, kept=300); destroy=none";
  double cpu_seconds_ = 0;
  ScratchFolder folder_;
  std::string results_ = folder_ / "a.h5";
  std::vector<std::string> warnings_;
  Trial trial_{made_up(9, 9, 12, 2)};
  Board undisturbed_ = trial_.run(recipe_).loop.board;
};

TEST_F(SavedRound, GoesOnFromEachSaveToTheSameBoard) {
  for (const char* recipe :
       {"start=guided(2000, kept=300); destroy=none", "start=guided(500); destroy=none",
        "start=guided(8, polish=100); destroy=none"}) {
    recipe_ = recipe;
    const Board expected = Trial(trial_.puzzle).run(recipe).loop.board;
    std::optional<Board> board;
    int stops = 0;
    double last_began = 0;
    for (; !board && stops < 200; ++stops) {
      StoppingFile file(results_, 2, warnings_, recipe);
      last_began = cpu_seconds_here();
      board = run(file);
      if (board) file.remove();
    }
    EXPECT_EQ(board, expected);
    EXPECT_GT(stops, 2);
    EXPECT_GT(cpu_seconds_, cpu_seconds_here() - last_began);  // the earlier starts count too
  }
  EXPECT_THAT(warnings_, testing::IsEmpty());
}

TEST_F(SavedRound, BeginsAgainFromADamagedOrForeignFile) {
  const std::string path = results_ + ".round-1";
  const auto after = [&](const std::function<void()>& mishap, const std::string& identity) {
    StoppingFile first(results_, 5, warnings_);
    run(first);
    mishap();
    StoppingFile second(results_, -1, warnings_, identity);
    EXPECT_EQ(run(second), undisturbed_);
    second.remove();
    return warnings_.empty() ? "" : warnings_.back();
  };
  EXPECT_THAT(after([&] { std::filesystem::resize_file(path, 5000); }, "a round"),
              HasSubstr("is damaged"));
  const auto unused_file = [&] {
    std::filesystem::resize_file(path, 0);
    StoppingFile saving(results_, 2, warnings_);
    run(saving);
    EXPECT_GT(std::filesystem::file_size(path), 0U);
  };
  after(unused_file, "a round");
  EXPECT_THAT(after([] {}, "another"), HasSubstr("is not of this search"));
  EXPECT_TRUE(std::filesystem::exists(path));
  EXPECT_THAT(after([&] { folder_.write("a.h5.round-1", "my notes"); }, "a round"),
              HasSubstr("is not of this search"));
  EXPECT_EQ(std::filesystem::file_size(path), 8U);
}

TEST(HuntWidth, GrowsWithTheTargetAndShrinksWithTheTime) {
  const Trial trial(made_up(9, 9, 16));
  const auto plan = [&](int below_perfect, double seconds) {
    return plan_rounds(beam_recipe(), trial.puzzle, std::array{trial.puzzle.pinned_board()},
                       {144 - below_perfect, seconds}, trial.machine);
  };
  EXPECT_EQ(plan(40, 0).beam.width, 256);
  EXPECT_GT(plan(0, 0).beam.width, 256);
  EXPECT_LE(plan(0, 0.04).core_seconds, 0.01);
}

TEST(HuntWidth, TrialsRunOnlyIfTheyLeaveMostOfTheTime) {
  const Trial trial(made_up(9, 9, 16));
  const auto plan = [&](double seconds) {
    return plan_rounds(beam_recipe(), trial.puzzle, std::array{trial.puzzle.pinned_board()},
                       {144, seconds}, trial.machine);
  };
  EXPECT_GT(plan(0.4).beam.width, RoundModel::widest_trial);
  EXPECT_FALSE(plan(0.4).trials);
  EXPECT_TRUE(plan(4).trials);
}

TEST(HuntWidth, TrialsAreSpreadOverTheStarts) {
  const Trial trial(made_up(9, 9, 16));
  std::array starts = {trial.puzzle.pinned_board(), trial.puzzle.pinned_board()};
  // The second keeps the upper half of a poor board.
  const Board poor = Trial(trial.puzzle).run("start=random; destroy=none").loop.board;
  std::copy_n(poor.begin(), 45, starts[1].begin());
  const auto mean = [&](std::span<const Board> some) {
    return try_rounds({.width = 16}, trial.puzzle, some, trial.machine).model.mean(16);
  };
  const double good = mean(std::span(starts).first(1));
  const double bad = mean(std::span(starts).last(1));
  EXPECT_GT(good, bad + 20);
  EXPECT_NEAR(mean(starts), (good + bad) / 2, 2);
}

}  // namespace
}  // namespace e2lab
