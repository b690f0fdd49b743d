#pragma once

#include "kernels/hole_batch.hpp"

namespace e2lab::kernels {
namespace {  // each instruction set needs its own copy

/// Draws a hole for each lane, as `WorkBoard::draw` would, and fetches the words of its cells.
/// `Lanes` is `ByteLanes`, or the tests' emulation of it.
template <class Lanes>
class LaneHoles {
 public:
  using Vector = typename Lanes::Vector;

  [[gnu::flatten, gnu::noinline]] explicit LaneHoles(const HoleBatch& batch)
      : longest_(batch.longest) {
    const LaneHole* const* holes = batch.holes;
    alignas(block) std::uint64_t groups[lanes];
    std::uint64_t any_group = 0;
#pragma GCC unroll 64
    for (int lane = 0; lane < lanes; ++lane) {
      const LaneHole& hole = *holes[lane];
      any_group |= groups[word_place(lane)] = hole.urn.groups;
      sizes_[lane] = static_cast<std::uint8_t>(hole.urn.count);
      first_[counter_place(lane)] = static_cast<std::uint32_t>(hole.noise);
      step_[counter_place(lane)] = static_cast<std::uint32_t>(hole.noise >> 32U);
    }
    if (holes[0]->urn.classes != nullptr) {
      draw_by_class(holes);
      follow_swaps();
    } else if (any_group != 0) {
      draw_by_group(groups);
      follow_swaps();
    } else {
      for (int place = 0; place < longest_; ++place) keep(place, Lanes::number(place));
    }
    fetch(holes);
    if (batch.mode != RefillMode::jitter) return;
    for (int lane = 0; lane < lanes; ++lane) jitter_[word_place(lane)] = holes[lane]->jitter;
  }

  [[nodiscard]] Vector size() const { return Lanes::load(sizes_); }
  [[nodiscard]] int shortest() const {
    std::uint8_t least = most_lane_hole;
    for (const std::uint8_t size : sizes_) least = size < least ? size : least;
    return least;
  }

  /// A vector for each byte of the words at that place. Past its end, a hole repeats its first
  /// cell, so that no stray cell passes for one of its own.
  void planes_at(int place, Vector (&planes)[8]) const {
    for (int k = 0; k < 8; ++k) planes[k] = Lanes::load(words_[place] + k * lanes);
    zip_rounds(3, planes);
  }

  /// Likewise for the `scramble` of each lane's jitter plus `offset`.
  void jitter_planes(std::uint64_t offset, Vector (&planes)[8]) const {
    for (int k = 0; k < 8; ++k) planes[k] = Lanes::scrambled(jitter_ + k * (lanes / 8), offset);
    zip_rounds(4, planes);
  }

 private:
  static constexpr int lanes = Lanes::count;

  /// Where a lane's word goes, so that four rounds of zipping make planes of the words.
  static constexpr unsigned word_place(unsigned lane) {
    return lane % 16 / 2 * (lanes / 8) + lane / 16 * 2 + lane % 2;
  }
  /// Where its counters go, so that each of four vectors of them makes one byte in four.
  static constexpr unsigned counter_place(unsigned lane) {
    return lane % 4 * (lanes / 4) + lane / 4;
  }

  static void zip_rounds(int rounds, Vector (&planes)[8]) {
    for (int round = 0; round < rounds; ++round) {
      Vector zipped[8];
      for (int k = 0; k < 4; ++k) {
        zipped[2 * k] = Lanes::zip_low(planes[k], planes[k + 4]);
        zipped[2 * k + 1] = Lanes::zip_high(planes[k], planes[k + 4]);
      }
      for (int k = 0; k < 8; ++k) planes[k] = zipped[k];
    }
  }

  /// An empty hole takes the list's first cell, which can always be read.
  void keep(int place, Vector at) {
    const Vector spare = place == 0 ? Lanes::splat(0) : Lanes::load(drawn_[0]);
    Lanes::store(drawn_[place], Lanes::select(size() > Lanes::number(place), at, spare));
  }

  /// Gives each lane new random bits.
  void stir() {
#pragma GCC unroll 4
    for (int at = 0; at < lanes; ++at) {
      bits_[at] = draw_word(first_[at]);
      first_[at] += step_[at];
    }
  }

  /// One swap of the shuffle of Fisher and Yates: `own` with one of the places up to `last`.
  void swap(int place, Vector own, Vector last) {
    swaps_[place] = {own, own + Lanes::draw_up_to(bits_, last - own)};
  }

  /// The lists do not move. To learn which cell lies at a swap's target, the earlier swaps are
  /// undone, last first: a cell that lies at the target of one came from its own place. Four go
  /// side by side, as each step waits for the one before.
  void follow_swaps() {
    for (int first = 0; first < longest_; first += 4) {
      Vector at[4];
      const auto undo = [&](int k, const Swap& swap) {
        at[k] = Lanes::select(at[k] == swap.target, swap.own, at[k]);
      };
      for (int k = 0; k < 4; ++k) {
        if (first + k >= longest_) swaps_[first + k] = swaps_[0];
        at[k] = swaps_[first + k].target;
        for (int earlier = k - 1; earlier >= 0; --earlier) undo(k, swaps_[first + earlier]);
      }
      for (int earlier = first - 1; earlier >= 0; --earlier) {
        for (int k = 0; k < 4; ++k) undo(k, swaps_[earlier]);
      }
      for (int k = 0; k < 4; ++k) keep(first + k, at[k]);
    }
  }

  void draw_by_group(const std::uint64_t* groups) {
    Vector bytes[8];  // a place fits the first byte of its two
    for (int k = 0; k < 8; ++k) bytes[k] = Lanes::load(groups + k * (lanes / 8));
    zip_rounds(4, bytes);
    for (int place = 0; place < longest_; ++place) {
      const Vector own = Lanes::number(place);
      Vector last = bytes[6];
      for (int group = 2; group >= 0; --group) {
        const Vector end = bytes[2 * group];
        last = Lanes::select(Lanes::max_unsigned(end, own) == end, end, last);
      }
      stir();
      swap(place, own, Lanes::max_unsigned(last, own));
    }
  }

  /// A vector of what `byte_at` gives for each lane's `counter_place`.
  template <class ByteAt>
  static Vector bytes_of(const ByteAt& byte_at) {
    constexpr int quarter = lanes / 4;
    alignas(block) std::uint32_t fours[quarter] = {};
    for (int byte = 0; byte < 4; ++byte) {
#pragma GCC unroll 1  // so that the compiler makes one vector of it
      for (int i = 0; i < quarter; ++i) fours[i] |= byte_at(byte * quarter + i) << (8 * byte);
    }
    return Lanes::load(fours);
  }

  void draw_by_class(const LaneHole* const* holes) {
    const ClassUrn common = *holes[0]->urn.classes;
    alignas(block) std::uint32_t end_pairs[3][lanes];
#pragma GCC unroll 64
    for (int lane = 0; lane < lanes; ++lane) {
      for (int pair = 0; pair < 3; ++pair)
        __builtin_memcpy(&end_pairs[pair][counter_place(lane)],
                         holes[lane]->urn.classes->ends + 2 * pair, 4);
    }
    alignas(block) std::int32_t shares[cell_classes][lanes];
    Vector end[cell_classes];
#pragma GCC unroll 5
    for (int each = 0; each < cell_classes; ++each) {
      const auto end_of = [&](int one, int at) {
        return end_pairs[one / 2][at] >> (one % 2 * 16) & 0xFFFFU;
      };
      end[each] = bytes_of([&](int at) {
        const auto cells =
            static_cast<std::int32_t>(end_of(each, at) - (each > 0 ? end_of(each - 1, at) : 0));
        shares[each][at] = (each > 0 ? shares[each - 1][at] : 0) + cells * common.weights[each];
        return end_of(each, at) & 0xFFU;
      });
    }
    Vector next[cell_classes] = {Lanes::splat(0), end[0], end[1], end[2], end[3]};

    for (int place = 0; place < longest_; ++place) {
      stir();
      const Vector chosen = bytes_of(
          [&](int at) { return take_class(common.weights, &shares[0][at], lanes, bits_[at]); });
      Vector own = next[0];
      Vector past = end[0];
      for (int each = 0; each < cell_classes; ++each) {
        const auto here = chosen == Lanes::splat(each);
        if (each > 0) own = Lanes::select(here, next[each], own);
        if (each > 0) past = Lanes::select(here, end[each], past);
        next[each] = Lanes::count_if(here, next[each]);
      }
      swap(place, own, past - Lanes::splat(1));
    }
  }

  /// Four lanes at once. It zips the words of lanes that are eight apart, which is the first of the
  /// four rounds.
  void fetch(const LaneHole* const* holes) {
    using TwoWords [[gnu::vector_size(16)]] = std::uint64_t;
    using Half [[gnu::vector_size(16)]] = std::uint8_t;
    const std::ptrdiff_t end = std::ptrdiff_t{longest_} * lanes;
    for (unsigned pair = 0; pair < lanes / 4; ++pair) {
      const unsigned lane = pair / 4 * 16 + pair % 4 * 2;
      const std::int16_t* slots[4];
      const CellWord* boards[4];
      for (int k = 0; k < 4; ++k) {
        slots[k] = holes[lane + k / 2 + k % 2 * 8]->urn.slots;
        boards[k] = holes[lane + k / 2 + k % 2 * 8]->words;
      }
      const std::uint8_t* drawn = &drawn_[0][lane];
      std::uint8_t* words = &words_[0][lane % 8 * lanes + lane / 16 * 16];
      for (const std::uint8_t* last = drawn + end; drawn != last;
           drawn += lanes, words += 8 * lanes) {
        Half four[4];
        for (int k = 0; k < 4; ++k)
          four[k] = reinterpret_cast<Half>(TwoWords{
              __builtin_bit_cast(std::uint64_t, boards[k][slots[k][drawn[k / 2 + k % 2 * 8]]]), 0});
        for (int k = 0; k < 2; ++k) {
          const Half zipped = __builtin_shufflevector(four[2 * k], four[2 * k + 1], 0, 16, 1, 17, 2,
                                                      18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
          __builtin_memcpy(words + k * lanes, &zipped, sizeof zipped);
        }
      }
    }
  }

  struct Swap {
    Vector own;
    Vector target;
  };

  static_assert((most_lane_hole + 1) % 4 == 0);
  const int longest_;
  alignas(block) std::uint8_t sizes_[lanes];
  alignas(block) std::uint32_t first_[lanes];
  alignas(block) std::uint32_t step_[lanes];
  alignas(block) std::uint32_t bits_[lanes];
  alignas(block) std::uint64_t jitter_[lanes];
  Swap swaps_[most_lane_hole + 1];
  alignas(block) std::uint8_t drawn_[most_lane_hole + 1][lanes];  // places in each urn's list
  alignas(block) std::uint8_t words_[most_lane_hole][8 * lanes];
};

}  // namespace
}  // namespace e2lab::kernels
