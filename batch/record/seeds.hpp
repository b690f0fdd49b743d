#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "src/util/error.hpp"
#include "src/util/text.hpp"

namespace e2lab {

/// A set of seeds, in increasing order, held as ranges.
class Seeds {
 public:
  Seeds() : Seeds("1") {}
  /// Reads "7", "1-10" or "1-4,9".
  explicit Seeds(std::string_view text) {
    std::vector<Range> listed;
    for (const std::string_view item : split(text, ",")) {
      const std::size_t dash = item.find('-');
      const auto first = to_number<std::int64_t>(trim(item.substr(0, dash)));
      const auto last = dash == std::string_view::npos
                            ? first
                            : to_number<std::int64_t>(trim(item.substr(dash + 1)));
      if (!first || !last || *last < *first) {
        refuse("'{}' is not a seed from 0 to {}, nor a rising range such as 1-10", excerpt(item),
               INT64_MAX);
      }
      listed.push_back({*first, *last});
    }
    if (listed.empty()) refuse("no seed is given; write, say, 1-10");
    std::ranges::sort(listed, {}, &Range::first);
    for (Range range : listed) {
      if (!ranges_.empty() && range.first - 1 <= ranges_.back().last) {
        ranges_.back().last = std::max(ranges_.back().last, range.last);
      } else {
        range.before = ranges_.empty() ? 0 : size();
        ranges_.push_back(range);
      }
    }
  }

  [[nodiscard]] std::uint64_t size() const { return ranges_.back().before + ranges_.back().size(); }
  std::int64_t operator[](std::uint64_t index) const {
    const Range& range = *std::prev(std::ranges::upper_bound(ranges_, index, {}, &Range::before));
    return range.first + static_cast<std::int64_t>(index - range.before);
  }
  [[nodiscard]] std::optional<std::uint64_t> index_of(std::int64_t seed) const {
    const auto range = std::ranges::lower_bound(ranges_, seed, {}, &Range::last);
    if (range == ranges_.end() || seed < range->first) return std::nullopt;
    return range->before + (seed - range->first);
  }
  [[nodiscard]] std::string text() const {
    std::vector<std::string> items;
    items.reserve(ranges_.size());
    for (const Range& range : ranges_) {
      items.push_back(range.size() == 1 ? std::to_string(range.first)
                                        : fmt::format("{}-{}", range.first, range.last));
    }
    return join(items, ",");
  }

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
