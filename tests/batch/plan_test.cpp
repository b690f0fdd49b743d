#include "batch/plan/plan.hpp"

#include "tests/support.hpp"

namespace e2lab {
namespace {

Study study_of(const std::string& text) { return read_study({"study.toml", text}); }

std::string refusal_of_study(const std::string& text) {
  return refusal_of([&] { const Plan plan(study_of(text), {}, {}); });
}

std::string variant_table(const std::string& name, const std::string& parent,
                          const std::string& more = "") {
  return fmt::format("[[variant]]\nname = '{}'\nparent = '{}'\n{}\n", name, parent, more);
}

TEST(Registry, EachStudyVariantChangesOneAxisOfItsParent) {
  const std::vector<Variant> variants = read_study(study_source("repair-study")).variants;
  ASSERT_EQ(variants.size(), 15U);
  for (const Variant& variant : std::span(variants).subspan(1)) {
    int changes = 0;
    for (const Axis axis :
         {Axis::start, Axis::destroy, Axis::repair, Axis::accept, Axis::restart}) {
      changes +=
          variant.recipe[axis] == variant_named(variants, variant.parent).recipe[axis] ? 0 : 1;
    }
    EXPECT_EQ(changes, 1) << variant.name;
    EXPECT_FALSE(variant.about.empty());
  }
}

TEST(Study, ASweepCrossesItsListsAndBringsItsParent) {
  const Study study = study_of(variant_table(
      "x", "random-destroy", "sweep = { accept = ['strict', 'late(9)'], k = [4, 8, 16] }"));
  ASSERT_EQ(study.variants.size(), 7U);
  EXPECT_EQ(study.variants.front().name, "random-destroy");
  EXPECT_EQ(study.variants.back().name, "x/accept=late(9)/k=16");
  EXPECT_EQ(study.variants.back().recipe, Recipe("destroy=random(16); accept=late(9)"));
}

TEST(Study, MistakesAreRefusedAtTheirLine) {
  const std::vector<std::pair<std::string, std::string>> mistakes = {
      {"\nseed = 3", "study.toml, line 2: unknown key 'seed'; choose from:"},
      {"seeds = [1,\n", "study.toml, line "},
      {"rules = 'lgeal'", "line 1: unknown rules 'lgeal'; choose from: legal, study"},
      {"iterations = 1.5", "line 1: iterations must be a whole number"},
      {variant_table("a", "nobody"),
       "line 3: unknown variant 'nobody'; choose from: greedy-mismatch"},
      {variant_table("a", "b") + variant_table("b", "a"),
       "line 7: the parents form a circle: a -> b -> a"},
      {variant_table("a", "accept-late", "set = { n = 0 }"),
       "line 4: n of late must be a whole number from 1"},
      {variant_table("a", "random-destroy", "set = { k = 300 }"),
       "line 1: variant 'a': puzzle 'official': random(k=300) is larger than the board"},
      {variant_table("cas", "random-destroy"), "the name of a built-in variant"},
      {"variants = 'cas'\nseeds = '1-1000000000'", "the limit is 10000000"}};
  for (const auto& [text, message] : mistakes)
    EXPECT_THAT(refusal_of_study(text), HasSubstr(message));
}

TEST(Seeds, AreSortedAndJoined) {
  const Seeds seeds("9, 1-3,2-4");
  EXPECT_EQ(seeds.text(), "1-4,9");
  EXPECT_EQ(seeds[4], 9);
  EXPECT_EQ(seeds.index_of(5), std::nullopt);
  EXPECT_THAT(refusal_of([] { return Seeds("5-1"); }), HasSubstr("rising range"));
}

TEST(Shard, EveryRunIsInOneShardAndShardsAreEven) {
  const Plan plan(read_study(study_source("repair-study")), {}, {});
  const RunSpace& space = plan.space();
  std::array<int, 4> sizes{};
  for (std::uint64_t index = 0; index < space.size(); ++index) {
    ASSERT_EQ(space.index_of(space.key(space.point(index))), index);
    int holders = 0;
    for (int shard = 0; shard < 4; ++shard) {
      if (!Shard{shard, 4}.holds(space.point(index))) continue;
      ++holders;
      ++sizes[shard];
    }
    ASSERT_EQ(holders, 1);
  }
  for (const int size : sizes) EXPECT_NEAR(size, 150, 10);
}

}  // namespace
}  // namespace e2lab
