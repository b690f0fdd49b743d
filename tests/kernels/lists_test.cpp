#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <numeric>
#include <set>
#include <span>
#include <vector>

#include "tests/kernels/each_table.hpp"

namespace e2lab::kernels {
namespace {

using List = std::vector<std::uint32_t>;
constexpr int longest_list = 3 * block;

class ListKernels : public EachTable {
 protected:
  template <class Item>
  std::vector<Item> random_items(int count, std::uint64_t mask) {
    std::vector<Item> items(count);
    for (Item& item : items) item = static_cast<Item>(random_.bits() & mask);
    return items;
  }
};

template <class Kernel>
List listed_by(const Kernel& kernel) {
  List list(8 * std::size_t{longest_list});
  list.resize(kernel(list.data()));
  return list;
}

template <class Test>
List indices_where(int count, const Test& test) {
  List list;
  for (int i = 0; i < count; ++i) {
    if (test(i)) list.push_back(i);
  }
  return list;
}

bool holds(const std::uint32_t* used, std::uint32_t entry) {
  const std::uint32_t piece = (entry & code_mask) / 4;
  return (used[piece / 32] >> (piece % 32) & 1U) != 0;
}

TEST_P(ListKernels, LanesAreListedAtEveryTailLength) {
  for (int count = 0; count <= longest_list; ++count) {
    const auto plane = random_items<std::uint8_t>(longest_list, 3);
    for (const bool equal : {true, false}) {
      ASSERT_EQ(listed_by([&](auto* out) {
                  return table().list_lanes(plane.data(), count, 2, equal, out);
                }),
                indices_where(count, [&](int lane) { return (plane[lane] == 2) == equal; }));
    }
  }
}

TEST_P(ListKernels, SlotsAreThoseOfTheSetThatHoldTheValueOrDiffer) {
  for (int blocks = 1; blocks <= board_blocks; ++blocks) {
    const auto one = random_items<std::uint8_t>(board_slots, blocks % 3 == 0 ? 0 : 7);
    const auto other = random_items<std::uint8_t>(board_slots, blocks % 2);
    const auto among = random_items<std::uint64_t>(blocks, ~0ULL);
    const auto slots_where = [&](const auto& holds) {
      return indices_where((blocks + 1) * block, [&](int slot) {
        return slot >= block && (among[slot / block - 1] >> (slot % block) & 1U) != 0 &&
               holds(slot);
      });
    };
    std::vector<std::int16_t> slots(board_slots);
    const auto listed = [&](int count) { return List(slots.begin(), slots.begin() + count); };
    for (const int value : {0, 4}) {
      const List expected = slots_where([&](int slot) { return one[slot] == value; });
      ASSERT_EQ(listed(table().list_slots(one.data(), value, among.data(), blocks, slots.data())),
                expected);
    }
    ASSERT_EQ(listed(table().list_differences(one.data(), other.data(), among.data(), blocks,
                                              slots.data())),
              slots_where([&](int slot) { return one[slot] != other[slot]; }));
  }
}

TEST_P(ListKernels, CellsAreRankedByTheirConflictsUntilThereAreEnough) {
  for (int trial = 0; trial < 20 * board_blocks; ++trial) {
    const int blocks = 1 + trial % board_blocks;
    std::vector<std::uint8_t> counts(board_slots);
    for (std::uint8_t& count : counts) count = random_.below(40) == 0 ? 1 + random_.below(4) : 0;
    const auto movable = random_items<std::uint64_t>(blocks, ~0ULL);
    std::vector<std::uint64_t> frozen(blocks);
    for (int index = 0; index < blocks && trial % 2 == 0; ++index) frozen[index] = ~movable[index];
    const auto slots_with = [&](int count, const std::vector<std::uint64_t>& among) {
      return indices_where((blocks + 1) * block, [&](int slot) {
        return slot >= block && (among[slot / block - 1] >> (slot % block) & 1U) != 0 &&
               counts[slot] == count;
      });
    };
    int places = 1 + random_.below(2 * blocks);
    std::vector<std::int16_t> slots(board_slots);
    Ranking ranking{};
    table().rank_cells(counts.data(), movable.data(), trial % 2 == 0 ? frozen.data() : nullptr,
                       blocks, places, slots.data(), ranking);

    List expected;
    for (int count = 4, group = 0; count > 0 && places > 0; --count) {
      const List loose = slots_with(count, movable);
      const auto fixed = static_cast<int>(slots_with(count, frozen).size());
      const int cells = static_cast<int>(loose.size()) + fixed;
      if (cells > places) {
        ASSERT_EQ(
            std::tuple(ranking.whole, ranking.edge_cells, ranking.edge_frozen, ranking.edge_places),
            std::tuple(static_cast<int>(expected.size()), cells, fixed, places));
      }
      places -= cells;
      std::ranges::copy(loose, std::back_inserter(expected));
      if (loose.empty()) continue;
      ASSERT_EQ(last_of_group({.groups = ranking.groups}, group++), std::ssize(expected) - 1);
    }
    ASSERT_EQ(List(slots.begin(), slots.begin() + std::ssize(expected)), expected);
    ASSERT_EQ(places<0, ranking.edge_places> 0);
    if (places >= 0) {
      ASSERT_EQ(ranking.whole, std::ssize(expected));
    }
  }
}

TEST_P(ListKernels, UnusedEntriesAreKeptAtEveryTailLength) {
  for (int count = 0; count <= block; ++count) {
    for (const bool few : {true, false}) {
      const auto used = random_items<std::uint32_t>(max_cells / 32, ~0ULL);
      const List entries = random_items<std::uint32_t>(count + list_slack, few ? 0xFF3FF : 0xFFFFF);
      List expected(entries.begin(), entries.begin() + count);
      std::erase_if(expected, [&](std::uint32_t entry) { return holds(used.data(), entry); });
      ASSERT_EQ(listed_by([&](auto* out) {
                  return table().list_unused(used.data(), few, entries.data(), count, out);
                }),
                expected);
    }
  }
}

TEST_P(ListKernels, KeysAreCountedAndKeptAtEveryTailLength) {
  for (int count = 0; count <= block; ++count) {
    auto keys = random_items<std::int32_t>(count, 7);
    for (std::int32_t& key : keys) key -= 4;
    const List expected = indices_where(count, [&](int i) { return keys[i] >= -1; });
    ASSERT_EQ(table().count_at_least(keys.data(), count, -1), std::ssize(expected));

    const auto before = keys;
    List values = indices_where(count, [](int) { return true; });
    values.resize(
        table().keep_at_least(keys.data(), values.data(), count, -1, keys.data(), values.data()));
    ASSERT_EQ(values, expected);
    for (std::size_t i = 0; i < values.size(); ++i) ASSERT_EQ(keys[i], before[values[i]]);
  }
}

TEST_P(ListKernels, RingListsHaveTheWantedGainAtEveryTailLength) {
  List codes(longest_list);
  std::iota(codes.begin(), codes.end(), 0);
  for (int count = 0; count <= longest_list; ++count) {
    const auto ratings = random_items<std::uint8_t>(longest_list, 3);
    const auto side = random_items<std::uint8_t>(longest_list, 1);
    ASSERT_EQ(listed_by([&](auto* out) {
                return table().ring_list(ratings.data(), side.data(), codes.data(), count, 1, 3,
                                         out);
              }),
              indices_where(count, [&](int lane) { return ratings[lane] + side[lane] == 3; }));
  }
}

TEST_P(ListKernels, RingChildrenTakeOneAvailablePieceFromTheirParent) {
  constexpr std::uint32_t states = 19;
  for (int trial = 0; trial < 120; ++trial) {
    const int words = trial % 3 == 0 ? 32 : 8;
    const bool padded = trial % 3 == 2;
    auto sets = random_items<std::uint32_t>(states * words, ~0ULL);
    const List made_by = random_items<std::uint32_t>(states, 0xFFFF01FF);
    const auto size = static_cast<std::uint32_t>(trial / 3 % (padded ? list_slack + 1 : 40));
    const ListSpan spans[2] = {{0, size}, {padded ? list_slack : 7U, 5}};
    List entries(block + list_slack, ring_padding);
    for (const ListSpan span : spans) {
      for (std::uint32_t i = span.first; i < span.first + span.count; ++i)
        entries[i] = ring_entry(random_.below(128 * words)) | random_.below(64)
                                                                  << ring_colour_shift;
    }
    const auto has = [&](const List& all, std::size_t state, std::uint32_t piece) {
      return (all[state * words + ring_set_word(piece)] & ring_set_bit(piece)) != 0;
    };
    List expected;
    for (std::uint32_t state = 0; state < states; ++state) {
      const ListSpan list = spans[ring_colour(made_by[state])];
      for (const std::uint32_t entry : std::span(entries).subspan(list.first, list.count)) {
        if (has(sets, state, ring_lane(entry) / 4))
          expected.push_back(state << ring_parent_shift | (entry & ring_placement));
      }
    }
    const RingLayer layer{sets.data(), made_by.data(), words};
    const RingLists lists{spans, entries.data(), static_cast<int>(std::max(size, 5U)), padded};
    ASSERT_EQ(listed_by([&](auto* out) { return table().ring_expand(layer, states, lists, out); }),
              expected);

    List grown(expected.size() * words);
    table().ring_grow(layer, expected.data(), static_cast<int>(expected.size()), grown.data());
    for (std::size_t i = 0; i < expected.size(); ++i) {
      for (std::uint32_t piece = 0; piece < 32U * words; ++piece) {
        ASSERT_EQ(has(grown, i, piece), has(sets, expected[i] >> ring_parent_shift, piece) &&
                                            piece != ring_piece(expected[i]));
      }
    }
  }
}

TEST_P(ListKernels, SpinsAreThoseOfTheScalarTwinAndHitOnlyNewSlotsWithAWeight) {
  const auto roulette = std::make_unique<Roulette>();
  for (int trial = 0; trial < 500; ++trial) {
    roulette->sectors = 1 + trial % 66;
    std::ranges::fill(roulette->sector_sums, INFINITY);
    std::vector<int> weights(board_slots);
    float total = 0;
    for (int at = 0; at < roulette->sectors * sector; ++at) {
      weights[at] = at == 3 ? 1 : random_.below(2) * random_.below(90);
      roulette->slot_sums[at] =
          (at % sector == 0 ? 0 : roulette->slot_sums[at - 1]) + static_cast<float>(weights[at]);
      roulette->sector_sums[at / sector] = total += static_cast<float>(weights[at]);
    }
    const int wanted = 1 + random_.below(25);
    const std::uint64_t noise = random_.bits();
    const auto drawn_by = [&](const Kernels& kernels) {
      std::vector<std::int16_t> drawn(wanted + list_slack);
      drawn.resize(kernels.spin_roulette(*roulette, noise, wanted, drawn.data()));
      return drawn;
    };
    const std::vector<std::int16_t> drawn = drawn_by(table());
    ASSERT_EQ(drawn, drawn_by(scalar_kernels));
    ASSERT_EQ(std::set(drawn.begin(), drawn.end()).size(), drawn.size());
    ASSERT_TRUE(roulette->sectors < 16 || std::ssize(drawn) == wanted);
    for (const int slot : drawn) ASSERT_GT(weights[slot - block], 0);
  }
}

TEST_P(ListKernels, TargetsAreThoseOfTheScalarTwinAndStayInTheirGroups) {
  for (int trial = 0; trial < 200; ++trial) {
    std::array<int, 4> lasts{};
    for (int& last : lasts) last = random_.below(trial % 2 == 0 ? 30 : max_cells);
    std::ranges::sort(lasts);
    Urn urn{.count = random_.below(lasts.back() + 2)};
    for (int group = 0; group < 4; ++group)
      urn.groups |= static_cast<std::uint64_t>(lasts[group]) << (16 * group);
    const std::uint64_t noise = random_.bits();
    const auto targets_by = [&](const Kernels& kernels) {
      std::vector<std::int32_t> targets(max_cells + 16);
      kernels.draw_targets(urn, noise, targets.data());
      targets.resize(urn.count);
      return targets;
    };
    const std::vector<std::int32_t> targets = targets_by(table());
    ASSERT_EQ(targets, targets_by(scalar_kernels));
    for (int place = 0; place < urn.count; ++place) {
      ASSERT_GE(targets[place], place);
      ASSERT_LE(targets[place], *std::ranges::lower_bound(lasts, place));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, ListKernels, testing::ValuesIn(available_kernels()), table_name);

}  // namespace
}  // namespace e2lab::kernels
