#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace e2lab {

/// A set of seeds, in increasing order, held as ranges.
class Seeds {
 public:
  Seeds() : Seeds("1") {}
  /// Reads "7", "1-10" or "1-4,9".
  explicit Seeds(std::string_view text);

  [[nodiscard]] std::uint64_t size() const { return ranges_.back().before + ranges_.back().size(); }
  std::int64_t operator[](std::uint64_t index) const;
  [[nodiscard]] std::optional<std::uint64_t> index_of(std::int64_t seed) const;
  [[nodiscard]] std::string text() const;

 private:
  struct Range {
    std::int64_t first;
    std::int64_t last;
    std::uint64_t before = 0;  // seeds in earlier ranges

    [[nodiscard]] std::uint64_t size() const {
      return static_cast<std::uint64_t>(last - first) + 1;
    }
  };

  std::vector<Range> ranges_;
};

}  // namespace e2lab
