// The chain on made-up tables and records, which reach sizes and sums that no puzzle does.
#include <algorithm>
#include <cstring>
#include <vector>

#include "tests/kernels/each_table.hpp"

namespace e2lab::kernels {
namespace {

class ChainKernels : public EachTable {
 protected:
  static constexpr int frontier = 8;

  void make_layout() {
    layout_.colours = 2 + random_.below(63);
    layout_.classes = bank_classes << random_.below(2);
    layout_.open_bits = 3 + random_.below(4);
    layout_.tally_at = 32 + 8 * random_.below(13);
    layout_.frontier_at = layout_.tally_at + 2 * layout_.colours;
    layout_.messages_at = layout_.frontier_at + frontier;
    layout_.bytes = (layout_.messages_at + most_kept_messages * layout_.classes + 31) / 32 * 32;
  }

  std::vector<std::uint8_t> make_records(int count) {
    std::vector<std::uint8_t> records(count * layout_.bytes);
    for (std::size_t at = 0; at < records.size(); at += layout_.bytes) {
      for (int bit = 0, sparse = 1 + random_.below(6); bit < 8 * layout_.tally_at; ++bit)
        records[at + bit / 8] |= (random_.below(sparse) == 0 ? 1 : 0) << (bit % 8);
      for (int colour = 1; colour < layout_.colours; ++colour) {
        const auto tally = static_cast<std::uint16_t>(random_.below(2 << random_.below(15)));
        std::memcpy(&records[at + layout_.tally_at + 2 * colour], &tally, sizeof tally);
      }
      for (int byte = 0; byte < frontier; ++byte)
        records[at + layout_.frontier_at + byte] = random_.below(std::min(layout_.colours, 5));
    }
    return records;
  }

  /// Adds a link with that many children, whose messages are the top of the stack.
  void add_link(int children, int slot, int parent_kind) {
    ChainLink link{.row_count = 1 + random_.below(random_.below(2) == 0 ? 3 : most_link_rows),
                   .known = 1 + random_.below(4 - children),
                   .known_at = {layout_.tally_at},
                   .children = children,
                   .slot = slot,
                   .parent_kind = parent_kind,
                   .breaking = static_cast<std::uint16_t>(3000 + random_.below(40000))};
    link.varying = random_.below(link.known + 1);
    for (int side = 0; side < link.known; ++side) {
      if (side < link.varying) link.known_at[side] = layout_.frontier_at + random_.below(frontier);
      link.fixed_colour[side] = random_.below(layout_.colours);
      link.per_side[side] = 1 + random_.below(256);
    }
    for (std::uint8_t& at : link.window_at) at = random_.below(layout_.tally_at - window_bytes + 1);
    std::vector<ChainRow>& rows = rows_.emplace_back(5 * 2 * link.row_count);
    for (ChainRow& row : rows) {
      for (int place = 0; place < row_places; ++place) {
        const int bit = random_.below(8);
        row.byte[place] = random_.below(window_bytes);
        row.bit[place] = 1U << bit;
        row.weight[place] = random_.below(heaviest_placement + 1) * (bit == 7 ? -1 : 1);
        for (int plane = 0; plane < 3; ++plane)
          row.shown[plane][place] = random_.below(plane < children ? layout_.classes : 5);
      }
    }
    link.rows = rows.data();
    links_.push_back(link);
  }

  void add_tree(int slot, int levels, int parent_kind) {
    const int children = levels == 0 ? 0 : random_.below(4);
    for (int child = 0; child < children; ++child)
      add_tree(slot + child, levels - 1, random_.below(2));
    add_link(children, slot, parent_kind);
  }

  Chain make_chain() {
    links_.clear();
    rows_.clear();
    Chain chain{.kept_messages = random_.below(most_kept_messages + 1), .weight = 400};
    for (int slot = 0; slot < chain.kept_messages; ++slot) add_tree(slot, 2, random_.below(2));
    add_tree(most_kept_messages, 3, -1);
    chain.links = links_.data();
    chain.link_count = static_cast<int>(links_.size());
    for (SeamKind& kind : chain.kinds) kind.unused_sides = 1 + random_.below(4096);
    for (int colour = 1; colour < layout_.colours; ++colour)
      chain.kinds[random_.below(2)].has_colour[colour] = 0xFFFF;
    return chain;
  }

  RecordLayout layout_{};
  std::vector<std::vector<ChainRow>> rows_;
  std::vector<ChainLink> links_;
};

TEST_P(ChainKernels, GiveTheWorthsAndMessagesOfTheScalarTable) {
  for (int trial = 0; trial < 150; ++trial) {
    make_layout();
    const Chain chain = make_chain();
    const int count = 1 + random_.below(150);
    std::vector<std::uint8_t> records = make_records(count);
    std::vector<std::uint8_t> expected_records = records;
    std::vector<std::int32_t> worths(count);
    std::vector<std::int32_t> expected(count);
    scalar_kernels.beam_chain(chain, layout_, expected_records.data(), count, expected.data());
    table().beam_chain(chain, layout_, records.data(), count, worths.data());
    ASSERT_EQ(worths, expected) << "trial " << trial;
    ASSERT_EQ(records, expected_records) << "trial " << trial;
  }
}

INSTANTIATE_TEST_SUITE_P(, ChainKernels, testing::ValuesIn(available_kernels()), table_name);

}  // namespace
}  // namespace e2lab::kernels
