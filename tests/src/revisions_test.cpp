#include <algorithm>

#include "src/formats/json.hpp"
#include "tests/support.hpp"

namespace e2lab {
namespace {

/// What an operator does at one revision: a hash of the runs of a recipe that shows it.
struct Behaviour {
  Axis axis;
  std::string choice;
  int revision;
  std::string hash;
};

// If a hash changes, the operator gives other boards. Raise its revision, and then change its line.
// test_compatibility.py holds the operators of release 1.0.0 to the files that it wrote.
const std::vector<Behaviour> behaviours = {
    {Axis::start, "greedy", 1, "bbb18d9557c029d0"},
    {Axis::start, "random", 1, "33c3fdd0760abc29"},
    {Axis::start, "greedy-rare", 1, "01793836a0238b98"},
    {Axis::start, "dfs", 1, "eedca13c09843ba1"},
    {Axis::start, "board", 1, "bbb18d9557c029d0"},
    {Axis::start, "frame", 1, "fe394ab81dfc66d5"},
    {Axis::start, "cas(width=32, rings=2)", 1, "3ec8f86aa9f8c5a6"},
    {Axis::start, "cas(width=32, shell=guided)", 1, "22cae7c1072fb7ea"},
    {Axis::start, "guided(width=300)", 2, "2073bbbf64d3c157"},
    {Axis::start, "guided(width=300, kept=40, finish=12)", 2, "b2ccf99f3baeb4aa"},
    {Axis::start, "guided(width=300, shake=0.1)", 2, "e20c8189c3a7b4c0"},
    {Axis::start, "exact(nodes=1000)", 1, "61b750cc26636b7a"},
    {Axis::destroy, "mismatched", 1, "d360cb8159f50132"},
    {Axis::destroy, "random", 1, "a84f32331bf3445f"},
    {Axis::destroy, "random-range", 1, "f72d89f3c09e4b68"},
    {Axis::destroy, "band", 1, "bf06b3871b88f5f8"},
    {Axis::destroy, "component", 1, "f8322e4babcf9b79"},
    {Axis::destroy, "scattered", 1, "a28bf65bb366ac78"},
    {Axis::destroy, "adaptive", 1, "89b466ce2f969c43"},
    {Axis::destroy, "none", 1, "b5656561f157263b"},
    {Axis::repair, "greedy", 1, "bbb18d9557c029d0"},
    {Axis::repair, "jitter", 1, "a5d2c6ea37867f6b"},
    {Axis::repair, "in-order", 1, "6565e1b5bb609de3"},
    {Axis::repair, "exact", 1, "1a8ed23b9ee1cd5b"},
    {Axis::repair, "exact(10); destroy=random(10)", 1, "378faba291c9c1e6"},
    {Axis::repair, "assignment", 1, "ac08785c824d3506"},
    {Axis::accept, "not-worse", 1, "93353192b29eb33d"},
    {Axis::accept, "strict", 1, "917197ed9f059577"},
    {Axis::accept, "anneal", 1, "789de1d9c86c5b2c"},
    {Axis::accept, "late", 1, "b1e791cd9fd8898b"},
    {Axis::restart, "none", 1, "bbb18d9557c029d0"},
    {Axis::restart, "kick(20)", 1, "3b641db916647066"},
    {Axis::restart, "revert(20)", 1, "0b36acbea8c2fae0"}};

std::string recipe_of(const Behaviour& behaviour) {
  return fmt::format("destroy=mismatched(6); accept=late(5); {}={}", name_of(behaviour.axis),
                     behaviour.choice);
}

TEST(Revisions, EveryOperatorIsPinnedAtItsRevision) {
  for (const Axis axis : all_axes) {
    for (const OperatorInfo* info : operators_of(axis)) {
      EXPECT_TRUE(std::ranges::any_of(behaviours, [&](const Behaviour& behaviour) {
        return behaviour.axis == axis && Recipe(recipe_of(behaviour))[axis].info == info &&
               behaviour.revision == info->revision;
      })) << info->name;
    }
  }
}

TEST(Revisions, EachGivesItsBoardsOnEveryInstructionSet) {
  for (const Behaviour& behaviour : behaviours) {
    for (const kernels::Kernels* table : kernels::available_kernels()) {
      std::uint64_t hash = 0;
      for (const Rules rules : {Rules::legal, Rules::study}) {
        const LoopResult loop =
            Trial(instance(3), rules, *table).run(recipe_of(behaviour), 500).loop;
        hash = combine(combine(combine(hash, board_hash(loop.board)), loop.accepted), loop.lifted);
      }
      EXPECT_EQ(fmt::format("{:016x}", hash), behaviour.hash)
          << name_of(behaviour.axis) << '=' << behaviour.choice << " on " << table->name;
    }
  }
}

TEST(Registry, EveryOperatorAndParameterDescribesItself) {
  for (const Axis axis : all_axes) {
    for (const OperatorInfo* info : operators_of(axis)) {
      EXPECT_FALSE(info->about.empty()) << info->name;
      for (const Parameter& parameter : info->parameters)
        EXPECT_FALSE(parameter.about.empty()) << parameter.name;
    }
  }
}

TEST(Recipe, IsComparedByMeaning) {
  EXPECT_TRUE(same_meaning("start=cas(width=1024); destroy=none",
                           Recipe("start=cas; destroy=none; accept=strict").text()));
  EXPECT_FALSE(same_meaning("start=cas(width=1023); destroy=none", "start=cas; destroy=none"));
  EXPECT_FALSE(same_meaning("start=of-a-later-release", "start=greedy"));
}

}  // namespace
}  // namespace e2lab
