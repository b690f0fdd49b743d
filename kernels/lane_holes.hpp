#pragma once

#include "kernels/hole_batch.hpp"

namespace e2lab::kernels {
namespace {  // each instruction set needs its own copy

/// Draws a hole for each lane, with the targets of `draw_targets`, and fetches the words of its
/// cells. `Lanes` is `ByteLanes`, or the tests' emulation of it.
template <class Lanes>
class LaneHoles {
 public:
  using Vector = typename Lanes::Vector;

  explicit LaneHoles(const HoleBatch& batch) {
    // A lane without a hole of its own has the first one's.
    const auto hole_of = [&](int lane) { return batch.holes[lane < batch.count ? lane : 0]; };
    std::uint64_t any_group = 0;
#pragma GCC unroll 64
    for (int lane = 0; lane < lanes; ++lane) {
      const LaneHole& hole = *hole_of(lane);
      const std::uint64_t groups = hole.urn.groups;
      any_group |= groups;
      // A place fits a byte, which leaves the second byte for the count.
      words_[0][word_place(lane)] = groups | static_cast<std::uint64_t>(hole.urn.count) << 8U;
      first_[counter_place(lane)] = static_cast<std::uint32_t>(hole.noise);
      step_[counter_place(lane)] = static_cast<std::uint32_t>(hole.noise >> 32U);
    }
    Vector urns[8];
    planes_at(0, urns);
    size_ = urns[1];
    any_group != 0 ? draw(urns, batch.longest) : list(batch.longest);
    for (int lane = 0; lane < lanes; lane += 2)
      fetch(*hole_of(lane), *hole_of(lane + 1), lane, batch.longest);
    if (batch.mode != RefillMode::jitter) return;
    for (int lane = 0; lane < lanes; ++lane) jitter_[word_place(lane)] = hole_of(lane)->jitter;
  }

  [[nodiscard]] Vector size() const { return size_; }

  /// A vector for each byte of the words at that place. Past its end, a hole repeats some cell.
  void planes_at(int place, Vector (&planes)[8]) const {
    for (int k = 0; k < 8; ++k) planes[k] = Lanes::load(words_[place] + k * (lanes / 8));
    transpose(planes);
  }

  /// Likewise for the `scramble` of each lane's jitter plus `offset`.
  void jitter_planes(std::uint64_t offset, Vector (&planes)[8]) const {
    for (int k = 0; k < 8; ++k) planes[k] = Lanes::scrambled(jitter_ + k * (lanes / 8), offset);
    transpose(planes);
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

  static void transpose(Vector (&planes)[8]) {
    for (int round = 0; round < 4; ++round) {
      Vector zipped[8];
      for (int k = 0; k < 4; ++k) {
        zipped[2 * k] = Lanes::zip_low(planes[k], planes[k + 4]);
        zipped[2 * k + 1] = Lanes::zip_high(planes[k], planes[k + 4]);
      }
      for (int k = 0; k < 8; ++k) planes[k] = zipped[k];
    }
  }

  /// Past a hole's end it takes the list's first cell, which can always be read.
  void keep(int place, Vector at) {
    Lanes::store(drawn_[place], Lanes::select(size_ > Lanes::number(place), at, Lanes::splat(0)));
  }

  void list(int longest) {
    for (int place = 0; place < longest; ++place) keep(place, Lanes::number(place));
  }

  /// The lists do not move. To learn which cell lies at a place's target, the earlier swaps are
  /// undone, last first: a cell that lies at the target of an earlier place came from there.
  void draw(const Vector (&urns)[8], int longest) {
    Vector targets[most_lane_hole];
    for (int place = 0; place < longest; ++place) {
      const Vector own = Lanes::number(place);
      Vector last = urns[6];
      for (int group = 2; group >= 0; --group) {
        const Vector end = urns[2 * group];
        last = Lanes::select(Lanes::max_unsigned(end, own) == end, end, last);
      }
      Vector at = targets[place] =
          own + Lanes::draw_up_to(first_, step_, Lanes::max_unsigned(last, own) - own);
      for (int earlier = place - 1; earlier >= 0; --earlier)
        at = Lanes::select(at == targets[earlier], Lanes::number(earlier), at);
      keep(place, at);
    }
  }

  /// Two lanes at once, whose words lie side by side.
  void fetch(const LaneHole& one, const LaneHole& other, unsigned lane, std::ptrdiff_t longest) {
    const std::int16_t* slots[2] = {one.urn.slots, other.urn.slots};
    const std::uint64_t* boards[2] = {one.words, other.words};
    const std::uint8_t* drawn = &drawn_[0][lane];
    std::uint64_t* words = &words_[0][word_place(lane)];
#pragma GCC unroll 2
    for (std::ptrdiff_t at = 0; at < longest * lanes; at += lanes) {
      for (int k = 0; k < 2; ++k) words[at + k] = boards[k][slots[k][drawn[at + k]]];
    }
  }

  Vector size_;
  alignas(block) std::uint32_t first_[lanes];
  alignas(block) std::uint32_t step_[lanes];
  alignas(block) std::uint64_t jitter_[lanes];
  alignas(block) std::uint8_t drawn_[most_lane_hole][lanes];  // places in each urn's list
  alignas(block) std::uint64_t words_[most_lane_hole][lanes];
};

}  // namespace
}  // namespace e2lab::kernels
