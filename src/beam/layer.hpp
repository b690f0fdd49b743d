#pragma once

#include <algorithm>
#include <array>

#include "kernels/beam_step.hpp"
#include "src/search/checkpoint.hpp"
#include "src/util/buffer.hpp"
#include "src/util/error.hpp"

namespace e2lab {

/// States of the guided beam at one depth; kernels/beam_step.hpp has their layout.
class Layer {
 public:
  explicit Layer(std::size_t record_bytes) : record_bytes_(record_bytes) {}

  static std::size_t bytes_a_state(std::size_t record_bytes) { return record_bytes + plane_bytes; }

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t room() const { return room_; }
  [[nodiscard]] std::size_t record_bytes() const { return record_bytes_; }
  [[nodiscard]] std::int32_t key(std::size_t index) const { return keys_[0][index]; }

  /// The states from `first` on.
  [[nodiscard]] kernels::BeamLayer from(std::size_t first) const {
    return {{&keys_[0][first], &keys_[1][first], &keys_[2][first], &keys_[3][first]},
            &facing_[first],
            &records_[first * record_bytes_]};
  }

  /// Forgets the states, and makes room for that many.
  void clear(std::size_t room) {
    size_ = 0;
    if (room <= room_) return;
    *this = Layer(record_bytes_);  // frees the old memory first
    for (auto& plane : keys_) plane = Buffer<std::int32_t>(room);
    facing_ = Buffer<std::uint16_t>(room);
    records_ = Buffer<std::uint8_t>(room * record_bytes_);
    room_ = room;
  }
  /// Keeps the states. New ones are not initialised.
  void resize(std::size_t size) {
    if (size > room_) {
      Layer larger(record_bytes_);
      larger.clear(size + size / 2);
      if (size_ > 0) larger.copy(0, from(0), size_);
      *this = std::move(larger);
    }
    size_ = size;
  }
  /// Overwrites `count` states from `at` on with the first of `source`.
  void copy(std::size_t at, const kernels::BeamLayer& source, std::size_t count) const {
    invariant(at + count <= room_, "states are copied within a layer's room");
    for (int plane = 0; plane < 4; ++plane)
      std::copy_n(source.keys[plane], count, &keys_[plane][at]);
    std::copy_n(source.facing, count, &facing_[at]);
    std::copy_n(source.records, count * record_bytes_, &records_[at * record_bytes_]);
  }
  /// Becomes `count` evenly spaced states of `source`.
  void sample(const Layer& source, std::size_t count) {
    clear(count);
    size_ = count;
    const kernels::BeamLayer all = source.from(0);
    const kernels::BeamLayer taken = from(0);
    const std::size_t bytes = record_bytes_;
    const std::size_t stride = source.size_ / count;
    const std::size_t spare = source.size_ % count;
    // `at` is i * size / count, without a division for each.
    for (std::size_t i = 0, at = 0, owed = 0; i < count; ++i) {
      for (int plane = 0; plane < 4; ++plane) taken.keys[plane][i] = all.keys[plane][at];
      taken.facing[i] = all.facing[at];
      std::copy_n(all.records + at * bytes, bytes, taken.records + i * bytes);
      owed += spare;
      at += stride + (owed >= count ? 1 : 0);
      owed -= owed >= count ? count : 0;
    }
  }

  void transfer(const Transfer& move) {
    std::size_t size = size_;
    move(&size, sizeof size);
    clear(size);
    size_ = size;
    for (auto& plane : keys_) move(plane.data(), size * sizeof plane[0]);
    move(facing_.data(), size * sizeof facing_[0]);
    move(records_.data(), size * record_bytes_);
  }

 private:
  static constexpr std::size_t plane_bytes = 4 * sizeof(std::int32_t) + sizeof(std::uint16_t);

  std::size_t record_bytes_;
  std::size_t size_ = 0;
  std::size_t room_ = 0;
  std::array<Buffer<std::int32_t>, 4> keys_;
  Buffer<std::uint16_t> facing_;
  Buffer<std::uint8_t> records_;
};

}  // namespace e2lab
