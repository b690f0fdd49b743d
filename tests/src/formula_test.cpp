#include <cmath>

#include "src/repair/accept/operators.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

auto course_in(const RunResult& result) {
  return std::tuple(result.loop.board, result.loop.accepted, result.loop.events.size());
}

std::string refusal_for(const std::string& recipe) {
  return refusal_of([&] { Recipe(recipe).require_fit({16, 16}); });
}

TEST(Formula, GivesTheBoardsOfTheRuleThatItSpellsOut) {
  for (const Rules rules : {Rules::legal, Rules::study}) {
    Trial trial(instance(2), rules);
    const int start = trial.run("destroy=none").score;
    const std::vector<std::pair<std::string, std::string>> twins = {
        {"strict", "gain > 0"},
        {"not-worse", "gain >= 0"},
        {"threshold(4.5, 0.5)", "-gain <= 4.5 - 4 * progress"},
        {"record(3)", "gain >= 0 || score + gain >= best - 3"},
        {"deluge(25)", fmt::format("gain >= 0 || score + gain >= {} + 25 * progress", start)}};
    for (const auto& [rule, keep] : twins) {
      for (const char* restart : {"none", "kick(900, 6)"}) {
        const std::string head = fmt::format("destroy=random(8); restart={}; accept=", restart);
        EXPECT_EQ(course_in(trial.run(head + rule, 5000)),
                  course_in(trial.run(fmt::format("{}formula({})", head, keep), 5000)))
            << rule;
      }
    }
  }
}

TEST(Formula, ANamedWeightGivesTheBoardsOfItsText) {
  Trial trial(instance(2));
  EXPECT_EQ(course_in(trial.run("destroy=recent(9 - 4 * progress, 0.5)")),
            course_in(trial.run(
                "destroy=weighted(9 - 4 * progress, (0.01 + conflicts^3) / (1 + age)^0.5)")));
  EXPECT_EQ(
      course_in(trial.run("destroy=adaptive(pool=[band, recent(9, 0.5)])")),
      course_in(trial.run(
          "destroy=adaptive(pool=[band, weighted(9, (0.01 + conflicts^3) / (1 + age)^0.5)])")));
  EXPECT_NE(Recipe("destroy=recent"), Recipe("destroy=recent(16 - progress)"));
  EXPECT_THAT(refusal_for("destroy=recent(1 - progress)"), HasSubstr("a size below 1"));
}

TEST(Formula, ANamedOneTakesItsOwnParametersAndNoOthers) {
  Recipe recipe("accept=threshold(4)");
  recipe.set("t1", "0.5");
  EXPECT_THAT(recipe.text(), HasSubstr("accept=threshold(t0=4, t1=0.5);"));
  EXPECT_TRUE(recipe.has(Trait::cools));
  EXPECT_FALSE(Recipe("accept=record").has(Trait::cools));
  EXPECT_THAT(refusal_for("accept=record(1.5)"), HasSubstr("a whole number from 0 to 1000"));
  EXPECT_THAT(refusal_for("accept=deluge(keep=1)"), HasSubstr("unknown deluge parameter"));
}

TEST(Formula, KeepsWithItsChanceWhateverItsTableHolds) {
  FormulaAccept accept(
      Recipe("accept=formula(exp(gain / a) * score / best - progress / b, 9, 4)")[Axis::accept], 0);
  Random random(1);
  for (int step = 0; step < progress_steps; step += 51) {
    accept.set_moment({step});
    for (int draw = 0; draw < 5000; ++draw) {
      const int score = 300 + random.below(40);
      const int best = score + random.below(3) * 50;
      const int gain = random.below(80) - 70;
      const double chance = std::exp(gain / 9.0) * score / best - Moment{step}.progress() / 4;
      const bool plain =
          static_cast<double>(Random(random).bits() >> 32U) < std::floor(chance * 0x1p32);
      ASSERT_EQ(accept.accepts({score, best}, gain, random), plain);
    }
  }
}

TEST(Formula, IsRefusedWithTheWordAndItsPlace) {
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"1 + conflcts", "'conflcts' at position 5: it is unknown"},
      {"gain", "'gain' at position 1: it is unknown"},
      {"1 + * 2", "'*' at position 5"},
      {"row column", "'column' at position 5"},
      {"row +", "'+' at position 5: the formula ends too soon"},
      {"row = 3", "'=' at position 5: a formula cannot assign"},
      {"0,5", "',' at position 2: write a decimal with a point"},
      {"2 * (0,5)", "',' at position 7: write a decimal with a point"},
      {"2**3", "'**' at position 2: write a power with ^"},
      {"1 \u2212 row", "'\u2212' at position 3"},
      {"min(1, (2)", "'(' at position 4: it is never closed"},
      {"row)", "')' at position 4"},
      {"row ? 1", "'?' at position 5: it needs a ':'"},
      {"1 : 2", "':' at position 3"},
      {"1 + exp(1, 2)", "'exp' at position 5: it takes one value"},
      {"rnd()", "'rnd' at position 1"},
      {"_pi", "'_pi' at position 1"},
      {"\"a\"", "'\"' at position 1"},
      {"", "must be a formula of 1 to 1000 characters"},
      {std::string(1001, '1'), "must be a formula of 1 to 1000 characters"}};
  for (const auto& fault : faults) {
    EXPECT_THAT(refusal_of([&] { Recipe("destroy=weighted").set("weight", fault.first); }),
                HasSubstr(fault.second));
  }
}

TEST(Formula, RefusesComparisonsInAChain) {
  for (const char* weight : {"0 < ring < 3", "1 + (-1 <= row - (2) <= 5)", "row == ring == 1"})
    EXPECT_THAT(refusal_of([&] { Recipe("destroy=weighted").set("weight", weight); }),
                HasSubstr("comparisons do not chain"));
  for (const char* weight : {"0 < ring && ring < 3", "(0 < ring) < 3", "max(row < 2, ring < 3)",
                             "row < 2 ? ring < 3 : ring > 3", "(row < 2) + (ring < 3) > 0"})
    EXPECT_EQ(refusal_for(fmt::format("destroy=weighted(weight={})", weight)),
              "nothing was refused");
}

TEST(Formula, IsRefusedBeforeARunIfItGivesNoWeightOrNoNumber) {
  EXPECT_THAT(refusal_for("destroy=window(weight=14.5 - row)"),
              HasSubstr("negative weight -0.5 at row = 15"));
  EXPECT_THAT(refusal_for("destroy=weighted(weight=0.99 - progress)"),
              HasSubstr("negative weight"));
  EXPECT_THAT(refusal_for("destroy=related(weight=1 / conflicts)"),
              HasSubstr("no finite number at conflicts = 0"));
  EXPECT_THAT(refusal_for("destroy=adaptive(pool=[band, weighted(weight=a, a=-1)])"),
              HasSubstr("at a = -1"));
  EXPECT_THAT(refusal_for("destroy=weighted(weight=max(1, log(-1)))"), HasSubstr("no number"));
  EXPECT_THAT(refusal_for("accept=formula(log(gain + 20))"), HasSubstr("no number at gain = -"));
  EXPECT_THAT(refusal_for("accept=formula(gain / (best - score))"),
              HasSubstr("no number at gain = 0"));
  EXPECT_THAT(refusal_for("accept=formula((400 - score)^0.5)"),
              HasSubstr("no number at score = 4"));
  for (const char* keep :
       {"exp(gain / 0.01)", "(score + gain) / best", "exp (gain / (1 - progress))"})
    EXPECT_EQ(refusal_for(fmt::format("accept=formula({})", keep)), "nothing was refused");
}

TEST(Formula, IsPartOfTheRecipe) {
  Recipe recipe(
      "destroy=adaptive(pool=[band(3), window(2, 5, min(conflicts, a))]); accept=formula(gain == 0 "
      "|| gain >= -a)");
  recipe.set("a", "2.5");
  recipe.set("columns", "4");
  EXPECT_THAT(
      recipe.text(),
      HasSubstr("pool=[band(rows=3), window(rows=2, columns=4, weight=min(conflicts, a), a=2.5)]"));
  EXPECT_THAT(recipe.text(), HasSubstr("accept=formula(keep=gain == 0 || gain >= -a, a=2.5);"));
  EXPECT_EQ(Recipe(recipe.text()), recipe);
  EXPECT_THAT(refusal_of([&] { recipe.set("rows", "1"); }), HasSubstr("ambiguous"));
  EXPECT_TRUE(same_meaning("accept=formula(gain>0)", "accept=formula(keep= gain >\t0, b=7)"));
  EXPECT_FALSE(same_meaning("accept=formula(gain>b)", "accept=formula(gain>b, b=7)"));
}

TEST(Pool, TakesAnyDestroyOperatorsThatLift) {
  EXPECT_EQ(Recipe("destroy=adaptive(reaction=0.001)"),
            Recipe("destroy=adaptive(pool=[random(12), mismatched, band, component])"));
  EXPECT_THAT(refusal_for("destroy=adaptive(pool=[none])"),
              HasSubstr("unknown pool operator 'none'"));
  EXPECT_THAT(refusal_for("destroy=adaptive(pool=[])"), HasSubstr("1 to 16 operators"));
  EXPECT_THAT(refusal_for("destroy=adaptive(pool=[random(300)])"),
              HasSubstr("larger than the board"));
  // With no reaction the roulette stays even.
  const LoopResult loop =
      Trial(instance(0))
          .run("destroy=adaptive(0, [random(2), related(4), weighted(9)])", 20'000)
          .loop;
  EXPECT_NEAR(static_cast<double>(loop.lifted) / 20'000, 5, 0.1);
}

}  // namespace
}  // namespace e2lab
