#pragma once

#include <sys/mman.h>

#include <cstdlib>
#include <memory>
#include <new>

namespace e2lab {

inline constexpr std::size_t huge_page = std::size_t{2} << 20U;

/// Uninitialised room for plain values, aligned to a cache line. Pages cost memory only once
/// written, so a beam can reserve its widest layer at no cost.
template <class Value>
class Buffer {
 public:
  Buffer() = default;
  explicit Buffer(std::size_t count) {
    const std::size_t wanted = count * sizeof(Value);
    const std::size_t unit = wanted >= huge_page ? huge_page : 64;
    const std::size_t bytes = (wanted / unit + 1) * unit;
    values_.reset(static_cast<Value*>(std::aligned_alloc(unit, bytes)));
    if (!values_) throw std::bad_alloc();
    if (unit == huge_page) madvise(values_.get(), bytes, MADV_HUGEPAGE);
  }

  [[nodiscard]] Value* data() const { return values_.get(); }
  Value& operator[](std::size_t index) const { return values_.get()[index]; }

 private:
  struct Free {
    void operator()(Value* values) const { std::free(values); }
  };
  std::unique_ptr<Value, Free> values_;
};

}  // namespace e2lab
