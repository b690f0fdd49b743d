#include "src/beam/layer.hpp"

#include <algorithm>

namespace e2lab {

void Layer::clear(std::size_t room) {
  size_ = 0;
  if (room <= room_) return;
  *this = Layer(record_bytes_);  // frees the old memory first
  for (auto& plane : keys_) plane = Buffer<std::int32_t>(room);
  facing_ = Buffer<std::uint16_t>(room);
  records_ = Buffer<std::uint8_t>(room * record_bytes_);
  room_ = room;
}

void Layer::resize(std::size_t size) {
  if (size > room_) {
    Layer larger(record_bytes_);
    larger.clear(size + size / 2);
    if (size_ > 0) larger.copy(0, from(0), size_);
    *this = std::move(larger);
  }
  size_ = size;
}

void Layer::copy(std::size_t at, const kernels::BeamLayer& source, std::size_t count) const {
  for (int plane = 0; plane < 4; ++plane) std::copy_n(source.keys[plane], count, &keys_[plane][at]);
  std::copy_n(source.facing, count, &facing_[at]);
  std::copy_n(source.records, count * record_bytes_, &records_[at * record_bytes_]);
}

void Layer::transfer(const Transfer& move) {
  std::size_t size = size_;
  move(&size, sizeof size);
  clear(size);
  size_ = size;
  for (auto& plane : keys_) move(plane.data(), size * sizeof plane[0]);
  move(facing_.data(), size * sizeof facing_[0]);
  move(records_.data(), size * record_bytes_);
}

void Layer::sample(const Layer& source, std::size_t count) {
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

}  // namespace e2lab
