#pragma once

#include <cstddef>
#include <memory>

namespace e2lab {

inline constexpr std::size_t huge_page = std::size_t{2} << 20U;

/// Frees a block: to the system if it has a mapping of its own, or else to the heap.
struct FreeBlock {
  void operator()(void* start) const;

  void* mapping = nullptr;
  std::size_t mapped_bytes = 0;
};

using MemoryBlock = std::unique_ptr<void, FreeBlock>;

/// Aligned to a cache line, and a whole number of them long.
MemoryBlock allocate_block(std::size_t bytes);

/// Uninitialised room for plain values, aligned to a cache line. Pages cost memory only once
/// written, so a beam can reserve its widest layer at no cost.
template <class Value>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t count) : block_(allocate_block(count * sizeof(Value))) {}

  [[nodiscard]] Value* data() const { return static_cast<Value*>(block_.get()); }
  Value& operator[](std::size_t index) const { return data()[index]; }

 private:
  MemoryBlock block_;
};

}  // namespace e2lab
