#pragma once

#include "kernels/beam_step.hpp"
#include "kernels/chain_step.hpp"

// The chain, one state at a time. kernels/chain.hpp gives the same numbers in vectors.

namespace e2lab::kernels {

static inline std::uint32_t at_most(std::uint32_t value, std::uint32_t most) {
  return value < most ? value : most;
}

/// `log_steps` * log2(value) for 0 < value < 2^24: a line between powers of two, bent by a
/// parabola.
static inline std::int32_t plain_log(std::uint32_t value) {
  const int doublings = 31 - __builtin_clz(value);
  const std::uint32_t part = value << (31 - doublings) >> 22U & (log_steps - 1);
  return static_cast<std::int32_t>(doublings * log_steps + part +
                                   (part * log_bend * (log_steps - part) >> 16U));
}

static inline std::uint32_t unused_sides(const RecordLayout& layout, const std::uint8_t* record,
                                         int colour) {
  const std::uint8_t* tallies = record + layout.tally_at;
  return (layout.wide_tally ? reinterpret_cast<const std::uint32_t*>(tallies)[colour]
                            : reinterpret_cast<const std::uint16_t*>(tallies)[colour]) >>
         layout.open_bits;
}

using Message = std::uint8_t[most_classes];

/// Adds the weight of each unused placement that fits to the class that it shows the parent.
static inline void plain_sum_placements(const ChainLink& link, int banks,
                                        const std::uint8_t* record, const Message* from_children,
                                        std::uint32_t* by_class) {
  const ChainRow* row = link.rows + record[link.known_at[0]] * banks * link.row_count;
  for (int index = 0; index < banks * link.row_count; ++index, ++row) {
    const std::uint8_t* window = record + link.window_at[index % link.row_count];
    std::uint32_t* bank = by_class + index / link.row_count * bank_classes;
    for (int place = 0; place < row_places; ++place) {
      std::uint32_t onward = link.children > 0 ? from_children[0][row->shown[0][place]] : chain_one;
      for (int child = 1; child < link.children; ++child)
        onward = at_most((onward * from_children[child][row->shown[child][place]] + 8) / 16, 255);
      std::uint32_t fits = (window[row->byte[place]] & row->bit[place]) != 0 ? 1 : 0;
      for (int side = 1; side < link.varying; ++side)
        fits &= row->shown[link.children + side - 1][place] == record[link.known_at[side]] ? 1 : 0;
      bank[place / 2] += fits * onward * __builtin_abs(row->weight[place]);
    }
  }
}

/// The sum that the known colours promise by themselves.
static inline std::uint32_t plain_promise(const ChainLink& link, const RecordLayout& layout,
                                          const std::uint8_t* record) {
  std::uint32_t promise = 0;
  for (int side = 0; side < link.known; ++side) {
    const int colour = side < link.varying ? record[link.known_at[side]] : link.fixed_colour[side];
    const std::uint32_t sides = at_most(unused_sides(layout, record, colour), most_promised_sides);
    const auto term = static_cast<std::uint16_t>(sides * link.per_side[side]);
    promise = side == 0 ? term : promise * term >> 16U;
  }
  return promise;
}

/// For each class, 256 over its share of the unused sides.
static inline void plain_rarities(const SeamKind& kind, const RecordLayout& layout,
                                  const std::uint8_t* record, std::uint32_t* rarities) {
  for (int own = 0; own < layout.classes; ++own) {
    std::uint32_t sides = 0;
    for (int colour = own; colour < layout.colours; colour += layout.classes)
      sides += unused_sides(layout, record, colour) & kind.has_colour[colour];
    rarities[own] = at_most(256 * kind.unused_sides / (sides > 0 ? sides : 1), 0xFFFF);
  }
}

/// Returns the logarithm of the link's factor.
static inline std::int32_t plain_link(const ChainLink& link, const RecordLayout& layout,
                                      const std::uint8_t* record, const std::uint32_t* rarities,
                                      Message* messages) {
  std::uint32_t by_class[most_classes] = {};
  plain_sum_placements(link, layout.classes / bank_classes, record, messages, by_class);
  const std::uint32_t promise = plain_promise(link, layout, record);
  // Never 0, so a colour that is used up gives a factor and a message of 1.
  const std::uint32_t broken = (promise * link.breaking >> 16U) + 1;
  const std::uint32_t usual = at_most(promise + broken, 0xFFFF);
  std::uint32_t all = broken;
  for (const std::uint32_t sum : by_class) all += sum;
  all = at_most(all, 0xFFFF);
  if (link.parent_kind < 0) return plain_log(all) - plain_log(usual);

  // The reciprocal is coarse. The factor goes by it too, so its error cancels in the parent's sum.
  const std::uint32_t reciprocal = 0xFFFF / all;
  for (int own = 0; own < layout.classes; ++own) {
    const std::uint32_t fitting =
        at_most(by_class[own], 0xFFFF) * reciprocal * rarities[own] >> 16U;
    messages[0][own] = at_most((fitting + (broken * reciprocal >> 8U) + 8) / 16, 255);
  }
  return 16 * log_steps - plain_log(reciprocal * usual);
}

static void plain_chain(const Chain& chain, const RecordLayout& layout, std::uint8_t* records,
                        int count, std::int32_t* worths) {
  Message stack[most_stacked_messages] = {};
  for (int state = 0; state < count; ++state) {
    std::uint8_t* record = records + state * layout.bytes;
    std::uint32_t rarities[2][most_classes];
    for (int kind = 0; kind < 2; ++kind)
      plain_rarities(chain.kinds[kind], layout, record, rarities[kind]);
    std::int32_t logs = 0;
    for (int index = 0; index < chain.link_count; ++index) {
      const ChainLink& link = chain.links[index];
      logs += plain_link(link, layout, record, rarities[link.parent_kind & 1], stack + link.slot);
      logs = logs < -0x8000 ? -0x8000 : logs > 0x7FFF ? 0x7FFF : logs;
    }
    worths[state] = logs * chain.weight >> 8;
    for (int slot = 0; slot < chain.kept_messages; ++slot)
      __builtin_memcpy(record + layout.messages_at + slot * layout.classes, stack[slot],
                       layout.classes);
  }
}

}  // namespace e2lab::kernels
