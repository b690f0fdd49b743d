#include "batch/run/hunt.hpp"

#include <cmath>
#include <cstring>

#include "batch/report/yield.hpp"
#include "batch/store/round_file.hpp"
#include "src/engine/hunt_width.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

/// Saves at every offer, and stops the run at one of them.
class StoppingFile : public RoundFile {
 public:
  StoppingFile(const std::string& results, int offers, std::vector<std::string>& warnings,
               std::string identity = "a round")
      : RoundFile(results, 1,
                  {std::move(identity), 0, [] { return 2.0; },
                   [&](const std::string& text) { warnings.push_back(text); }}),
        offers_left(offers) {}

  void offer(const Contents& contents, bool last) override {
    RoundFile::offer(contents, last);
    if (--offers_left == 0) stop = true;
  }

  int offers_left;
  std::atomic<bool> stop = false;
};

class SavedRound : public testing::Test {
 protected:
  /// Nothing if it was stopped.
  std::optional<Board> run(StoppingFile& file) {
    trial_.machine.checkpoint = &file;
    trial_.machine.stop = &file.stop;
    try {
      return trial_.run(recipe_).loop.board;
    } catch (const Interrupted&) {
      return std::nullopt;
    }
  }

  std::string recipe_ = "start=guided(2000, kept=300); destroy=none";
  ScratchFolder folder_;
  std::string results_ = folder_ / "a.h5";
  std::vector<std::string> warnings_;
  Trial trial_{made_up(9, 9, 12, 2)};
  Board undisturbed_ = trial_.run(recipe_).loop.board;
};

TEST_F(SavedRound, GoesOnFromEachSaveToTheSameBoard) {
  for (const char* recipe :
       {"start=guided(2000, kept=300); destroy=none", "start=guided(500); destroy=none"}) {
    recipe_ = recipe;
    const Board expected = Trial(trial_.puzzle).run(recipe).loop.board;
    std::optional<Board> board;
    int stops = 0;
    for (; !board && stops < 100; ++stops) {
      StoppingFile file(results_, 2, warnings_, recipe);
      board = run(file);
      EXPECT_EQ(file.earlier_core_seconds(), 2.0 * stops);
      if (board) file.remove();
    }
    EXPECT_EQ(board, expected);
    EXPECT_GT(stops, 2);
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
  EXPECT_THAT(after([] {}, "another"), HasSubstr("of another search"));
  EXPECT_THAT(after([&] { folder_.write("a.h5.round-1", "my notes"); }, "a round"),
              HasSubstr("is not e2lab's"));
  EXPECT_EQ(std::filesystem::file_size(path), 8U);
}

TEST(HuntWidth, GrowsWithTheTargetAndShrinksWithTheTime) {
  const Trial trial(made_up(9, 9, 16));
  const auto width = [&](int below_perfect, double seconds) {
    return hunt_width(Engine(trial.machine), solve_recipe(), trial.puzzle,
                      {144 - below_perfect, seconds});
  };
  EXPECT_EQ(width(40, 0), 256U);
  EXPECT_GT(width(0, 0), 256U);
  EXPECT_LE(nominal_round_seconds(trial.puzzle, width(0, 0.01)), 0.0025);
}

TEST(Yield, CountsFindsWithTheExactInterval) {
  Yield yield;
  for (int round = 0; round < 100; ++round) yield.add(round < 10 ? 462 : 460, 36);
  const Chance chance = yield.chance(461).value();
  EXPECT_FALSE(chance.extrapolated());
  EXPECT_DOUBLE_EQ(chance.finds_a_core_hour(), 10);
  // Clopper and Pearson's interval for 10 of 100 is 0.0490 to 0.1762.
  EXPECT_NEAR(36 / chance.seconds_high, 0.0490, 1e-4);
  EXPECT_NEAR(36 / chance.seconds_low, 0.1762, 1e-4);
}

TEST(Yield, AnExtrapolatedIntervalHoldsTheTruthInNineOfTenHunts) {
  Random random(1);
  const double truth = std::erfc(3.3 / std::sqrt(2)) / 2;
  int held = 0;
  int hunts = 0;
  while (hunts < 300) {
    Yield yield;
    for (int round = 0; round < 40; ++round) {
      const double normal =
          std::sqrt(-2 * std::log(1 - random.fraction())) * std::cos(6.283185 * random.fraction());
      yield.add(static_cast<int>(std::lround(460.2 + normal)), 1);
    }
    const Chance chance = yield.chance(464).value();
    if (!chance.extrapolated()) continue;
    ++hunts;
    held += chance.seconds_low <= 1 / truth && 1 / truth <= chance.seconds_high ? 1 : 0;
  }
  EXPECT_GE(held, 270);
}

TEST(Yield, DoesNotExtrapolateFromAFewRounds) {
  Yield yield;
  yield.add(460, 1);
  EXPECT_FALSE(yield.chance(461));
  EXPECT_EQ(yield.chances(3, 480).size(), 1U);
}

}  // namespace

}  // namespace e2lab
