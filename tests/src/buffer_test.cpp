#include "src/util/buffer.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>

#include "tests/support.hpp"

namespace e2lab {
namespace {

TEST(Buffer, IsAlignedAndHoldsItsValuesAtAnySize) {
  for (const std::size_t count : {1UL, 63UL, huge_page - 65, huge_page, 3 * huge_page + 1}) {
    const Buffer<char> buffer(count);
    EXPECT_EQ(std::bit_cast<std::uintptr_t>(buffer.data()) % 64, 0U);
    std::fill_n(buffer.data(), count, 'x');
    EXPECT_EQ(std::count(buffer.data(), buffer.data() + count, 'x'), count);
  }
}

TEST(Buffer, ALargeOneGoesBackToTheSystem) {
  const auto is_mapped = [](void* page) { return msync(page, 1, MS_ASYNC) == 0; };
  // The heap returns the first block of a size, and would keep the later ones.
  for (int round = 0; round < 3; ++round) {
    Buffer<char> buffer(2 * huge_page);
    void* const page = buffer.data();
    ASSERT_TRUE(is_mapped(page));
    buffer = {};
    EXPECT_FALSE(is_mapped(page));
  }
}

TEST(Buffer, ThrowsIfThereIsNoRoom) { EXPECT_THROW(Buffer<char>(SIZE_MAX / 2), std::bad_alloc); }

}  // namespace
}  // namespace e2lab
