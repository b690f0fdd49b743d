#include "src/util/buffer.hpp"

#include <sys/mman.h>

#include <cstdlib>
#include <new>

namespace e2lab {

void FreeBlock::operator()(void* start) const {
  if (mapping == nullptr) return std::free(start);
  munmap(mapping, mapped_bytes);
}

MemoryBlock allocate_block(std::size_t bytes) {
  constexpr std::size_t cache_line = 64;
  bytes = (bytes / cache_line + 1) * cache_line;
  if (bytes < huge_page) {
    MemoryBlock small(std::aligned_alloc(cache_line, bytes));
    if (!small) throw std::bad_alloc();
    return small;
  }
  // On the heap, large blocks leave gaps that stay in memory, and a long hunt would grow.
  const std::size_t mapped_bytes = bytes + huge_page;
  void* const mapping =
      mmap(nullptr, mapped_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapping == MAP_FAILED) throw std::bad_alloc();
  void* start = mapping;
  std::size_t room = mapped_bytes;
  std::align(huge_page, bytes, start, room);
  // The rest stays in small pages, as a huge one would cost its whole size.
  madvise(start, bytes / huge_page * huge_page, MADV_HUGEPAGE);
  return {start, {mapping, mapped_bytes}};
}

}  // namespace e2lab
