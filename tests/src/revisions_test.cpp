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
// test_compatibility.py holds the start operators of earlier releases to the files that they wrote.
const std::vector<Behaviour> behaviours = {
    {Axis::start, "greedy", 1, "b5656561f157263b"},
    {Axis::start, "random", 1, "dd2ef1f70734b30e"},
    {Axis::start, "greedy-rare", 1, "c56010cb86e3c773"},
    {Axis::start, "dfs", 1, "d607e651bdeb46a9"},
    {Axis::start, "board", 1, "b5656561f157263b"},
    {Axis::start, "frame", 1, "c124fdb6bb3eb982"},
    {Axis::start, "cas(width=32, rings=2)", 1, "6d8b3ac0a8fef030"},
    {Axis::start, "cas(width=32, shell=guided)", 4, "484e3c803a20cffb"},
    {Axis::start, "guided(width=300, shake=0, foresight=0, prices=none)", 5, "ef68fa6a6ffff379"},
    {Axis::start, "guided(width=300, kept=40, shake=0, foresight=0, prices=none)", 5,
     "057d6fbc92ce18fe"},
    {Axis::start, "guided(width=300, shake=0.1, foresight=0, prices=none)", 5, "b75344032aad852e"},
    {Axis::start, "guided(width=300)", 5, "cd07ed15741c020e"},
    {Axis::start, "guided(width=30, polish=40)", 5, "83db2cc2d0467655"},
    {Axis::start, "exact(nodes=1000)", 4, "0ef9df9799456189"},
    {Axis::destroy, "mismatched", 2, "6a5c3f87f85232e3"},
    {Axis::destroy, "random", 2, "34b9f1f66663adcd"},
    {Axis::destroy, "random-range", 2, "9d612d4f9404897a"},
    {Axis::destroy, "band", 2, "bf06b3871b88f5f8"},
    {Axis::destroy, "component", 2, "4d486150d57e20e7"},
    {Axis::destroy, "scattered", 2, "36e026b27e9797ee"},
    {Axis::destroy, "weighted", 3, "bfed78d17c12d747"},
    {Axis::destroy, "weighted(weight=(1 + conflicts)^(4 * progress) * (ring > 1))", 3,
     "d0281b73e09ff22d"},
    {Axis::destroy, "weighted(9 - 8 * stall, conflicts / (1 + near))", 3, "32abaa675a70648b"},
    {Axis::destroy, "recent", 3, "605ec4ff24863283"},
    {Axis::destroy, "window(2, 3)", 3, "62efea6da527b8fb"},
    {Axis::destroy, "related", 3, "6610b1a7aca582e9"},
    {Axis::destroy, "adaptive(pool=[window, scattered(6), related(8, conflicts)])", 4,
     "6e2042712d2b1faa"},
    {Axis::destroy, "adaptive", 2, "19dc30e2a801c115"},
    {Axis::destroy, "none", 1, "b5656561f157263b"},
    {Axis::repair, "greedy", 1, "d72c6ac49468b881"},
    {Axis::repair, "jitter", 1, "cb4fbcd2a9567fa4"},
    {Axis::repair, "in-order", 1, "5c0a73abc6c3d781"},
    {Axis::repair, "exact", 1, "a34b8686f564dc9c"},
    {Axis::repair, "exact(10); destroy=random(10)", 1, "c681475f58f2645c"},
    {Axis::repair, "assignment", 1, "8b30518fa72b3318"},
    {Axis::accept, "not-worse", 1, "82f84619f76af36f"},
    {Axis::accept, "strict", 1, "5bc9b67ecdc57cee"},
    {Axis::accept, "anneal", 1, "97e58a9d2bf2fca2"},
    {Axis::accept, "late", 1, "ad8e9284a7e681d7"},
    {Axis::accept, "threshold", 1, "87a1e71f3569e715"},
    {Axis::accept, "record", 1, "d1b95db472363756"},
    {Axis::accept, "deluge(10)", 1, "9c6271e4bab8ca18"},
    {Axis::accept, "formula(exp((score + gain - best) / (2 - progress)))", 1, "4c496e351229fcfb"},
    {Axis::restart, "none", 1, "d72c6ac49468b881"},
    {Axis::restart, "kick(20)", 1, "bd44b3234ac1addd"},
    {Axis::restart, "revert(20)", 1, "1f29c803535f33e5"}};

std::string recipe_of(const Behaviour& behaviour) {
  if (behaviour.axis == Axis::start) return "destroy=none; start=" + behaviour.choice;
  return fmt::format("destroy=mismatched(6); accept=late(5); {}={}", name_of(behaviour.axis),
                     behaviour.choice);
}

TEST(Revisions, EveryOperatorIsPinnedAtItsRevision) {
  for (const Axis axis : all_axes) {
    for (const OperatorInfo* info : operators_of(axis)) {
      EXPECT_TRUE(std::ranges::any_of(behaviours, [&](const Behaviour& behaviour) {
        return behaviour.axis == axis && Recipe(recipe_of(behaviour))[axis].info == info &&
               behaviour.revision == Recipe(recipe_of(behaviour))[axis].revision();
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

TEST(Revisions, TheGuidedShellHasOneOfItsOwn) {
  EXPECT_EQ(Recipe("start=cas; destroy=none").revision(), 1);
  EXPECT_EQ(Recipe("start=cas(shell=guided); destroy=none").revision(), 4);
}

TEST(Recipe, IsComparedByMeaning) {
  EXPECT_TRUE(same_meaning("start=cas(width=1024); destroy=none",
                           Recipe("start=cas; destroy=none; accept=strict").text()));
  EXPECT_FALSE(same_meaning("start=cas(width=1023); destroy=none", "start=cas; destroy=none"));
  EXPECT_FALSE(same_meaning("start=of-a-later-release", "start=greedy"));
}

}  // namespace
}  // namespace e2lab
