#pragma once

#include "kernels/chain_lanes.hpp"
#include "kernels/chain_plain.hpp"

// The chain in vectors; kernels/chain_plain.hpp says what the numbers are. A batch of states takes
// each link together. A state's placements and classes lie across the lanes, and where there is one
// number for a state, the states do.

namespace e2lab::kernels {
namespace {  // each instruction set needs its own copy

template <int Banks>
class ChainBatch {
 public:
  ChainBatch(const Chain& chain, const RecordLayout& layout) : chain_(chain), layout_(layout) {}

  void evaluate(std::uint8_t* records, int count, std::int32_t* worths) {
    for (int first = 0; first < count; first += most_states)
      evaluate_batch(records + first * layout_.bytes, at_most(count - first, most_states),
                     worths + first);
  }

 private:
  static constexpr int most_states = 64;
  static constexpr int classes = Banks * bank_classes;
  static constexpr int class_parts = Banks * row_parts;
  using Classes = Sums[class_parts];
  using OwnMessage = std::uint8_t[classes];

  /// A message in registers.
  struct Spread {
    explicit Spread(const OwnMessage& message)
        : low(in_each_16(message)), high(in_each_16(message + classes - bank_classes)) {}
    RowBytes operator[](RowBytes shown) const {
      return Banks == 1 ? look_up(low, shown) : look_up(low, high, shown);
    }

    RowBytes low;
    RowBytes high;
  };

  void evaluate_batch(std::uint8_t* records, int count, std::int32_t* worths) {
    records_ = records;
    count_ = count;
    clear_spare_lanes();
    for (int kind = 0; kind < 2; ++kind) {
      if (chain_.kinds[kind].unused_sides > 0) find_rarities(kind);
    }
    for (int index = 0; index < chain_.link_count; ++index) {
      const ChainLink& link = chain_.links[index];
      sum_placements(link);
      weigh(link);
      if (link.parent_kind >= 0) send_messages(link);
    }
    for (int state = 0; state < count; ++state)
      worths[state] = static_cast<std::int16_t>(logs_[state]) * chain_.weight >> 8;
    for (int slot = 0; slot < chain_.kept_messages; ++slot) {
      std::uint8_t* to = records + layout_.messages_at + slot * classes;
      for (int state = 0; state < count; ++state, to += layout_.bytes)
        __builtin_memcpy(to, messages_[slot][state], classes);
    }
  }

  /// Lanes past the last state are worked out with the others, and must hold harmless numbers.
  void clear_spare_lanes() {
    for (std::uint16_t& sum : logs_) sum = 0;
    for (int state = count_; state % 16 != 0; ++state) {
      for (auto& tallies : tallies_) tallies[state] = 0;
      for (int part = 0; part < class_parts; ++part)
        by_class_[state][part] = rarities_[0][state][part] = rarities_[1][state][part] = Sums(0);
    }
  }

  void find_rarities(int kind) {
    const std::uint16_t* has_colour = chain_.kinds[kind].has_colour;
    const std::int32_t dividend = 256 * chain_.kinds[kind].unused_sides;
    const RecordLayout layout = layout_;
    const std::uint8_t* record = records_;
    for (int state = 0, count = count_; state < count; ++state, record += layout.bytes) {
      const auto* tallies = reinterpret_cast<const std::uint16_t*>(record + layout.tally_at);
      for (int part = 0; part < class_parts; ++part) {
        Sums sides(0);
        for (int at = part * Sums::size; at < layout.colours; at += classes) {
          sides += (Sums::load_unaligned(tallies + at) >> layout.open_bits) &
                   Sums::load_aligned(has_colour + at);
        }
        rarities_[kind][state][part] = quotients(dividend, xsimd::max(sides, Sums(1)));
      }
    }
  }

  /// The product of two messages.
  static RowBytes joined(RowBytes one, RowBytes other) {
    const Sums low(0xFF);
    const auto product = [&](Sums a, Sums b) {
      return xsimd::min((low_products(a, b) + Sums(8)) >> 4, low);
    };
    const Sums a = as<Sums>(one);
    const Sums b = as<Sums>(other);
    return as<RowBytes>(product(a & low, b & low) | product(a >> 8, b >> 8) << 8);
  }

  /// Each number is that of the link, or -1 for any.
  template <int Rows, int Children, int Varying>
  [[gnu::noinline]] void sum_placements_as(const ChainLink& link) {
    // Copies, which no store of a vector can change.
    const ChainRow* table = link.rows;
    const std::ptrdiff_t bytes = layout_.bytes;
    const std::ptrdiff_t tally_at = layout_.tally_at;
    const std::ptrdiff_t rows = Rows < 0 ? link.row_count : Rows;
    const int children = Children < 0 ? link.children : Children;
    const int varying = Varying < 0 ? link.varying : Varying;
    const auto* from_children = messages_ + link.slot;
    // All else in a record is addressed from its tallies, which saves a pointer.
    const std::uint8_t* base = records_ + tally_at;
    std::ptrdiff_t known_at[4];
    std::ptrdiff_t window_at[most_link_rows];
    for (int side = 0; side < 4; ++side) known_at[side] = link.known_at[side] - tally_at;
    for (int row = 0; row < rows; ++row) window_at[row] = link.window_at[row] - tally_at;
#pragma GCC unroll 2
    for (std::ptrdiff_t state = 0, count = count_; state < count; ++state, base += bytes) {
      asm("" : "+r"(base));  // or GCC would advance a pointer for each thing that is read
      const auto* tallies = reinterpret_cast<const std::uint16_t*>(base);
      const ChainRow* row = table + base[known_at[0]] * rows * Banks;
      for (int side = 0; side < varying; ++side)
        tallies_[side][state] = tallies[base[known_at[side]]];

      const Spread first_child(from_children[0][state]);
      Classes sums;
      for (Sums& sum : sums) sum = Sums(0);
      for (int index = 0; index < rows; ++index, ++row) {
        const RowBytes window = in_each_16(base + window_at[index]);
        for (int part = 0; part < class_parts; ++part) {
          const ChainRow& own = row[part / row_parts * rows];
          const auto load = [&](const void* plane) {
            return RowBytes::load_aligned(static_cast<const std::uint8_t*>(plane) +
                                          part % row_parts * RowBytes::size);
          };
          RowBytes onward = children > 0 ? first_child[load(own.shown[0])] : RowBytes(chain_one);
          for (int child = 1; child < children; ++child)
            onward = joined(onward, Spread(from_children[child][state])[load(own.shown[child])]);
          RowBytes bits = look_up(window, load(own.byte)) & load(own.bit);
          for (int side = 1; side < varying; ++side) {
            const RowBytes colour(base[known_at[side]]);
            bits = xsimd::select(load(own.shown[children + side - 1]) == colour, bits, RowBytes(0));
          }
          const Sums pairs = weighted_pairs(onward, weights_where(load(own.weight), bits));
          sums[part] = Rows > 0 && index == 0 ? pairs : capped_sum(sums[part], pairs);
        }
      }
      for (int part = 0; part < class_parts; ++part) by_class_[state][part] = sums[part];
    }
  }

  template <int Children, int Varying>
  void sum_placements_with(const ChainLink& link) {
    switch (link.row_count) {
      case 1:
        return sum_placements_as<1, Children, Varying>(link);
      case 2:
        return sum_placements_as<2, Children, Varying>(link);
      case 3:
        return sum_placements_as<3, Children, Varying>(link);
      default:
        return sum_placements_as<-1, Children, Varying>(link);
    }
  }

  /// Fills `by_class_` and `tallies_`.
  void sum_placements(const ChainLink& link) {
    for (int side = link.varying; side < link.known; ++side) {
      const std::ptrdiff_t bytes = layout_.bytes;
      const std::uint8_t* tally = records_ + layout_.tally_at + 2 * link.fixed_colour[side];
      for (int state = 0, count = count_; state < count; ++state, tally += bytes)
        tallies_[side][state] = *reinterpret_cast<const std::uint16_t*>(tally);
    }
    if (link.varying == 1 && link.children == 1) return sum_placements_with<1, 1>(link);
    if (link.varying == 1 && link.children == 0) return sum_placements_with<0, 1>(link);
    if (link.varying == 0 && link.children == 0) return sum_placements_as<-1, 0, 0>(link);
    if (link.varying == 0 && link.children == 1) return sum_placements_as<-1, 1, 0>(link);
    if (link.varying == 1 && link.children == 2) return sum_placements_as<-1, 2, 1>(link);
    if (link.varying == 2 && link.children == 0) return sum_placements_as<-1, 0, 2>(link);
    if (link.varying == 2 && link.children == 1) return sum_placements_as<-1, 1, 2>(link);
    sum_placements_as<-1, -1, -1>(link);
  }

  /// Halves the lanes that each state has, so that twice as many states share a vector.
  template <int Bits>
  static Sums merged(Sums a, Sums b) {
    return capped_sum(first_halves<Bits>(a, b), second_halves<Bits>(a, b));
  }

  /// The sum of all classes, for as many states from `first` on as a vector has lanes.
  [[nodiscard]] Sums totals(std::ptrdiff_t first) const {
    const auto one = [&](int state) {
      Sums sum = by_class_[first + state][0];
      for (int part = 1; part < class_parts; ++part)
        sum = capped_sum(sum, by_class_[first + state][part]);
      return sum;
    };
    const auto two = [&](int state) { return merged<16>(one(state), one(state + 1)); };
    const auto four = [&](int state) { return merged<32>(two(state), two(state + 2)); };
    return folded([&](int state) { return merged<64>(four(state), four(state + 4)); });
  }

  static void store_twice(Sums values, std::int32_t* to) {
    const Sums apart = halves_apart(values);
    as<WideSums>(first_halves<16>(apart, apart)).store_aligned(to);
    as<WideSums>(second_halves<16>(apart, apart)).store_aligned(to + WideSums::size);
  }

  /// Adds the link's factor to `logs_`, and fills `reciprocals_` and `floors_`.
  [[gnu::flatten]] void weigh(const ChainLink& link) {
    const std::ptrdiff_t count = count_;
    // A loop of its own, so that the long waits below overlap from one turn to the next.
    for (std::ptrdiff_t first = 0; first < count; first += sum_lanes)
      totals(first).store_aligned(totals_ + first);
    for (std::ptrdiff_t first = 0; first < count; first += sum_lanes) {
      const auto term = [&](int side) {
        const Sums unused = Sums::load_aligned(tallies_[side] + first) >> layout_.open_bits;
        return low_products(xsimd::min(unused, Sums(most_promised_sides)),
                            Sums(link.per_side[side]));
      };
      Sums promise = term(0);
      for (int side = 1; side < link.known; ++side) promise = high_products(promise, term(side));
      const Sums broken = high_products(promise, Sums(link.breaking)) + Sums(1);
      const Sums usual = capped_sum(promise, broken);
      const Sums all = capped_sum(Sums::load_aligned(totals_ + first), broken);
      Sums factor;
      if (link.parent_kind < 0) {
        factor = biased_logs(all, Sums(0)) - biased_logs(usual, Sums(0));
      } else {
        const Sums reciprocal = quotients(0xFFFF, all);
        store_twice(reciprocal, reciprocals_ + first);
        store_twice((low_products(broken, reciprocal) >> 8) + Sums(8), floors_ + first);
        factor = Sums((127 + 16) * log_steps % 0x10000) -
                 biased_logs(low_products(reciprocal, usual), high_products(reciprocal, usual));
      }
      capped_signed_sum(Sums::load_aligned(logs_ + first), factor).store_aligned(logs_ + first);
    }
  }

  void send_messages(const ChainLink& link) {
    const Classes* rarities = rarities_[link.parent_kind];
    OwnMessage* messages = messages_[link.slot];
#pragma GCC unroll 2
    for (std::ptrdiff_t first = 0, count = count_; first < count; first += 2 / Banks) {
      Sums parts[2 * row_parts];
      for (int at = 0; at < 2 * row_parts; ++at) {
        const std::ptrdiff_t state = first + at / class_parts;
        const Sums shares = low_products(by_class_[state][at % class_parts],
                                         as<Sums>(WideSums(reciprocals_[state])));
        parts[at] = capped_sum(high_products(shares, rarities[state][at % class_parts]),
                               as<Sums>(WideSums(floors_[state]))) >>
                    4;
      }
      store_messages(parts, messages[first]);
    }
  }

  const Chain& chain_;
  const RecordLayout& layout_;
  const std::uint8_t* records_ = nullptr;
  int count_ = 0;

  Classes rarities_[2][most_states];
  Classes by_class_[most_states];
  alignas(block) std::uint16_t tallies_[4][most_states];  // of the known sides' colours
  alignas(block) std::uint16_t totals_[most_states];
  alignas(block) std::uint16_t logs_[most_states];  // signed
  // These two have their 16 bits twice, as spreading 32 bits over a vector takes only a load.
  alignas(block) std::int32_t reciprocals_[most_states];
  alignas(block) std::int32_t floors_[most_states];  // what breaks add to each class, and a half
  alignas(block) OwnMessage messages_[most_stacked_messages][most_states];
};

}  // namespace

static void beam_chain(const Chain& chain, const RecordLayout& layout, std::uint8_t* records,
                       int count, std::int32_t* worths) {
  if (layout.wide_tally) return plain_chain(chain, layout, records, count, worths);
  if (layout.classes > bank_classes)
    return ChainBatch<2>(chain, layout).evaluate(records, count, worths);
  ChainBatch<1>(chain, layout).evaluate(records, count, worths);
}

}  // namespace e2lab::kernels
