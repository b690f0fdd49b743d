#pragma once

#include <array>

#include "kernels/beam_step.hpp"
#include "src/search/checkpoint.hpp"
#include "src/util/buffer.hpp"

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
  void clear(std::size_t room);
  /// Keeps the states. New ones are not initialised.
  void resize(std::size_t size);
  /// Overwrites `count` states from `at` on with the first of `source`.
  void copy(std::size_t at, const kernels::BeamLayer& source, std::size_t count) const;
  /// Becomes `count` evenly spaced states of `source`.
  void sample(const Layer& source, std::size_t count);

  void transfer(const Transfer& move);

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
