#include <algorithm>
#include <numeric>
#include <vector>

#include "tests/kernels/each_table.hpp"

namespace e2lab::kernels {
namespace {

using List = std::vector<std::uint32_t>;
constexpr int longest = 3 * block;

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
  List list(8 * std::size_t{longest});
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
  for (int count = 0; count <= longest; ++count) {
    const auto plane = random_items<std::uint8_t>(longest, 3);
    for (const bool equal : {true, false}) {
      ASSERT_EQ(listed_by([&](auto* out) {
                  return table().list_lanes(plane.data(), count, 2, equal, out);
                }),
                indices_where(count, [&](int lane) { return (plane[lane] == 2) == equal; }));
    }
  }
}

TEST_P(ListKernels, SlotsAreThoseInBothSets) {
  for (int blocks = 1; blocks <= board_blocks; ++blocks) {
    const auto set = random_items<std::uint64_t>(blocks, blocks % 3 == 0 ? 0 : ~0ULL);
    const auto among = random_items<std::uint64_t>(blocks, ~0ULL);
    std::vector<std::int16_t> slots(board_slots);
    slots.resize(table().list_slots(set.data(), among.data(), blocks, slots.data()));
    ASSERT_EQ(List(slots.begin(), slots.end()), indices_where((blocks + 1) * block, [&](int slot) {
                return slot >= block &&
                       ((set[slot / block - 1] & among[slot / block - 1]) >> (slot % block) & 1U) !=
                           0;
              }));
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
  List codes(longest);
  std::iota(codes.begin(), codes.end(), 0);
  for (int count = 0; count <= longest; ++count) {
    const auto ratings = random_items<std::uint8_t>(longest, 3);
    const auto side = random_items<std::uint8_t>(longest, 1);
    ASSERT_EQ(listed_by([&](auto* out) {
                return table().ring_list(ratings.data(), side.data(), codes.data(), count, 1, 3,
                                         out);
              }),
              indices_where(count, [&](int lane) { return ratings[lane] + side[lane] == 3; }));
  }
}

TEST_P(ListKernels, RingChildrenAddOneUnusedPieceToTheirParent) {
  constexpr int states = 5;
  for (int trial = 0; trial < 80; ++trial) {
    const int words = trial % 2 == 0 ? 8 : 32;
    auto used = random_items<std::uint32_t>(states * words, ~0ULL);
    auto ends = random_items<std::uint16_t>(states, 0x0F01);
    const List entries = random_items<std::uint32_t>(block + list_slack, 128 * words - 1);
    const ListSpan lists[2] = {{0, static_cast<std::uint32_t>(trial / 2)}, {7, 19}};
    const RingLayer layer{used.data(), ends.data(), words};
    const auto used_of = [&](const List& sets, std::size_t state) { return &sets[state * words]; };
    List expected;
    for (std::uint32_t state = 0; state < states; ++state) {
      const ListSpan list = lists[ends[state] & 1];
      for (std::uint32_t i = list.first; i < list.first + list.count; ++i) {
        if (!holds(used_of(used, state), entries[i]))
          expected.push_back(state << code_bits | entries[i]);
      }
    }
    ASSERT_EQ(listed_by([&](auto* out) {
                return table().ring_expand(layer, 0, states, lists, entries.data(), out);
              }),
              expected);

    const auto code_ends = random_items<std::uint16_t>(4 * max_cells, 63);
    List next_used(expected.size() * words);
    std::vector<std::uint16_t> next_ends(expected.size());
    table().ring_grow(layer, 0, expected.data(), static_cast<int>(expected.size()),
                      code_ends.data(), {next_used.data(), next_ends.data(), words}, 0);
    for (std::size_t i = 0; i < expected.size(); ++i) {
      const std::uint32_t parent = expected[i] >> code_bits;
      const auto placed = static_cast<int>(expected[i] & code_mask);
      ASSERT_EQ(next_ends[i], (ends[parent] & 0xFF00) | code_ends[placed]);
      for (int code = 0; code < 128 * words; code += 4) {
        ASSERT_EQ(holds(used_of(next_used, i), code),
                  holds(used_of(used, parent), code) || code / 4 == placed / 4);
      }
    }
  }
}

INSTANTIATE_TEST_SUITE_P(, ListKernels, testing::ValuesIn(available_kernels()), table_name);

}  // namespace
}  // namespace e2lab::kernels
